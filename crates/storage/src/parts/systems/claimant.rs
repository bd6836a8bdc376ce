//! What a schedule tells a world about a system that keeps something there.

use std::any::{TypeId, type_name};
use std::fmt;

use super::key::SystemKey;
use crate::Resource;

/// A system or a run condition that keeps something in the world.
pub struct Claimant {
    pub(crate) identity: Identity,
    /// Its key in format 1, which numbered all of a schedule's systems of one name.
    pub(crate) old_key: SystemKey,
    /// The Rust name, or the one that it was given.
    pub system: &'static str,
    /// How much it keeps.
    pub keeps: Keeps,
    /// Whether only the order of adding tells it from a system that may act otherwise.
    pub goes_by_order: bool,
    /// Its `Local`s that are not transient.
    pub locals: Vec<LocalType>,
}

/// What makes a system the same one in a rebuilt schedule. It holds within one run of a program.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity {
    /// The key that it gets unless a different function has that.
    pub(crate) key: SystemKey,
    /// `None` if it was given a name, which then says all.
    pub(crate) function: Option<TypeId>,
}

/// How much a system keeps, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Keeps {
    /// Only its last run, in case a query-wide command filters by `Changed`. Systems may share it.
    LastRunForCommands,
    /// Places among transient events, which no save holds.
    Transient,
    /// `Local`s, places among events, or changes yet to be seen.
    State,
}

/// The type of one of a system's `Local`s.
#[derive(Clone, Copy)]
pub struct LocalType {
    pub(crate) number: u32,
    pub(crate) cell: TypeId,
    /// The Rust name.
    pub name: &'static str,
}

/// Something that can list its systems for a [`Schema`](crate::Schema): a schedule.
pub trait Systems {
    /// Those that keep something in the world.
    fn claimants(&self) -> Vec<Claimant>;
}

impl Claimant {
    /// The `copy`th of a schedule's systems with this name, place and function.
    pub fn new(
        system: &'static str,
        (name, place, function): (&str, &str, Option<TypeId>),
        copy: u64,
        old_key: &str,
        keeps: Keeps,
    ) -> Self {
        let key = SystemKey { name: name.into(), place: place.into(), copy };
        Self {
            identity: Identity { key, function },
            old_key: SystemKey::parse(old_key),
            system,
            keeps,
            goes_by_order: false,
            locals: Vec::new(),
        }
    }

    pub(crate) fn key(&self) -> &SystemKey {
        &self.identity.key
    }

    pub(crate) fn refusal(&self, cause: Cause) -> Refusal {
        Refusal { system: self.system, key: self.key().clone(), cause }
    }
}

impl LocalType {
    /// A system's `number`th `Local`.
    pub fn of<T: Resource>(number: u32) -> Self {
        Self { number, cell: TypeId::of::<T>(), name: type_name::<T>() }
    }
}

/// Why a system cannot be given its state.
pub struct Refusal {
    pub(crate) system: &'static str,
    pub(crate) key: SystemKey,
    pub(crate) cause: Cause,
}

pub(crate) enum Cause {
    /// A live schedule has it already.
    Taken,
    /// It is one of several copies of a function, which a rebuilt schedule cannot tell apart.
    OneOfSeveral,
    OtherLocal(LocalType),
    /// It has no state, and this loaded state of its name is left over in another schedule.
    Moved(SystemKey),
    /// This loaded state may be its own, or another's.
    Unclear(SystemKey),
    /// This system took over its loaded state, as if that had moved to another module.
    TakenOver(&'static str),
}

impl Refusal {
    /// What is wrong, and what to do about it.
    pub(crate) fn explanation(&self) -> String {
        let name = self.key.short();
        match &self.cause {
            Cause::Taken => format!(
                "another live schedule keeps state under `{name}` too; drop that schedule first, \
                 or tell the two apart with `Schedule::named`"
            ),
            Cause::OneOfSeveral => format!(
                "only the order of adding tells it from another `{name}`, so a rebuilt schedule \
                 could get the wrong state; give each a name of its own with `named`"
            ),
            Cause::Moved(saved) => format!(
                "the save has state under `{saved}`, which no listed schedule takes; if it has \
                 moved, add `rename(\"{saved}\", \"{name}\")` to the schema, and otherwise \
                 `discard` that name or list its schedule",
                saved = saved.short(),
            ),
            Cause::OtherLocal(LocalType { number, name: local, .. }) => format!(
                "it takes a `Local<{local}>`, but the world holds another type under that system's \
                 name; `rename` that type to this one, or start anew with `discard(\"{name}/local {number}\")` \
                 in the schema or `World::discard_system_state`"
            ),
            Cause::Unclear(saved) => format!(
                "the save has state under `{saved}`, which could be that of more than one system; \
                 give each a name with `named`, and `rename` or `discard` that key in the schema"
            ),
            Cause::TakenOver(other) => format!(
                "system `{other}` has the same name and took that state over after the load; tell \
                 their schedules apart with `Schedule::named`, or list both in the schema"
            ),
        }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "system `{}` cannot have its state: {}", self.system, self.explanation())
    }
}

//! A system or a run condition that keeps state in a world.

use std::any::{Any, TypeId};
use std::sync::Arc;

use throng_storage::__private::{KeyOwner, KeyTable, SystemKey};

use crate::system::access::{Keeps, LocalType};

pub(crate) struct Owner {
    pub(crate) identity: Identity,
    /// Its key in format 1, which numbered all of a schedule's systems of one name.
    pub(super) old_key: SystemKey,
    /// The Rust name, or the one that it was given.
    pub(super) name: &'static str,
    pub(super) keeps: Keeps,
    /// Whether only the order of adding tells it from a system that may act otherwise.
    pub(crate) goes_by_order: bool,
    /// Those that are not transient.
    pub(super) locals: Vec<LocalType>,
}

/// What makes a system the same one in a rebuilt schedule. It holds within one run of a program.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Identity {
    /// The key that it gets unless a different function has that.
    pub(crate) key: SystemKey,
    /// `None` if it was given a name, which then says all.
    pub(super) function: Option<TypeId>,
}

/// An owner in a live schedule. Dropping it frees the key for a successor, and changes no state.
pub(crate) struct Registration {
    pub(crate) owner: Arc<Owner>,
    /// Shared by the live systems of this identity.
    pub(crate) live: Arc<()>,
}

impl Owner {
    pub(crate) fn key(&self) -> &SystemKey {
        &self.identity.key
    }

    /// False if it keeps only a last run, which other schedules' systems may share.
    pub(crate) fn is_exclusive(&self) -> bool {
        self.keeps != Keeps::LastRunForCommands
    }

    /// The key of its state, once it has claimed that.
    pub(crate) fn key_in(&self, table: &KeyTable) -> SystemKey {
        self.entry(table).map_or(self.key(), |it| it.0).clone()
    }

    /// The key that it has been given, and the owner on record: itself, or a predecessor.
    pub(crate) fn entry<'a>(&self, table: &'a KeyTable) -> Option<(&'a SystemKey, &'a Self)> {
        copies(table, self.key().clone()).find(|it| it.1.identity == self.identity)
    }
}

impl KeyOwner for Owner {
    fn ambiguous(&self, table: &KeyTable) -> Option<&'static str> {
        let mut all = copies(table, SystemKey { copy: 1, ..self.key().clone() });
        let (_, first) = all.find(|it| it.1.keeps == Keeps::State)?;
        let is_ambiguous = self.goes_by_order || first.identity.function != self.identity.function;
        (self.keeps == Keeps::State && is_ambiguous).then_some(self.name)
    }
}

/// The owners of `first`, and of the later keys of its name and place.
fn copies(table: &KeyTable, first: SystemKey) -> impl Iterator<Item = (&SystemKey, &Owner)> {
    let last = SystemKey { copy: u64::MAX, ..first.clone() };
    table.owners.range(first..=last).map(|(key, owner)| {
        (key, (&**owner as &dyn Any).downcast_ref().expect("only this crate gives out keys"))
    })
}

//! An opt-in record of who changed which entity's structure.

use std::collections::VecDeque;
use std::fmt;
use std::panic::Location;

use crate::Entity;

#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) entries: VecDeque<JournalEntry>,
    pub(crate) capacity: usize,
    /// The system whose recorded closure has the world at the moment.
    pub(crate) system: Option<&'static str>,
}

/// Where a structural change was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Origin {
    /// The system that recorded it, if one did.
    pub system: Option<&'static str>,
    /// The call site.
    pub location: &'static Location<'static>,
}

impl Origin {
    #[doc(hidden)]
    #[inline]
    pub fn new(system: Option<&'static str>, location: &'static Location<'static>) -> Self {
        Self { system, location }
    }
}

impl std::fmt::Display for Origin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.system {
            Some(system) => write!(f, "system `{system}` at {}", self.location),
            None => write!(f, "{}", self.location),
        }
    }
}

/// One structural change; see [`World::keep_journal`](crate::World::keep_journal).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JournalEntry {
    /// The world's tick at the time.
    pub tick: u64,
    /// The entity that changed.
    pub entity: Entity,
    /// What happened to it.
    pub change: StructuralChange,
    /// The Rust name of the bundle or the relation; `None` for a despawn.
    pub bundle: Option<&'static str>,
    /// Who asked for it.
    pub origin: Origin,
}

/// The kind of a [`JournalEntry`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StructuralChange {
    /// The entity was created.
    Spawn,
    /// Components were added or overwritten.
    Insert,
    /// Components were removed.
    Remove,
    /// The entity was destroyed, itself or with an ancestor or a target.
    Despawn,
    /// The entity got a target, or new data for one.
    Relate,
    /// A target was taken from it, other than by a despawn or by its replacement.
    Unrelate,
}

impl fmt::Display for JournalEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}: {} {:?}", self.tick, self.entity, self.change)?;
        if let Some(bundle) = self.bundle {
            write!(f, " `{bundle}`")?;
        }
        write!(f, " by {}", self.origin)
    }
}

impl Journal {
    #[inline(always)]
    pub(crate) fn is_on(&self) -> bool {
        self.capacity > 0
    }

    #[inline]
    pub(crate) fn origin(&self, location: &'static Location<'static>) -> Origin {
        Origin::new(self.system, location)
    }

    #[cold]
    pub(crate) fn record(
        &mut self,
        tick: u64,
        entity: Entity,
        change: StructuralChange,
        rust_name: Option<fn() -> &'static str>,
        origin: Origin,
    ) {
        if self.entries.len() == self.capacity {
            self.entries.pop_front();
        }
        let bundle = rust_name.map(|name| name());
        self.entries.push_back(JournalEntry { tick, entity, change, bundle, origin });
    }
}

//! An opt-in record of who changed which entity's structure.

use std::collections::VecDeque;
use std::fmt;
use std::panic::Location;

use crate::types::bundle::BundleType;
use crate::{Entity, Origin, World};

#[derive(Default)]
pub(crate) struct Journal {
    entries: VecDeque<JournalEntry>,
    capacity: usize,
    /// The system whose recorded closure has the world at the moment.
    system: Option<&'static str>,
}

/// One structural change; see [`World::keep_journal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct JournalEntry {
    /// The world's tick at the time.
    pub tick: u64,
    /// The entity that changed.
    pub entity: Entity,
    /// What happened to it.
    pub change: StructuralChange,
    /// The Rust name of the bundle; `None` for a despawn.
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
    /// The entity was destroyed, itself or with an ancestor.
    Despawn,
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
        bundle: Option<&BundleType>,
        origin: Origin,
    ) {
        if self.entries.len() == self.capacity {
            self.entries.pop_front();
        }
        let bundle = bundle.map(|bundle| (bundle.rust_name)());
        self.entries.push_back(JournalEntry { tick, entity, change, bundle, origin });
    }
}

impl World {
    /// Keeps the latest `capacity` structural changes, each with its system and call site. Zero,
    /// the default, turns the journal off. It changes no result.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// fn reap(everyone: Query<Entity>, mut commands: Commands) {
    ///     everyone.iter().for_each(|entity| commands.despawn(entity));
    /// }
    ///
    /// let mut world = World::new();
    /// world.keep_journal(1000);
    /// let victim = world.spawn(());
    /// Schedule::new().add(reap).tick(&mut world);
    ///
    /// let last = world.journal().rfind(|entry| entry.entity == victim).unwrap();
    /// assert!(last.origin.system.unwrap().ends_with("reap"));
    /// ```
    pub fn keep_journal(&mut self, capacity: usize) {
        let entries = &mut self.journal.entries;
        entries.drain(..entries.len().saturating_sub(capacity));
        entries.shrink_to(capacity);
        self.journal.capacity = capacity;
    }

    /// The journal, oldest entry first.
    pub fn journal(&self) -> impl DoubleEndedIterator<Item = &JournalEntry> {
        self.journal.entries.iter()
    }
}

/// Names the system to which immediate changes are put down, and returns the one before.
pub fn set_acting_system(world: &mut World, system: Option<&'static str>) -> Option<&'static str> {
    std::mem::replace(&mut world.journal.system, system)
}

//! Turning a world's journal on, and reading it.

use crate::base::panics::DelayedPanic;
use crate::{JournalEntry, Origin, World};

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

impl Origin {
    /// Runs `change`, and puts its immediate changes down to this origin's system.
    #[doc(hidden)]
    pub fn act<R>(self, world: &mut World, change: impl FnOnce(&mut World) -> R) -> R {
        let outer = std::mem::replace(&mut world.journal.system, self.system);
        let mut panic = DelayedPanic::default();
        let result = panic.catch(|| change(world));
        world.journal.system = outer;
        panic.resume();
        result.expect("it did not panic")
    }
}

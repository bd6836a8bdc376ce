//! Ending what systems keep in a world.

use std::sync::Arc;

use crate::World;
use crate::base::panics::DelayedPanic;
use crate::parts::systems::key::{StateKey, SystemKey};

impl World {
    /// Ends what a system keeps: its `Local`s, its places among the events, and what it has seen
    /// as changed, with those of its run conditions. Returns whether it kept anything. If the
    /// system runs again, it starts as a new one does.
    ///
    /// `name` is as for a schema's `discard`: `"system"`, `"schedule.system"`, or `"schedule."` for
    /// all of a named schedule. `"system/Event"` ends only its reading of one event type, and
    /// `"system/local 1"` only its first `Local`.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// fn greet(mut has_greeted: Local<bool>, mut commands: Commands) {
    ///     if !std::mem::replace(&mut *has_greeted, true) {
    ///         commands.spawn(());
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// Schedule::new().add(greet).tick(&mut world);
    /// Schedule::new().add(greet).tick(&mut world);
    /// assert_eq!(world.len(), 1);
    ///
    /// assert!(world.discard_system_state("greet"));
    /// Schedule::new().add(greet).tick(&mut world);
    /// assert_eq!(world.len(), 2);
    /// ```
    pub fn discard_system_state(&mut self, name: &str) -> bool {
        let renames = |key: &str| (key == name).then_some(None);
        self.retain_system_state(&|key| key.renamed(&renames).is_some(), &|key, event| {
            key.renamed(event, &renames).is_some()
        })
    }

    /// `keep` gets each value's key, with the event's name if it is a reader's. Returns whether any
    /// value ended.
    pub(super) fn retain_system_state(
        &mut self,
        keep_key: &dyn Fn(&SystemKey) -> bool,
        keep: &dyn Fn(&StateKey, Option<&str>) -> bool,
    ) -> bool {
        self.discards += 1;
        let states = &mut self.parts.systems;
        Arc::make_mut(&mut states.keys).retain(keep_key);
        let readers: usize = (self.parts.events.queues_mut())
            .map(|(name, it)| it.offsets.readers.end(|key| !keep(key, Some(name))).len())
            .sum();
        let last_runs = states.last_runs.end(|key| !keep(key, None)).len();
        let locals = states.locals.end(|key| !keep(key, None));
        let has_ended_any = readers + last_runs + locals.len() > 0;
        let mut panic = DelayedPanic::default();
        locals.into_iter().for_each(|local| _ = panic.catch(|| drop(local)));
        panic.resume();
        has_ended_any
    }
}

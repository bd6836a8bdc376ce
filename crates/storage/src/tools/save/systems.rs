//! Checking a save, or a world that is to be saved, against the program's systems.

use std::sync::Arc;

use crate::parts::all::PartStates;
use crate::parts::systems::claimant::Systems;
use crate::parts::systems::roster::Roster;
use crate::world::definition::Phase;
use crate::{LoadError, SaveError, Schema, World};

impl Schema {
    /// Lists the systems of a schedule that will run on the loaded world. A load then fails, and
    /// names the system, if what was saved for one does not suit it, such as a `Local` of another
    /// type. A world knows the schedules that have been prepared or ticked on it without this.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// let mut world = World::new();
    /// Schedule::new().add((|_: Local<u32>| {}).named("count")).tick(&mut world);
    /// let mut save = Vec::new();
    /// world.save(&mut save)?;
    ///
    /// let patched = Schedule::new().add((|_: Local<bool>| {}).named("count"));
    /// let schema = throng::Schema::new().schedule(&patched);
    /// let error = World::new().load(&save[..], &schema).unwrap_err();
    /// assert!(error.to_string().contains("`count`"));
    /// # Ok::<(), throng::SaveError>(())
    /// ```
    pub fn schedule(mut self, schedule: &impl Systems) -> Self {
        self.systems.extend(schedule.claimants().into_iter().map(Arc::new));
        self
    }
}

impl World {
    pub(super) fn check_can_save(&self) -> Result<(), SaveError> {
        match self.phase {
            Phase::Running => Err(SaveError::MidTick),
            Phase::CutShort => Err(SaveError::AfterPanic),
            Phase::Between => self
                .parts
                .slots
                .roster
                .ambiguous()
                .map_or(Ok(()), |it| Err(SaveError::AmbiguousSystem(it))),
        }
    }

    pub(super) fn check_can_load(&self) -> Result<(), LoadError> {
        if self.phase == Phase::Running { Err(LoadError::MidTick) } else { Ok(()) }
    }

    /// The last step of a load that can fail: matches the loaded state with the known systems.
    pub(super) fn fit_systems(
        &self,
        state: &mut PartStates,
        schema: &Schema,
    ) -> Result<(), LoadError> {
        let PartStates { slots, events: queues, .. } = state;
        let readers = queues.iter().flat_map(|it| it.ledger.readers.keys());
        let keys = slots.last_runs.keys().chain(slots.locals.keys()).chain(readers);
        slots.roster = Arc::new(Roster::of_loaded(keys.map(|it| &it.system)));
        self.claims.fit(slots, queues, &schema.systems, false).map_err(|refusal| {
            LoadError::SystemState { system: refusal.key.short(), cause: refusal.explanation() }
        })
    }
}

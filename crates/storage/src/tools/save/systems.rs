//! Checking a save, or a world that is to be saved, against the program's systems.

use std::sync::Arc;

use crate::parts::all::PartStates;
use crate::parts::schedules::{Schedules, SystemStore};
use crate::world::definition::Phase;
use crate::{LoadError, SaveError, Schema, World};

/// Something that can list its systems for a [`Schema`]: a schedule.
pub trait Systems {
    /// Adds those that keep something in the world.
    fn list_in(&self, schema: &mut Option<Box<dyn Schedules>>);

    /// Adds the types that their parameters name.
    fn add_types(&self, schema: Schema) -> Schema;
}

impl Schema {
    /// Adds every type that the parameters of a schedule's systems name.
    ///
    /// It also lists those systems as the ones that will run on the loaded world. A load then fails,
    /// and names the system, if what was saved for one does not suit it, such as a `Local` of
    /// another type. A world checks the schedules that have been prepared on it without this.
    ///
    /// A listed system that has moved with no `rename` fails the load too. An unlisted system takes
    /// over a saved integer that fits its `Local`. Any other mismatch panics when its schedule is
    /// prepared, before any system runs.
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
        schedule.list_in(&mut self.schedules);
        schedule.add_types(self)
    }
}

impl World {
    pub(super) fn check_can_save(&self) -> Result<(), SaveError> {
        match self.current_phase() {
            Phase::Running => Err(SaveError::MidTick),
            Phase::CutShort => Err(SaveError::AfterPanic),
            Phase::Between => {
                let keys = &self.parts.systems.keys;
                let ambiguous = keys.owners.values().find_map(|it| it.ambiguous(keys));
                ambiguous.map_or(Ok(()), |it| Err(SaveError::AmbiguousSystem(it)))?;
                let schema = self.schedules.as_ref().and_then(|it| it.schema());
                schema
                    .and_then(|it| it.downcast::<Schema>().ok())
                    .map_or(Ok(()), |it| it.check(self))
            }
        }
    }

    pub(super) fn check_can_load(&self) -> Result<(), LoadError> {
        if self.current_phase() == Phase::Running { Err(LoadError::MidTick) } else { Ok(()) }
    }

    /// The last step of a load that can fail: matches the loaded state with the known systems.
    pub(super) fn check_systems(
        &self,
        state: &mut PartStates,
        schema: &Schema,
    ) -> Result<(), LoadError> {
        let PartStates { systems, events, .. } = state;
        let readers = events.iter().flat_map(|it| it.offsets.readers.0.keys());
        let keys = systems.last_runs.0.keys().chain(systems.locals.0.keys()).chain(readers);
        Arc::make_mut(&mut systems.keys).unclaimed.extend(keys.map(|it| it.system.clone()));
        let listed = schema.schedules.as_deref();
        let Some(schedules) = self.schedules.as_deref().or(listed) else { return Ok(()) };
        (schedules.check_load(SystemStore::of(state), listed))
            .map_err(|(key, cause)| LoadError::SystemState { system: key.short(), cause })
    }
}

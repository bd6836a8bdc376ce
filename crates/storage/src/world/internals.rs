//! What a schedule does to a world that it borrows mutably.

use std::any::type_name;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use super::borrows::LocalCell;
use super::definition::Phase;
use crate::base::panics::DelayedPanic;
use crate::layout::storage::WorldId;
use crate::parts::events::position::SystemId;
use crate::parts::schedules::{Schedules, SystemStore};
use crate::parts::systems::key::{Part, SystemKey};
use crate::parts::systems::table::KeyTable;
use crate::query::access::QueryAccess;
use crate::types::value::Value;
use crate::{Event, EventCursor, EventOverflow, Resource, StalledReader, World};

/// The methods of a world that only the sibling crates may call.
pub struct WorldInternals<'w>(pub &'w mut World);

impl<'w> WorldInternals<'w> {
    /// What tells this world from all others.
    #[inline]
    pub fn id(&self) -> &WorldId {
        &self.0.storage.identity
    }

    /// Changes with each restore and load.
    pub fn timeline(&self) -> u64 {
        self.0.storage.timeline
    }

    /// Changes whenever systems have to claim their state again.
    #[inline]
    pub fn state_epoch(&self) -> u64 {
        self.0.storage.timeline + self.0.discards
    }

    /// Runs a tick's systems and commands. Meanwhile, and after a panic, the world cannot be copied.
    #[inline]
    pub fn run_tick(self, tick: impl FnOnce(&mut World)) {
        let outer = std::mem::replace(&mut self.0.phase, Phase::Running);
        let mut panic = DelayedPanic::default();
        let phase = panic.catch(|| tick(self.0)).map_or(Phase::CutShort, |()| Phase::Between);
        // A queued closure may have ticked a schedule inside another's tick.
        self.0.phase = if outer == Phase::Running { outer } else { phase };
        panic.resume();
    }

    /// The readers that the start of this tick found to be stalled.
    #[inline]
    pub fn stalled_readers(self) -> &'w [StalledReader] {
        &self.0.lag.stalled
    }

    /// Sets `count` change versions aside, one for each system of a tick, and returns the first.
    #[inline]
    pub fn reserve_versions(self, count: usize) -> u64 {
        let version = self.0.storage.version.get_mut();
        std::mem::replace(version, *version + count as u64)
    }

    /// Whether the cosmetic world has been made.
    pub fn has_cosmetics(&self) -> bool {
        self.0.cosmetics.is_some()
    }

    /// Begins a tick of the cosmetic world, and sets as many of its versions aside as the next call
    /// of `reserve_versions` will.
    #[track_caller]
    pub fn begin_cosmetic_run(self, count: usize) {
        let cosmetic = self.0.cosmetic();
        cosmetic.begin_tick();
        let first = WorldInternals(cosmetic).reserve_versions(count);
        let cosmetics = self.0.cosmetics.as_mut().expect("it was just borrowed");
        cosmetics.version_offset = first.wrapping_sub(*self.0.storage.version.get_mut());
    }

    /// Counts a playback, for `World::stats`.
    #[inline]
    pub fn count_sync_point(self) {
        self.0.sync_points += 1;
    }

    /// Panics now, and not at their first use, if a query's components have the names of other types.
    pub fn register_components(&mut self, query: &QueryAccess) {
        for info in &query.components {
            self.0.storage.registry.add_component(info, &mut self.0.parts.events);
        }
    }

    /// `None` until a schedule fills it.
    pub fn schedules(&mut self) -> &mut Option<Box<dyn Schedules>> {
        &mut self.0.schedules
    }

    /// The keys of the present state.
    pub fn keys(&self) -> &Arc<KeyTable> {
        &self.0.parts.systems.keys
    }

    /// All that systems keep in the present state.
    pub fn store(&mut self) -> SystemStore<'_> {
        let queues = self.0.parts.events.queues_mut().map(|it| it.1).collect();
        SystemStore { states: &mut self.0.parts.systems, queues }
    }

    /// Ends all that is kept under some keys.
    pub fn discard(self, has_ended: &dyn Fn(&SystemKey) -> bool) {
        self.0.retain_system_state(&|key| !has_ended(key), &|key, _| !has_ended(&key.system));
    }

    /// The change version at which a system last ran.
    pub fn last_run(self, key: &SystemKey) -> Arc<AtomicU64> {
        self.0.parts.systems.last_runs.0.entry(key.with(Part::LastRun)).or_default().clone()
    }

    /// A system's `number`th `Local`, which is made if it is new. Panics if it has another type.
    pub fn local<T: Resource + Default>(self, key: &SystemKey, number: u32) -> LocalCell<T> {
        // A schema lists it among the resources, so its name must differ from theirs.
        self.0.parts.resources.index_of(T::DESCRIPTOR);
        let entry = self.0.parts.systems.locals.0.entry(key.with(Part::Local(number)));
        LocalCell::new(entry.or_insert_with(|| Value::new(T::default()).into()).clone())
    }

    /// A system's reader, with the events that it has just come too late for.
    ///
    /// One with a key and a number is the simulation's: it is state, and resumes where that key left
    /// off. `had_state` says whether the world had state for any system of its schedule.
    #[track_caller]
    pub fn reader<E: Event>(
        self,
        system: SystemId,
        key: Option<(&SystemKey, u32)>,
        had_state: bool,
    ) -> (EventCursor<E>, Option<EventOverflow>) {
        let (reader, event) = (system.name, type_name::<E>());
        assert!(
            key.is_none() || !E::IS_EXTERNAL,
            "system `{reader}` reads `{event}`, which would make the simulation depend on rollbacks; \
             move it to a `Schedule::read_only`"
        );
        let (offsets, keys) = (self.0.parts.events.offsets_mut::<E>(), &self.0.parts.systems.keys);
        let (position, missed) = match key {
            Some((key, nth)) => offsets.add_reader(key.with(Part::Reader(nth)), keys, had_state),
            None => offsets.external.add(Some(system), offsets.fresh_from),
        };
        position.system.get_or_init(|| system);
        let late = (missed > 0).then_some(EventOverflow { event, reader, missed });
        (EventCursor::at(position, self.0), late)
    }
}

//! Snapshots and forks.
//!
//! Copying has three steps. First the user's `Clone` and `Default` run, and nothing changes. Then
//! the old rows are dropped and the copies are put in place. Last, the other old values are dropped.
//! A panic in a `Drop` waits until all that is done.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::definition::Phase;
use crate::base::erased::PendingDrops;
use crate::base::panics::DelayedPanic;
use crate::layout::storage::{Storage, WorldId};
use crate::moves::mirror::{Copies, Purpose};
use crate::parts::all::PartStates;
use crate::parts::events::queues::Events;
use crate::parts::schedules::SystemStore;
use crate::{Entity, SnapshotError, Vanished, World};

/// A copy of a world's state, to go back to with [`World::restore`].
///
/// Refilling one with [`World::snapshot_into`] reuses its pages, and skips the `Copy` columns of
/// chunks that have not changed since it was last filled. Keep a ring of them for rollback.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component, Clone, Copy, Hash)]
/// struct Gold(u32);
///
/// let mut world = World::new();
/// let miser = world.spawn(Gold(9));
/// let snapshot = world.snapshot()?;
/// let heir = world.spawn(Gold(0));
/// world.despawn(miser)?;
///
/// world.restore(&snapshot)?;
/// assert_eq!(world.get::<Gold>(miser).unwrap().0, 9);
/// assert_eq!(world.spawn(Gold(0)), heir);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Default)]
pub struct Snapshot {
    copy: World,
    is_filled: bool,
}

impl Snapshot {
    /// The world's tick when the snapshot was taken.
    pub fn tick(&self) -> u64 {
        self.copy.tick
    }
}

/// Sends a `Vanished` event for each of the entities that is not alive in `next`.
pub(crate) fn report_vanished(at_risk: Vec<Entity>, next: &Storage, events: &mut Events) {
    if let Some(outbox) = events.outbox_in_use() {
        for entity in at_risk.into_iter().filter(|&it| next.entities.location(it).is_none()) {
            outbox.send(Vanished { entity });
        }
    }
}

impl World {
    /// Copies the state: all that the [state hash](Self::state_hash) covers. It holds a whole tick,
    /// so it is refused in a queued closure or a hook, and after a tick that panicked.
    pub fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot)?;
        Ok(snapshot)
    }

    /// Copies the state over an earlier snapshot, which an error or a panicking `Clone` leaves as it was.
    /// If an old value's `Drop` panics, the copy is completed first.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) -> Result<(), SnapshotError> {
        self.check_is_whole()?;
        // Whatever is written from now on gets a version that the snapshot does not hold.
        self.storage.version.fetch_add(1, Relaxed);
        snapshot.copy.copy_from(self, self.storage.lineage.clone(), Purpose::Snapshot)?;
        snapshot.is_filled = true;
        Ok(())
    }

    /// Goes back to a snapshot, of this world or of any other. Given the same inputs, the future is
    /// then exactly that of the original, and its schedules carry on from their state of that time.
    ///
    /// Transient resources, events and `Local`s stay as they are. A transient component keeps its
    /// present value where the entity still has one, and otherwise gets its default. Read-only
    /// schedules and [`QueryState`](crate::QueryState)s see everything as changed, and
    /// [`Vanished`] tells them who is gone. They lose the events that the snapshot does not hold.
    ///
    /// It is refused in a queued closure, as the rest of the tick would land in the restored state.
    /// An error or a panicking `Clone` changes nothing. If a `Drop` panics, the restore is completed first.
    ///
    /// It refuses a snapshot that was never filled, and one whose `Local` has another type than a
    /// live system's. Read-only schedules and event cursors get replayed events again.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        if self.current_phase() == Phase::Running {
            return Err(SnapshotError::MidTick);
        }
        let source = snapshot.is_filled.then_some(&snapshot.copy).ok_or(SnapshotError::Empty)?;
        let is_own = self.storage.lineage == source.storage.lineage;
        let lineage = if is_own { self.storage.lineage.clone() } else { WorldId::default() };
        self.copy_from(source, lineage, Purpose::World)
    }

    /// An independent world in the same state. It needs schedules of its own, whose systems carry
    /// on from the state of those with the same names.
    ///
    /// Transient components get their defaults. Transient resources are cloned if they can be.
    ///
    /// Transient events and `Local`s start anew.
    pub fn fork(&self) -> Result<World, SnapshotError> {
        self.check_is_whole()?;
        let mut fork = World::new();
        fork.copy_from(self, WorldId::default(), Purpose::World)?;
        for (_, resource) in self.parts.resources.iter().filter(|(_, it)| it.descriptor.transient) {
            resource
                .duplicate()
                .into_iter()
                .for_each(|copy| drop(fork.parts.resources.insert(copy)));
        }
        Ok(fork)
    }

    fn check_is_whole(&self) -> Result<(), SnapshotError> {
        match self.current_phase() {
            Phase::Between => Ok(()),
            Phase::Running => Err(SnapshotError::MidTick),
            Phase::CutShort => Err(SnapshotError::AfterPanic),
        }
    }

    fn copy_from(
        &mut self,
        source: &World,
        lineage: WorldId,
        purpose: Purpose,
    ) -> Result<(), SnapshotError> {
        let mut state = source.parts.copy_state()?;
        // Under one table of keys the live systems have been checked against the state already.
        if let Some(schedules) = &self.schedules
            && !Arc::ptr_eq(&self.parts.systems.keys, &state.systems.keys)
        {
            schedules.check_restore(SystemStore::of(&mut state))?;
        }
        self.parts.claim_names(&state);
        let mut unrelated = (self.storage.lineage != source.storage.lineage).then(Storage::new);
        let target = unrelated.as_mut().unwrap_or(&mut self.storage);
        target.learn_types(&source.storage, &mut self.parts.events);
        let mut copies = Copies::make(&source.storage, target)?;
        let pair_values = source.storage.relations.copy_values(&target.relations)?;

        let at_risk = self.entities_at_risk(&source.storage);
        self.doubt_owners(&source.storage);
        copies.keep_transient_values(&source.storage, &mut self.storage);
        let mut drops = std::mem::take(&mut self.storage.drops);
        let mut panic = DelayedPanic::default();
        let target = unrelated.as_mut().unwrap_or(&mut self.storage);
        target.mirror(&source.storage, purpose, &mut copies, &mut drops, &mut panic);
        target.relations.mirror(&source.storage.relations, pair_values, &mut drops);
        report_vanished(at_risk, target, &mut self.parts.events);
        drops.push(copies);
        panic.catch(|| self.install(unrelated, lineage, source.tick, state, drops));
        panic.resume();
        Ok(())
    }

    /// The entities that may not be alive in `next`, if anyone wants to know.
    pub(crate) fn entities_at_risk(&mut self, next: &Storage) -> Vec<Entity> {
        let is_watched = self.parts.events.outbox_in_use::<Vanished>().is_some();
        if is_watched { self.storage.entities_at_risk(next) } else { Vec::new() }
    }

    /// Puts the rest of a new state in place, and then drops the old one.
    pub(crate) fn install(
        &mut self,
        storage: Option<Storage>,
        lineage: WorldId,
        tick: u64,
        state: PartStates,
        mut drops: PendingDrops,
    ) {
        let is_unrelated = storage.is_some();
        if let Some(mut storage) = storage {
            let old = &self.storage;
            (storage.identity, storage.kernel, storage.timeline) =
                (old.identity.clone(), old.kernel, old.timeline);
            storage.compactions = old.compactions + 1;
            drops.push(Box::new(std::mem::replace(&mut self.storage, storage)));
        }
        self.storage.lineage = lineage;
        self.storage.timeline += 1;
        (self.tick, self.phase) = (tick, Phase::Between);
        self.parts.replace_state(state, &mut drops);
        if is_unrelated {
            self.adopt_resource_versions();
        }
        self.check_owners();

        let mut panic = DelayedPanic::default();
        drops.drop_all(&mut panic);
        self.storage.drops = drops;
        panic.resume();
    }
}

#[cfg(test)]
mod tests {
    use std::any::TypeId;
    use std::sync::atomic::Ordering::Relaxed;

    use crate::types::descriptor::DescriptorOf;
    use crate::{Component, World};

    #[derive(Clone, Copy)]
    struct Gold(u32);

    impl Component for Gold {
        const DESCRIPTOR: DescriptorOf<Self> =
            crate::describe!(|| "Gold".to_owned(), false, 1, None, |_, _| {});
    }

    #[test]
    fn a_refill_reuses_the_pages_and_copies_only_changed_chunks() {
        let mut world = World::new();
        let entities = world.spawn_batch([Gold(1); 512]);
        let (unchanged, changed) = (entities[0], entities[256]);
        let mut snapshot = world.snapshot().unwrap();

        // A value that is written without leaving a version behind shows whether a chunk is copied.
        let (column, location) = world.storage.find(unchanged, TypeId::of::<Gold>()).unwrap();
        let (component, version) =
            (column.component, column.version(location.chunk()).load(Relaxed));
        let data = |copy: &World| copy.storage.pages.column(location.page(), component).data.0;
        let before = data(&snapshot.copy);
        *world.get_mut(unchanged).unwrap() = Gold(99);
        world
            .storage
            .pages
            .column(location.page(), component)
            .mark_changed(location.chunk(), version);

        *world.get_mut(changed).unwrap() = Gold(2);
        world.snapshot_into(&mut snapshot).unwrap();
        assert_eq!(data(&snapshot.copy), before);
        let mut copy = World::new();
        copy.restore(&snapshot).unwrap();
        assert_eq!([unchanged, changed].map(|it| copy.get::<Gold>(it).unwrap().0), [1, 2]);
    }
}

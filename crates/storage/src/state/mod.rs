//! The world's state as a whole: snapshots, forks, the hash and the diff.
//!
//! Copying has three steps. First the user's `Clone` and `Default` run, and nothing changes. Then
//! the copies are put in place, and none of the user's code runs. Last, the old values are dropped.

pub(crate) mod diff;
mod hash;
mod mirror;
pub(crate) mod staged;

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use self::mirror::{Copies, Purpose};
use crate::batch::graveyard::Graveyard;
use crate::events::Events;
use crate::events::state::AnyQueue;
use crate::layout::{Storage, WorldId};
use crate::panics::DelayedPanic;
use crate::types::bounds::bound_hint;
use crate::world::resources::ResourceState;
use crate::world::slots::Slots;
use crate::world::tick::Phase;
use crate::{Entity, Vanished, World};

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

/// Why a world cannot be copied or restored. Types and systems are given by their Rust names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SnapshotError {
    /// A value is neither `Clone` nor transient.
    NotClone(&'static str),
    /// A transient component has no `Default` to stand in for it.
    NotDefault(&'static str),
    /// The snapshot is a `Default` that has never been filled.
    Empty,
    /// What the snapshot holds for this live system does not suit it, such as a `Local` of another type.
    SystemState(&'static str),
    /// A tick is under way, so the world holds only a part of it.
    MidTick,
    /// A panic cut the last tick short, so the world holds only a part of it.
    AfterPanic,
}

impl fmt::Display for SnapshotError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotClone(name) => write!(
                f,
                "`{name}` cannot be copied; derive `Clone` for it, or mark it as `transient` in \
                 its derive if it has no effect on the simulation{}",
                bound_hint(name, "Clone")
            ),
            Self::Empty => f.write_str("the snapshot is empty; fill it with `snapshot_into` first"),
            Self::SystemState(system) => write!(
                f,
                "the snapshot's state for system `{system}` is that of another system of its name, \
                 or has a `Local` of another type; give the system a new name with `named`"
            ),
            Self::MidTick => f.write_str(
                "a tick is under way, and a queued closure sees only a part of it; set a flag \
                 there, and copy, save or replace the world once `tick` has returned",
            ),
            Self::AfterPanic => f.write_str(
                "a panic cut the last tick short, so the world holds only a part of it; restore a \
                 snapshot, load a save or run another tick first",
            ),
            Self::NotDefault(name) => write!(
                f,
                "the transient component `{name}` needs `Default`, for entities that come back{}",
                bound_hint(name, "Default")
            ),
        }
    }
}

impl std::error::Error for SnapshotError {}

/// Sends a `Vanished` event for each of the entities that is not alive in `next`.
pub(crate) fn report_vanished(at_risk: Vec<Entity>, next: &Storage, events: &mut Events) {
    if let Some(outbox) = events.outbox_in_use() {
        for entity in at_risk.into_iter().filter(|&it| next.entities.slot(it).is_none()) {
            outbox.send(Vanished { entity });
        }
    }
}

/// The state that lies outside the storage and the hierarchy.
pub(crate) struct Globals {
    pub(crate) tick: u64,
    pub(crate) resources: ResourceState,
    pub(crate) queues: Vec<Box<dyn AnyQueue>>,
    pub(crate) slots: Slots,
}

impl World {
    /// Copies the state: all that the [state hash](Self::state_hash) covers. It holds a whole tick,
    /// so it is refused in a queued closure, and after a tick that panicked.
    pub fn snapshot(&self) -> Result<Snapshot, SnapshotError> {
        let mut snapshot = Snapshot::default();
        self.snapshot_into(&mut snapshot)?;
        Ok(snapshot)
    }

    /// Copies the state over an earlier snapshot, which an error or a panicking `Clone` leaves as it was.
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
    /// An error or a panicking `Clone` changes nothing.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), SnapshotError> {
        if self.phase == Phase::Running {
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
    pub fn fork(&self) -> Result<World, SnapshotError> {
        self.check_is_whole()?;
        let mut fork = World::new();
        fork.copy_from(self, WorldId::default(), Purpose::World)?;
        for (_, resource) in self.resources.iter().filter(|(_, it)| it.is_transient()) {
            resource.duplicate().into_iter().for_each(|copy| drop(fork.resources.insert(copy)));
        }
        Ok(fork)
    }

    fn check_is_whole(&self) -> Result<(), SnapshotError> {
        match self.phase {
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
        let mut globals = Globals {
            tick: source.tick,
            resources: source.resources.duplicate_state()?,
            queues: source
                .events
                .state()
                .iter()
                .map(|it| it.1.duplicate())
                .collect::<Result<_, _>>()?,
            slots: source.slots.duplicate()?,
        };
        // Under one roster the live systems have been checked against the state already.
        if !Arc::ptr_eq(&self.slots.roster, &globals.slots.roster) {
            let fit = self.claims.fit(&mut globals.slots, &mut globals.queues, &[]);
            fit.map_err(|refusal| SnapshotError::SystemState(refusal.system))?;
        }
        self.claim_names(&globals);
        let mut unrelated = (self.storage.lineage != source.storage.lineage).then(Storage::new);
        let target = unrelated.as_mut().unwrap_or(&mut self.storage);
        target.learn_types(&source.storage, &mut self.events);
        let mut copies = Copies::make(&source.storage, target)?;

        let at_risk = self.entities_at_risk(&source.storage);
        copies.keep_transient_values(&source.storage, &mut self.storage, unrelated.is_none());
        let mut graveyard = std::mem::take(&mut self.storage.graveyard);
        let target = unrelated.as_mut().unwrap_or(&mut self.storage);
        target.mirror(&source.storage, purpose, &mut copies, &mut graveyard);
        report_vanished(at_risk, target, &mut self.events);
        self.hierarchy.copy_from(&source.hierarchy);
        graveyard.bury(copies);
        self.install(unrelated, lineage, globals, graveyard);
        Ok(())
    }

    /// Panics now, if at all, over a name that two types share.
    pub(crate) fn claim_names(&mut self, globals: &Globals) {
        globals.resources.values.iter().for_each(|it| _ = it.index_in(&mut self.resources));
        globals.queues.iter().for_each(|it| _ = it.index_in(&mut self.events));
    }

    /// The entities that may not be alive in `next`, if anyone wants to know.
    pub(crate) fn entities_at_risk(&mut self, next: &Storage) -> Vec<Entity> {
        let is_watched = self.events.outbox_in_use::<Vanished>().is_some();
        if is_watched { self.storage.entities_at_risk(next) } else { Vec::new() }
    }

    /// Puts the rest of a new state in place, and then drops the old one.
    pub(crate) fn install(
        &mut self,
        storage: Option<Storage>,
        lineage: WorldId,
        globals: Globals,
        mut graveyard: Graveyard,
    ) {
        if let Some(mut storage) = storage {
            let old = &self.storage;
            (storage.identity, storage.kernel, storage.timeline) =
                (old.identity.clone(), old.kernel, old.timeline);
            graveyard.bury(Box::new(std::mem::replace(&mut self.storage, storage)));
        }
        self.storage.lineage = lineage;
        self.storage.timeline += 1;
        (self.tick, self.phase) = (globals.tick, Phase::Between);
        self.resources.replace_state(globals.resources, &mut graveyard);
        self.events.replace_state(globals.queues, &mut graveyard);
        graveyard.bury(std::mem::replace(&mut self.slots, globals.slots));

        let mut panic = DelayedPanic::default();
        graveyard.drop_all(&mut panic);
        self.storage.graveyard = graveyard;
        panic.resume();
    }
}

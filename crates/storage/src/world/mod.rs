//! The world: all state of a simulation, and what its owner can do with it between ticks.

mod entities;

pub(crate) mod hierarchy;
pub(crate) mod inspect;
pub(crate) mod journal;
pub(crate) mod prefab;
pub(crate) mod resources;
pub(crate) mod selection;
pub(crate) mod slots;

use self::hierarchy::Hierarchy;
use self::journal::Journal;
use self::resources::Resources;
use self::slots::{Slots, SystemKeys};
use crate::EventOverflow;
use crate::batch::BatchBuffers;
use crate::events::Events;
use crate::layout::{Storage, WorldId};
use crate::query::state::CachedQueries;

/// Entities with their components, and resources and events. Changes made here take effect at once.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component, Debug, PartialEq)]
/// struct Hunger(u8);
/// #[derive(Component)]
/// struct Asleep;
///
/// let mut world = World::new();
/// let villager = world.spawn((Hunger(100), Asleep));
/// world.remove::<Asleep>(villager)?;
/// world.insert(villager, Hunger(20))?;
/// assert_eq!(world.get(villager), Some(&Hunger(20)));
///
/// world.despawn(villager)?;
/// assert!(!world.contains(villager));
/// # Ok::<(), EntityError>(())
/// ```
pub struct World {
    pub(crate) storage: Storage,
    pub(crate) hierarchy: Hierarchy,
    pub(crate) resources: Resources,
    pub(crate) events: Events,
    pub(crate) slots: Slots,
    pub(crate) tick: u64,
    // The rest is not state, and stays as it is in a restore.
    pub(crate) buffers: BatchBuffers,
    pub(crate) system_keys: SystemKeys,
    pub(crate) queries: CachedQueries,
    pub(crate) journal: Journal,
    pub(crate) overflows: Vec<EventOverflow>,
    pub(crate) sync_points: u64,
}

impl World {
    /// An empty world. It uses AVX2 where the processor has it, unless `THRONG_SIMD` is `off`.
    pub fn new() -> Self {
        Self {
            storage: Storage::new(),
            hierarchy: Hierarchy::default(),
            resources: Resources::default(),
            events: Events::default(),
            slots: Slots::default(),
            tick: 0,
            buffers: BatchBuffers::default(),
            system_keys: SystemKeys::default(),
            queries: CachedQueries::default(),
            journal: Journal::default(),
            overflows: Vec::new(),
            sync_points: 0,
        }
    }

    /// The number of ticks that have begun.
    #[must_use = "it only reads the count; `Schedule::tick` runs a tick"]
    pub fn current_tick(&self) -> u64 {
        self.tick
    }

    /// Counts a tick and drops expired events; returns what lagging systems lost by that.
    /// A schedule does this itself. Call it once a frame if you use events without one.
    pub fn begin_tick(&mut self) -> &[EventOverflow] {
        self.tick += 1;
        self.overflows.clear();
        self.events.expire(&mut self.overflows);
        &self.overflows
    }

    /// Gives back the memory of empty pages, and of buffers and caches. No result changes.
    pub fn shrink_to_fit(&mut self) {
        self.storage.shrink_pages();
        self.storage.entities.shrink_to_fit();
        self.storage.graveyard = Default::default();
        self.events.shrink_to_fit();
        self.buffers = BatchBuffers::default();
        self.queries = CachedQueries::default();
    }

    /// Panics if the world's bookkeeping is inconsistent. For tests: it reads everything.
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.storage.check_invariants();
        self.hierarchy.check_invariants(&self.storage);
    }
}

impl Default for World {
    fn default() -> Self {
        Self::new()
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut fields = f.debug_struct("World");
        fields.field("entities", &self.len()).field("tick", &self.tick).finish_non_exhaustive()
    }
}

/// What tells this world from all others.
pub fn world_id(world: &World) -> &WorldId {
    &world.storage.identity
}

/// Changes with each restore and load, after which systems have to claim their state again.
pub fn timeline(world: &World) -> u64 {
    world.storage.timeline
}

/// Sets `count` change versions aside, one for each system of a tick, and returns the first.
pub fn reserve_versions(world: &mut World, count: usize) -> u64 {
    let version = world.storage.version.get_mut();
    std::mem::replace(version, *version + count as u64)
}

/// Counts a playback, for `World::stats`.
pub fn count_sync_point(world: &mut World) {
    world.sync_points += 1;
}

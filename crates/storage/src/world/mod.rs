//! The world: all state of a simulation, and what its owner can do with it between ticks.

mod entities;

pub(crate) mod hierarchy;
pub(crate) mod inspect;
pub(crate) mod journal;
pub(crate) mod prefab;
pub(crate) mod resources;
pub(crate) mod selection;
pub(crate) mod slots;
pub(crate) mod tick;

use std::sync::Weak;

use self::hierarchy::Hierarchy;
use self::journal::Journal;
use self::resources::Resources;
use self::slots::Slots;
use self::tick::Phase;
use crate::batch::BatchBuffers;
use crate::events::Events;
use crate::events::report::Lag;
use crate::layout::{Storage, WorldId};
use crate::query::access::QueryAccess;
use crate::query::state::CachedQueries;
use crate::systems::claim::Claims;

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
    // The rest is not state.
    pub(crate) buffers: BatchBuffers,
    pub(crate) phase: Phase,
    pub(crate) claims: Claims,
    schedules: Vec<Weak<dyn Shrink>>,
    pub(crate) queries: CachedQueries,
    pub(crate) journal: Journal,
    pub(crate) lag: Lag,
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
            phase: Phase::Between,
            claims: Claims::default(),
            schedules: Vec::new(),
            queries: CachedQueries::default(),
            journal: Journal::default(),
            lag: Lag::default(),
            sync_points: 0,
        }
    }

    /// Gives back the memory of empty pages, and of buffers and caches, also those of its
    /// schedules' systems. No result changes.
    pub fn shrink_to_fit(&mut self) {
        self.storage.shrink_to_fit();
        self.hierarchy.shrink_to_fit();
        self.events.shrink_to_fit();
        self.buffers = BatchBuffers::default();
        self.queries = CachedQueries::default();
        self.schedules.iter().filter_map(Weak::upgrade).for_each(|it| it.shrink_to_fit());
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

/// Changes with each restore and load, after which onlookers see everything as changed.
pub fn timeline(world: &World) -> u64 {
    world.storage.timeline
}

/// Changes whenever systems have to claim their state again.
pub fn state_epoch(world: &World) -> u64 {
    world.storage.timeline + world.claims.discards
}

/// Panics now, and not at their first use, if a query's components have the names of other types.
pub fn claim_component_names(world: &mut World, query: &QueryAccess) {
    query
        .components()
        .for_each(|it| _ = world.storage.registry.add_component(it, &mut world.events));
}

/// Memory that a schedule keeps for a world from tick to tick.
pub trait Shrink: Send + Sync {
    /// Gives it back.
    fn shrink_to_fit(&self);
}

/// Lets [`World::shrink_to_fit`] reach a schedule for as long as that lives.
pub fn add_schedule(world: &mut World, schedule: Weak<dyn Shrink>) {
    // Sweeping only when the list is about to grow keeps the cost of each addition constant.
    if world.schedules.len() == world.schedules.capacity() {
        world.schedules.retain(|it| it.strong_count() > 0);
    }
    world.schedules.push(schedule);
}

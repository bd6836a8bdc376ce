//! The world itself.

use crate::layout::storage::{Storage, WorldId};
use crate::moves::edits::BatchBuffers;
use crate::parts::all::StateParts;
use crate::parts::events::report::{EventOverflow, Lag};
use crate::parts::hook_calls::HookCalls;
use crate::parts::journal::Journal;
use crate::parts::owners::Owners;
use crate::parts::schedules::Schedules;
use crate::query::cache::CachedQueries;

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
    pub(crate) parts: StateParts,
    pub(crate) tick: u64,
    // The rest is not state.
    pub(crate) buffers: BatchBuffers,
    pub(crate) phase: Phase,
    pub(crate) schedules: Option<Box<dyn Schedules>>,
    /// Counts the calls that ended state, after which systems have to claim theirs again.
    pub(crate) discards: u64,
    pub(crate) queries: CachedQueries,
    pub(crate) hooks: HookCalls<Self>,
    pub(crate) journal: Journal,
    pub(crate) lag: Lag,
    pub(crate) sync_points: u64,
    pub(crate) cosmetics: Option<Box<Cosmetics>>,
}

/// A world's cosmetic world.
pub(crate) struct Cosmetics {
    pub(crate) world: World,
    /// That of the world as it was made.
    pub(crate) identity: WorldId,
    /// During a read-only schedule's run: its change versions less the simulation's, wrapping.
    pub(crate) version_offset: u64,
}

/// Where a world is in its tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Phase {
    /// The last tick is whole.
    Between,
    /// Systems or their commands are running.
    Running,
    /// A panic ended the last tick before all of its systems and commands had run.
    CutShort,
}

impl World {
    /// An empty world. It uses AVX2 where the processor has it, unless `THRONG_SIMD` is `off`.
    pub fn new() -> Self {
        Self {
            storage: Storage::new(),
            parts: StateParts::default(),
            tick: 0,
            buffers: BatchBuffers::default(),
            phase: Phase::Between,
            schedules: None,
            discards: 0,
            queries: CachedQueries::default(),
            hooks: HookCalls::new(),
            journal: Journal::default(),
            lag: Lag::default(),
            sync_points: 0,
            cosmetics: None,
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
        self.parts.events.expire(&self.parts.systems.keys, &mut self.lag);
        &self.lag.overflows
    }

    /// Gives back the memory of empty pages, and of buffers and caches, also those of its
    /// schedules' systems. No result changes.
    pub fn shrink_to_fit(&mut self) {
        self.storage.shrink_to_fit();
        self.storage.relations.shrink_to_fit();
        self.parts.shrink_to_fit();
        self.buffers = BatchBuffers::default();
        self.queries = CachedQueries::default();
        self.hooks.shrink_to_fit();
        if let Some(Cosmetics { world, .. }) = self.cosmetics.as_deref_mut() {
            world.parts.resources.get_mut().into_iter().for_each(Owners::shrink_to_fit);
            world.shrink_to_fit();
        }
        self.schedules.iter().for_each(|it| it.shrink_to_fit());
    }

    /// Panics if the world's bookkeeping is inconsistent. For tests: it reads everything.
    #[doc(hidden)]
    pub fn check_invariants(&self) {
        self.storage.check_invariants();
        self.check_relations();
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

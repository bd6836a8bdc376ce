//! An archetype-and-chunk ECS whose results are the same on any number of threads.
//!
//! A [`World`] keeps entities in chunks. Systems are plain functions over [`Query`]s, resources and
//! [`Event`]s. A [`Schedule`] runs them in parallel, and applies all their [`Commands`] at one sync
//! point at the end of the tick.
//!
//! ```
//! use throng::prelude::*;
//!
//! #[derive(Component)]
//! struct Position(f32);
//! #[derive(Component)]
//! struct Velocity(f32);
//!
//! fn integrate(mut bodies: Query<(&mut Position, &Velocity)>) {
//!     bodies.par_for_each(|(position, velocity)| position.0 += velocity.0);
//! }
//!
//! let mut world = World::new();
//! let ball = world.spawn((Position(0.0), Velocity(2.0)));
//! Schedule::new().add(integrate).tick(&mut world);
//! assert_eq!(world.get::<Position>(ball).unwrap().0, 2.0);
//! ```
//!
//! The tutorial, `docs/tutorial.md` in the repository, builds a small game step by step.
//!
//! | Feature | Adds |
//! |---|---|
//! | `serde` | save files, and state hashes of types that are `Serialize` but not `Hash` |
//! | `profiling` | a span for each system and sync point, through the `profiling` crate |
//!
//! A program that builds on one release builds on every later one, unless it uses items that are
//! hidden from this documentation. So derive the component, resource and event traits.
#![forbid(unsafe_code)]

#[cfg(doctest)]
mod compile_fail;
#[cfg(doctest)]
mod manual;

pub use throng_command_buffer::{
    CommandBuffer, CommandKind, CommandReport, DeferredSelection, DeferredWorld, Ids, Pending,
    Recorder, SkipReason, Skipped, Target,
};
pub use throng_macros::{ChunkComponent, Component, Event, Resource, SharedComponent};
pub use throng_schedule::{
    Commands, CurrentTick, EventWriter, FixedStep, Hierarchy, IntoLabel, IntoSystem, Local,
    NonSend, Res, ResMut, Schedule, Set, SystemConfig, SystemFunction, SystemParam, SystemTime,
    TickReport, every, non_send,
};
pub use throng_storage::{
    Added, AnyComponent, AnyState, ArchetypeStats, Bundle, Changed, ChildOf, ChunkComponent,
    Component, Difference, Disabled, Enableable, Entity, EntityError, Envelope, Event, EventCursor,
    EventOverflow, EventReader, Has, InspectedComponent, Inspection, JournalEntry, Lane,
    MAX_CHUNK_ROWS, MAX_HOOK_DEPTH, MAX_LANES, MapEntities, Mut, NotSingle, Or, Origin, Outbox,
    PerChunk, Prefab, PrefabError, Query, QueryData, QueryFilter, QueryIter, QueryState,
    ReadOnlyData, Reduction, Removed, Resource, Scratch, ScratchLanes, Selection, Shared,
    SharedComponent, Sink, Snapshot, SnapshotError, StalledReader, Stats, StructuralChange, Toggle,
    Toggles, Unhashable, Vanished, With, Without, World, WorldOutbox, par_jobs,
};

#[cfg(feature = "serde")]
pub use throng_storage::{
    DynamicValue, GlobalKind, LoadError, SaveContents, SaveDifference, SaveError, SaveFile,
    SavedArchetype, SavedComponent, SavedEntity, SavedPlace, Schema,
};

/// What most files of a game need: `use throng::prelude::*`.
pub mod prelude {
    pub use crate::{
        Added, AnyState, Bundle, Changed, ChildOf, ChunkComponent, CommandBuffer, Commands,
        Component, CurrentTick, DeferredWorld, Disabled, Entity, EntityError, Event, EventReader,
        EventWriter, FixedStep, Has, Hierarchy, IntoSystem, Local, MapEntities, Mut, NonSend, Or,
        Pending, PerChunk, Prefab, Query, QueryData, QueryState, Recorder, Reduction, Removed, Res,
        ResMut, Resource, Schedule, Scratch, Set, Shared, SharedComponent, Toggle, With, Without,
        World, every, non_send,
    };
    pub use crate::{
        App, DespawnOnExit, Frame, IntoSet, NextState, OnEnter, OnExit, Plugin, State, States,
        Tick, in_state,
    };
}

#[doc(hidden)]
pub use throng_storage::__derive;

pub use throng_macros::{MapEntities, QueryData, Relation, States, SystemParam};
#[allow(unused_imports)]
pub use {throng_schedule::api::*, throng_storage::api::*};

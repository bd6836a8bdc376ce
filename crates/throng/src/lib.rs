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
//! | `serde` | saves, scenes, reflection, and state hashes of types that are `Serialize` but not `Hash` |
//! | `toml` | scenes as text |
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
pub use throng_macros::{
    ChunkComponent, Component, Event, MapEntities, QueryData, Relation, Resource, SharedComponent,
    States, SystemParam,
};
pub use throng_schedule::{
    App, Commands, Cosmetic, CurrentTick, DespawnOnExit, EventWriter, FixedStep, Frame, Hierarchy,
    IntoLabel, IntoSet, IntoSystem, Local, NextState, NonSend, OnEnter, OnExit, ParamSet, Plugin,
    Res, ResMut, Schedule, ScheduleLabel, Set, Single, State, States, SystemConfig, SystemError,
    SystemFunction, SystemOutline, SystemOutput, SystemParam, SystemTime, Tick, TickPart,
    TickReport, every, in_state, non_send, resource_changed,
};
pub use throng_storage::{
    Added, AnyComponent, AnyState, ArchetypeStats, Bundle, Changed, Changes, ChildOf,
    ChunkComponent, Columns, Component, CosmeticOf, Difference, Disabled, Enableable, Entity,
    EntityError, Envelope, Event, EventCursor, EventOverflow, EventReader, Has, InspectedComponent,
    InspectedRelation, Inspection, JournalEntry, Lane, MAX_CHUNK_ROWS, MAX_HOOK_DEPTH, MAX_LANES,
    MapEntities, Mut, NotSingle, Or, Origin, Outbox, PerChunk, Prefab, PrefabError, Query,
    QueryData, QueryFilter, QueryIter, QueryState, ReadOnlyData, Reduction, Related, Relation,
    Relations, RelationsMut, Removed, Resource, Scratch, ScratchLanes, Selection, Shared,
    SharedComponent, Sink, Snapshot, SnapshotError, Sources, StalledReader, Stats,
    StructuralChange, Targets, Toggle, Toggles, Tracker, Unhashable, Vanished, With, Without,
    World, WorldOutbox, par_jobs,
};

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use throng_storage::set_clock;

#[cfg(feature = "serde")]
pub use throng_schedule::{DynamicQueries, WithQuery, with_query};
#[cfg(feature = "serde")]
pub use throng_storage::{
    ComponentDescription, ComponentType, DynamicBundle, DynamicChunk, DynamicColumn, DynamicQuery,
    DynamicQueryState, DynamicValue, FieldDescription, FieldTuple, FieldType, GlobalKind,
    LoadError, Merged, QueryBuilder, ReflectError, SaveContents, SaveDifference, SaveError,
    SaveFile, SavedArchetype, SavedComponent, SavedEntity, SavedPlace, SavedRelation, Scene,
    SceneError, Schema, ValueError,
};

/// What most files of a game need: `use throng::prelude::*`.
pub mod prelude {
    pub use crate::{
        Added, AnyState, App, Bundle, Changed, Changes, ChildOf, ChunkComponent, CommandBuffer,
        Commands, Component, Cosmetic, CosmeticOf, CurrentTick, DeferredWorld, DespawnOnExit,
        Disabled, Entity, EntityError, Event, EventReader, EventWriter, FixedStep, Frame, Has,
        Hierarchy, IntoSet, IntoSystem, Local, MapEntities, Mut, NextState, NonSend, OnEnter,
        OnExit, Or, ParamSet, Pending, PerChunk, Plugin, Prefab, Query, QueryData, QueryState,
        Recorder, Reduction, Relation, Relations, RelationsMut, Removed, Res, ResMut, Resource,
        Schedule, Scratch, Set, Shared, SharedComponent, Single, Sources, State, States,
        SystemParam, Targets, Tick, Toggle, Tracker, With, Without, World, every, in_state,
        non_send, resource_changed,
    };
}

#[doc(hidden)]
pub use {throng_schedule::__params, throng_storage::__derive};

//! The storage of the Throng ECS: entities, archetypes, chunks, queries and event queues.
//!
//! It knows nothing of commands or systems. Depend on `throng`: only what that re-exports stays
//! compatible.
//!
//! Its modules are a stack, and each imports only from those before it: `base`, `parallel`,
//! `encoding`, `types`, `layout`, `moves`, `query`, `parts`, `world`, `tools`.

mod base;
#[cfg(feature = "serde")]
mod encoding;
mod layout;
mod moves;
mod parallel;
mod parts;
mod query;
mod tools;
mod types;
mod world;

pub use base::entity::Entity;
pub use base::error::{EntityError, NotSingle, SnapshotError};
pub use base::hasher::Unhashable;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use base::stopwatch::clock::set_clock;
pub use layout::ids::MAX_CHUNK_ROWS;
pub use parallel::jobs::par_jobs;
pub use parallel::pace::MAX_LANES;
pub use parallel::reduction::Reduction;
pub use parallel::scratch::{Scratch, ScratchLanes};
pub use parallel::sink::{Lane, Sink};
pub use parts::events::reader::EventReader;
pub use parts::events::report::{EventOverflow, StalledReader};
pub use parts::journal::{JournalEntry, Origin, StructuralChange};
pub use query::borrow::{Query, QueryIter};
pub use query::data::{Has, QueryData, ReadOnlyData};
pub use query::filter::{Changed, Or, QueryFilter, With, Without};
pub use query::handles::{AnyState, Mut, Toggle, Toggles};
pub use query::relations::{Related, Relations, RelationsMut, Sources, Targets};
pub use tools::diff::Difference;
pub use tools::inspect::{
    ArchetypeStats, InspectedComponent, InspectedRelation, Inspection, Stats,
};
pub use tools::prefab::{Prefab, PrefabError};
pub use tools::tracker::{Changes, Tracker};
pub use types::bundle::Bundle;
pub use types::child_of::ChildOf;
pub use types::columns::Columns;
pub use types::component::{
    ChunkComponent, Component, Disabled, Enableable, PerChunk, Shared, SharedComponent,
};
pub use types::event::{Envelope, Event, Outbox, WorldOutbox};
pub use types::info::AnyComponent;
pub use types::links::MapEntities;
pub use types::log::{Added, Removed, Vanished};
pub use types::relation::Relation;
pub use types::resource::Resource;
pub use world::cosmetic::CosmeticOf;
pub use world::definition::World;
pub use world::events::EventCursor;
pub use world::hooks::MAX_HOOK_DEPTH;
pub use world::query_state::QueryState;
pub use world::selection::Selection;
pub use world::snapshot::Snapshot;

#[cfg(feature = "serde")]
pub use {
    encoding::dynamic::DynamicValue,
    encoding::error::ValueError,
    encoding::save_error::{LoadError, SaveError},
    parts::global::GlobalKind,
    query::dynamic::{DynamicQueryState, QueryBuilder},
    query::dynamic_borrow::{DynamicChunk, DynamicColumn, DynamicQuery},
    query::dynamic_columns::FieldTuple,
    tools::save::compare::{SaveDifference, SavedPlace},
    tools::save::contents::{
        SaveContents, SavedArchetype, SavedComponent, SavedEntity, SavedRelation,
    },
    tools::save::{file::SaveFile, schema::Schema},
    tools::scene::{definition::Scene, error::SceneError, merge::Merged},
    types::reflection::bundle::DynamicBundle,
    types::reflection::component_type::ComponentType,
    types::reflection::description::{ComponentDescription, FieldDescription, FieldType},
    types::reflection::error::ReflectError,
};

/// What the derives need. It can change in any release.
#[doc(hidden)]
pub mod __derive {
    pub use crate::base::bounds::{Comparison, EveryBound, Fallback, Implements};
    pub use crate::layout::mask::RowMask;
    pub use crate::query::access::{ArchetypeFilter, QueryAccess};
    pub use crate::query::data::{Declared, RowRun};
    pub use crate::query::term::{ChunkView, PageView, Term};
    pub use crate::types::component::Require;
    pub use crate::types::descriptor::{Descriptor, DescriptorOf, Traits};
    pub use crate::types::hooks::Hooks;
    pub use crate::types::links::{Links, NoLinks};
    pub use crate::types::names::short_name;
    pub use crate::types::probe::{NotImplemented, Probe};
    pub use crate::{delegate_query_data, describe};
}

/// What the sibling crates need. It can change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::base::panics::DelayedPanic;
    pub use crate::base::seal::Seal;
    pub use crate::base::stopwatch::Stopwatch;
    pub use crate::layout::storage::WorldId;
    pub use crate::parallel::lane_list::{Blank, LaneList};
    pub use crate::parallel::pace::WORTH_SHARING;
    pub use crate::parallel::sink::Padded;
    pub use crate::parts::events::position::SystemId;
    pub use crate::parts::resources::ResourceIndex;
    pub use crate::parts::schedules::{Schedules, SystemStore};
    pub use crate::parts::systems::key::SystemKey;
    pub use crate::parts::systems::table::{KeyOwner, KeyTable};
    pub use crate::query::access::{Borrow, QueryAccess};
    #[cfg(feature = "serde")]
    pub use crate::tools::save::systems::Systems;
    pub use crate::types::info::BundleType;
    pub use crate::types::names::without_paths;
    pub use crate::types::payload::Payload;
    pub use crate::world::batch::open::Batch;
    pub use crate::world::borrows::{LocalCell, QueryCacheOf, SystemWorld, query_cache};
    pub use crate::world::cosmetic::Companions;
    pub use crate::world::internals::WorldInternals;
    pub use crate::world::resource_changes::ChangeTracker;
}

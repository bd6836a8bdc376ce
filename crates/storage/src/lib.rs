//! The storage of the Throng ECS: entities, archetypes, chunks, queries and event queues.
//!
//! It knows nothing of commands or systems. Depend on `throng`: only what that re-exports stays
//! compatible.

mod batch;
mod cell;
mod debug;
#[cfg(feature = "serde")]
mod encoding;
mod entity;
mod error;
mod events;
mod layout;
mod panics;
mod parallel;
mod query;
#[cfg(feature = "serde")]
mod save;
mod state;
mod systems;
mod types;
mod world;

pub use batch::Origin;
#[cfg(feature = "serde")]
pub use encoding::dynamic::DynamicValue;
pub use entity::Entity;
pub use error::{EntityError, NotSingle};
pub use events::envelope::{Envelope, Event, Outbox, WorldOutbox};
pub use events::log::{Added, Removed, Vanished};
pub use events::reader::{EventCursor, EventReader};
pub use events::report::{EventOverflow, StalledReader};
pub use layout::ids::MAX_CHUNK_ROWS;
pub use parallel::jobs::par_jobs;
pub use parallel::pace::MAX_LANES;
pub use parallel::reduction::Reduction;
pub use parallel::scratch::{Scratch, ScratchLanes};
pub use parallel::sink::{Lane, Sink};
pub use query::Query;
pub use query::data::{QueryData, ReadOnlyData};
pub use query::filter::{Changed, Or, QueryFilter, With, Without};
pub use query::handles::{AnyState, Mut, Toggle, Toggles};
pub use query::iter::QueryIter;
pub use query::state::QueryState;
#[cfg(feature = "serde")]
pub use save::{
    compare::{SaveDifference, SavedPlace},
    contents::{GlobalKind, SaveContents, SavedArchetype, SavedComponent, SavedEntity},
    error::{LoadError, SaveError},
    file::SaveFile,
    schema::Schema,
};
pub use state::diff::Difference;
pub use state::{Snapshot, SnapshotError};
pub use types::bundle::Bundle;
pub use types::component::{
    ChunkComponent, Component, Disabled, Enableable, PerChunk, Shared, SharedComponent,
};
pub use types::hasher::Unhashable;
pub use types::info::AnyComponent;
pub use types::links::MapEntities;
pub use world::World;
pub use world::hierarchy::ChildOf;
pub use world::inspect::{ArchetypeStats, InspectedComponent, Inspection, Stats};
pub use world::journal::{JournalEntry, StructuralChange};
pub use world::prefab::{Prefab, PrefabError};
pub use world::resources::Resource;
pub use world::selection::Selection;

use types::description::Description;
use types::hasher::StateHasher;

/// What the sibling crates and the derives need. It can change in any release.
#[doc(hidden)]
pub mod __private {
    pub use crate::batch::series::TARGETS_AHEAD;
    pub use crate::batch::{Batch, batch};
    pub use crate::cell::{publish, resource_unchecked_mut};
    pub use crate::describe;
    pub use crate::events::add_reader;
    pub use crate::layout::WorldId;
    pub use crate::panics::DelayedPanic;
    pub use crate::parallel::lane_list::{Blank, LaneList};
    pub use crate::parallel::pace::WORTH_SHARING;
    pub use crate::parallel::sink::Padded;
    pub use crate::query::access::{Borrow, QueryAccess};
    pub use crate::query::term::Versions;
    pub use crate::systems::claim::{Claim, Keys, discard_state_of};
    pub use crate::systems::claimant::{Claimant, Keeps, LocalType, Refusal, Systems};
    pub use crate::systems::key::{COMMANDS, CONDITION, Part, SlotKey, SystemKey};
    pub use crate::types::bundle::BundleType;
    pub use crate::types::description::{
        Description, NotImplemented, Probe, short_name, without_paths,
    };
    pub use crate::types::links::{Links, NoLinks};
    pub use crate::types::payload::Payload;
    pub use crate::world::journal::set_acting_system;
    pub use crate::world::resources::ResourceIndex;
    pub use crate::world::selection::select;
    pub use crate::world::slots::LocalSlot;
    pub use crate::world::tick::{
        Phase, count_sync_point, reserve_versions, set_phase, take_stalled,
    };
    pub use crate::world::{
        Shrink, add_schedule, claim_component_names, state_epoch, timeline, world_id,
    };

    pub mod bounds {
        pub use crate::types::bounds::{Comparison, EveryBound, Fallback, Traits};
    }

    /// A trait with a constant of this type is sealed, as users cannot name it.
    pub struct Seal;
}

/// Calls a macro for each tuple size from 0 to 12, with a type name, a value name and an index for
/// each element.
#[doc(hidden)]
#[macro_export]
macro_rules! for_each_tuple {
    ($implement:ident) => {
        $crate::for_each_tuple!(
            $implement [] T0 t0 0, T1 t1 1, T2 t2 2, T3 t3 3, T4 t4 4, T5 t5 5, T6 t6 6, T7 t7 7,
            T8 t8 8, T9 t9 9, T10 t10 10, T11 t11 11,
        );
    };
    ($implement:ident [$($name:ident $value:ident $index:tt,)*]) => {
        $implement!($($name $value $index),*);
    };
    ($implement:ident [$($done:tt)*] $name:ident $value:ident $index:tt, $($rest:tt)*) => {
        $crate::for_each_tuple!($implement [$($done)*]);
        $crate::for_each_tuple!($implement [$($done)* $name $value $index,] $($rest)*);
    };
}

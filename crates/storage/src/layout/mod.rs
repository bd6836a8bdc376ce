//! Where entities and their components lie in memory.
//!
//! Archetype → groups → chunks is the logical side; table → pages → chunks is the physical one.
//! Everything that has an order is ordered by the chunks' ranks. No result depends on any other id.

mod anchoring;
pub(crate) mod anchors;
pub(crate) mod archetype;
pub(crate) mod chunk;
mod compaction;
pub(crate) mod entities;
mod filling;
pub(crate) mod free_list;
pub(crate) mod group;
mod grouping;
pub(crate) mod ids;
mod invariants;
mod marking;
pub(crate) mod marks;
pub(crate) mod mask;
pub(crate) mod page;
pub(crate) mod ranks;
pub(crate) mod relations;
mod rows;
pub(crate) mod shared;
pub(crate) mod storage;
pub(crate) mod table;
pub(crate) mod transition;
pub(crate) mod watches;
mod windows;

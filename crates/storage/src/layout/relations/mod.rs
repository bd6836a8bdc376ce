//! The pairs of every relation. They lie beside the chunks, so a pair moves no row and makes no
//! archetype.
//!
//! Invariant: both entities of a pair are alive. Batches keep this up as they despawn.

pub(crate) mod all;
mod entity_map;
pub(crate) mod graph;
#[cfg(feature = "serde")]
pub(crate) mod saved;
pub(crate) mod stamp;
pub(crate) mod store;
pub(crate) mod walk;

//! Maps that are edited and weighted, and the flow fields on them, agree with plain answers.

mod buildings;
#[path = "../common/mod.rs"]
mod common;
mod crowds;
mod edits;
mod fields;
mod grids;
#[cfg(feature = "serde")]
mod saves;
mod searches;
mod world;

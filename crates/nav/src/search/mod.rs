//! Optimal paths to a cell, or to the nearest of several.

mod direct;
mod finder;
mod frontier;
mod goal;
mod hashing;
mod jump;
mod resumable;
mod scan;
#[cfg(feature = "serde")]
mod serialized;
mod weighted;
mod work;

pub use finder::PathFinder;
pub use resumable::PathSearch;

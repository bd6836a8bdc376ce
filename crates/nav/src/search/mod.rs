//! Optimal paths to a cell, or to the nearest of several: at once by the `finder`, or by a
//! `resumable` search.

mod algorithms;
mod finder;
mod hashing;
mod path;
mod resumable;
#[cfg(feature = "serde")]
mod serialized;

pub use finder::PathFinder;
pub use path::{NoPath, Path};
pub use resumable::PathSearch;

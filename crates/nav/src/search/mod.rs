//! Optimal paths to a cell, or to the nearest of several: at once by the `finder`, or by a
//! `resumable` search. And `coarse` routes to far goals.

mod algorithms;
mod coarse;
mod finder;
mod hashing;
mod path;
mod resumable;
#[cfg(feature = "serde")]
mod serialized;

pub use coarse::{Atlas, Route, RouteSearch};
pub use finder::PathFinder;
pub use path::{NoPath, Path};
pub use resumable::PathSearch;

//! Optimal paths on ground of uniform cost.

mod direct;
mod finder;
mod frontier;
mod jump;
mod scan;

pub use finder::PathFinder;

//! Optimal paths between two cells.

mod direct;
mod finder;
mod frontier;
mod jump;
mod scan;
mod weighted;
mod work;

pub use finder::PathFinder;

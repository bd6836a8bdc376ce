//! Optimal paths to a cell, or to the nearest of several.

mod direct;
mod finder;
mod frontier;
mod goal;
mod jump;
mod scan;
mod weighted;
mod work;

pub use finder::PathFinder;

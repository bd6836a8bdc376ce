//! A linear quadtree and octree: items sorted by Morton code, so that each node is a run of them.
//!
//! The two are one tree. Only `position` knows how many axes there are.

mod area;
mod morton;
mod nearest;
mod position;
mod radix_sort;
#[cfg(test)]
mod tests;
mod tree;
mod walk;
mod within;

pub use nearest::Neighbour;
pub use position::{Position, Voxel};
pub use tree::{Octree, Quadtree, SpatialTree};

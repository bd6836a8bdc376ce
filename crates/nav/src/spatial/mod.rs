//! A linear quadtree: items sorted by Morton code, so that each node is a run of them.

mod area;
mod morton;
mod nearest;
mod quadtree;
mod radix_sort;
#[cfg(test)]
mod tests;
mod walk;
mod within;

pub use nearest::Neighbour;
pub use quadtree::Quadtree;

//! A grid with its regions, and random cells drawn from them.

mod nav_map;
mod regions;
mod row_counts;
mod sampling;

pub use nav_map::NavMap;
pub use regions::{Edit, RegionId, Regions};

//! A grid with its regions, doors and links, and random cells drawn from it.

mod building;
mod copying;
mod guards;
mod history;
mod nav_map;
mod reach;
mod regions;
mod row_counts;
mod sampling;
mod stops;
mod successor_tiles;
mod views;

pub use nav_map::NavMap;
pub use regions::{Edit, RegionId, Regions};
pub(crate) use successor_tiles::{TILE_AREA, TILE_SIDE, Tile, Tiling};

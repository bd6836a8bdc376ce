//! From layers to cells: walls, costs and markers.

pub(crate) mod bounds;
mod data;
pub(crate) mod ground;
pub(crate) mod markers;
pub(crate) mod missing_walls;
mod placed_tile;
mod rasterizer;

pub(crate) use rasterizer::Rasterizer;

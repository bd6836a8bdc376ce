//! From layers to cells: walls, costs, markers and the building.

pub(crate) mod bounds;
pub(crate) mod building;
mod data;
pub(crate) mod ground;
pub(crate) mod markers;
pub(crate) mod missing_walls;
mod placed_tile;
mod rasterizer;

pub(crate) use rasterizer::Rasterizer;

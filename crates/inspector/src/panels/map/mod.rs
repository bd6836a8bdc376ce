//! The map of a crowd. `panel` takes the input, and the modules under it draw.

mod building;
mod camera;
mod canvas;
mod colours;
mod figures;
mod panel;
mod raster;
mod sprites;
mod texture;
mod tools;

pub(super) use self::panel::Map;

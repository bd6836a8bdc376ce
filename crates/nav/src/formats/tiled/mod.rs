//! Maps saved by the Tiled editor. From the bottom up: `plane`, `syntax`, `model` and `raster`.
//!
//! Only arithmetic that IEEE 754 defines exactly is used, and sines come from `libm`, so a map
//! gives the same cells on every platform.

mod model;
mod plane;
mod raster;
mod syntax;

use std::path::Path;

use self::model::{Assets, Projection, layers, project};
use self::raster::{Rasterizer, bounds, building, ground, markers, missing_walls};
use crate::formats::input::Result;
use crate::formats::input::files::Load;
use crate::formats::level::Level;
use crate::formats::options::MapOptions;

pub(crate) fn parse(text: &str, file: &Path, options: &MapOptions, load: Load) -> Result<Level> {
    let map = syntax::parse(text, file, "map")?;
    let projection = Projection::of_map(&map)?;
    let classes = project::classes(file, options, load)?;
    let mut assets = Assets::new(&classes, load);
    let tilesets = assets.tilesets(&map)?;
    let layers = layers::read(&map, &options.collision_layers, &tilesets, &mut assets)?;
    let bounds = bounds::measure(&map, &layers, projection)?;
    let rasterizer = Rasterizer { file, layers, projection, bounds, tilesets };

    let (grid, walls) = ground::read(&rasterizer)?;
    if options.collision_layers.is_empty() {
        missing_walls::check(&rasterizer, &grid, &walls)?;
    }
    let markers = markers::collect(&rasterizer, &grid)?;
    let building = building::collect(&rasterizer, &grid)?;
    Ok(Level { markers, building, origin: bounds.origin, ..grid.into() })
}

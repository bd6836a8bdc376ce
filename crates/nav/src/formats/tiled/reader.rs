//! From the text of a map to a level.

use std::path::Path;

use super::model::{Assets, Projection, layers, project};
use super::raster::{Rasterizer, bounds, ground, markers, missing_walls};
use super::syntax::document;
use crate::formats::input::{ReadError, files};
use crate::formats::level::Level;
use crate::formats::options::MapOptions;

pub(crate) fn parse(
    text: &str,
    file: &Path,
    options: &MapOptions,
    load: files::Load,
) -> Result<Level, ReadError> {
    let map = document::parse(text, file, "map")?;
    let projection = Projection::of_map(&map)?;
    let classes = project::classes(file, options, load)?;
    let mut assets = Assets::new(&classes, load);
    let tilesets = assets.tilesets(&map)?;
    let layers = layers::read(&map, &options.collision_layers, &tilesets, &mut assets)?;
    let rasterizer =
        Rasterizer { projection, bounds: bounds::measure(&map, &layers, projection)?, tilesets };

    let (grid, walls) = ground::read(&layers, &rasterizer)?;
    if options.collision_layers.is_empty() {
        missing_walls::check(&layers, &rasterizer, (&grid, &walls), file)?;
    }
    let markers = markers::collect(&layers, &rasterizer, &grid, file)?;
    Ok(Level { markers, origin: rasterizer.bounds.origin, ..grid.into() })
}

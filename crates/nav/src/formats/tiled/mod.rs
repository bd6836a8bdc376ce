//! Maps saved by the Tiled editor.
//!
//! 1. `xml` or `json` turns each file into a tree of elements that know their lines.
//! 2. `tileset`, `object` and `layers` read what matters here from those trees.
//! 3. `placed_tile`, `shape` and `outline` find the cells that each thing covers.
//! 4. `ground` and `markers` make a level of them, and `missing_walls` checks that it is whole.
//!
//! Only arithmetic that IEEE 754 defines exactly is used, and sines come from `libm`, so a map
//! gives the same cells on every platform.

mod assets;
mod bounds;
mod cell_set;
mod data;
mod document;
mod element;
mod ground;
mod json;
mod layers;
mod markers;
mod missing_walls;
mod names;
mod object;
mod outline;
mod painter;
mod placed_tile;
mod project;
mod projection;
mod properties;
mod shape;
mod tileset;
mod transform;
mod xml;

use std::path::Path;

use self::assets::Assets;
use self::ground::Ground;
use self::painter::Painter;
pub(super) use self::project::find_project;
use self::projection::Projection;
use crate::formats::error::ReadError;
use crate::formats::files::Load;
use crate::formats::level::Level;
use crate::formats::options::MapOptions;

pub(super) fn parse(
    text: &str,
    file: &Path,
    options: &MapOptions,
    load: Load,
) -> Result<Level, ReadError> {
    let map = document::parse(text, file, "map")?;
    let projection = Projection::of_map(&map)?;
    let classes = options.project.as_ref().map(|project| project::read(project, load));
    let classes = classes.transpose()?.unwrap_or_default();
    let mut assets = Assets::new(&classes, load);
    let tilesets = assets.tilesets(&map)?;
    let layers = layers::read(&map, &options.collision_layers, &tilesets, &mut assets)?;
    let painter =
        Painter { projection, bounds: bounds::measure(&map, &layers, projection)?, tilesets };

    let ground = Ground::paint(&layers, &painter)?;
    if options.collision_layers.is_empty() {
        missing_walls::check(&layers, &painter, &ground.walls, file)?;
    }
    let grid = ground.into_grid();
    let markers = markers::collect(&layers, &painter, &grid, file)?;
    Ok(Level { markers, origin: painter.bounds.origin, ..grid.into() })
}

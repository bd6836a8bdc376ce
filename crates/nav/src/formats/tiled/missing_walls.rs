//! Refuses a map whose walls were not found, so that it never comes out open with no word.

use std::collections::BTreeSet;
use std::path::Path;

use super::cell_set::CellSet;
use super::layers::{self, Content, Layer};
use super::painter::{Paint, Painter};
use crate::formats::error::{ReadCause, ReadError, excerpt};
use crate::formats::tiled_fault::TiledFault;

pub(super) fn check(
    layers: &[Layer],
    painter: &Painter,
    walls: &CellSet,
    file: &Path,
) -> Result<(), ReadError> {
    let mut unused = BTreeSet::new();
    for layer in layers.iter().filter(|layer| layer.collides.is_none()) {
        if let Some(name) = layer.wall_like_name
            && is_unused(layer, painter, walls)?
        {
            unused.insert(excerpt(name));
        }
    }
    // An empty collision layer says that the map is meant to be open.
    let is_collision_layer = |layer: &Layer| {
        layer.collides == Some(true)
            && matches!(layer.content, Content::Tiles | Content::Objects(_))
    };
    let described = || layers.iter().map(|layer| layers::describe(layer.element)).collect();
    let fault = if !unused.is_empty() {
        TiledFault::UnusedWalls { names: unused.into_iter().collect(), layers: described() }
    } else if walls.len() > 0 || layers.iter().any(is_collision_layer) {
        return Ok(());
    } else {
        TiledFault::NoWalls { layers: described(), has_unused_tiles: painter.tilesets.have_walls() }
    };
    Err(ReadCause::Tiled(fault).in_file(file))
}

/// A layer of walls is often only their picture, with a collision layer or shapes along their foot.
/// So it counts as used if a quarter of its cells are blocked.
fn is_unused(layer: &Layer, painter: &Painter, walls: &CellSet) -> Result<bool, ReadError> {
    let mut cells = CellSet::new(painter.bounds.size);
    painter.paint(layer, Some(true), |paint, span| {
        if matches!(paint, Paint::Wall) {
            cells.insert(&span);
        }
    })?;
    Ok(4 * cells.count_shared(walls) < cells.len())
}

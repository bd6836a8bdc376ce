//! Refuses a map whose walls were not found, so that it never comes out open with no word.

use std::collections::BTreeSet;

use fixedbitset::FixedBitSet;

use super::rasterizer::{Cover, Rasterizer};
use crate::formats::input::{ReadCause, Result, TiledFault, excerpt};
use crate::formats::tiled::model::{Content, Layer, layers};
use crate::grid::Grid;

pub(crate) fn check(rasterizer: &Rasterizer, grid: &Grid, walls: &FixedBitSet) -> Result<()> {
    let Rasterizer { file, layers, tilesets, .. } = rasterizer;
    let mut unused = BTreeSet::new();
    for layer in layers.iter().filter(|layer| layer.collides.is_none()) {
        let Some(name) = layer.wall_like_name else { continue };
        let mut cells = FixedBitSet::with_capacity(walls.len());
        rasterizer.for_each_span(layer, Some(true), |cover, span| {
            if matches!(cover, Cover::Wall) {
                span.insert_into(&mut cells, grid);
            }
        })?;
        // A layer of walls is often only their image, with a collision layer or shapes along their
        // foot. So it counts as used if a quarter of its cells are blocked.
        if 4 * cells.intersection_count(walls) < cells.count_ones(..) {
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
    } else if !walls.is_clear() || layers.iter().any(is_collision_layer) {
        return Ok(());
    } else {
        TiledFault::NoWalls { layers: described(), has_unused_tiles: tilesets.have_walls() }
    };
    Err(ReadCause::Tiled(fault).in_file(file))
}

//! From tile layers to walls and terrain costs.

use std::collections::BTreeMap;
use std::num::NonZeroU8;

use super::bounds::{self, Bounds};
use super::element::Element;
use super::layers::Layers;
use super::outline::Outline;
use crate::formats::error::excerpt;
use crate::formats::{Level, ReadCause, ReadError, TiledFault};
use crate::{Cell, Grid, OffMap};

/// A level with no markers yet.
pub(super) fn build(
    root: &Element,
    map: &tiled::Map,
    outline: &Outline,
    layers: &Layers,
    collision_layer: Option<&str>,
) -> Result<Level, ReadError> {
    let (bounds, blocks) = bounds::lay_out(root, layers)?;
    let mut tiles = Tiles { map, outline, known: BTreeMap::new() };
    let walls = layers.walls(collision_layer);
    if !walls.contains(&true) && (collision_layer.is_some() || !tiles.may_collide()) {
        let layers = layers.descriptions();
        let fault = match collision_layer {
            Some(name) => TiledFault::NoSuchLayer { name: excerpt(name), layers },
            None => TiledFault::NoWalls { layers },
        };
        return Err(ReadCause::Tiled(fault).in_file(&root.file));
    }

    let Bounds { origin, size: (width, height) } = bounds;
    let grid = Grid::from_fn(width.into(), height.into(), |_| true);
    let mut grid = grid.expect("the size has been checked");
    // From the bottom up, so that the topmost cost is the one that stays.
    for (blocks, is_wall) in blocks.iter().zip(walls) {
        for block in blocks {
            block.for_each_tile(|position, gid| {
                // An offset can push tiles over the edge of a finite map.
                if let Some(cell) = bounds.cell(position) {
                    let Effect { collides, cost } = tiles.effect(gid)?;
                    let effect = Effect { collides: collides || is_wall, cost };
                    effect.apply(&mut grid, cell).expect("the cell is within the bounds");
                }
                Ok(())
            })?;
        }
    }
    Ok(Level { origin, ..grid.into() })
}

/// What a tile does to the cell beneath it.
#[derive(Clone, Copy, Default)]
struct Effect {
    collides: bool,
    cost: Option<NonZeroU8>,
}

impl Effect {
    fn apply(self, grid: &mut Grid, cell: Cell) -> Result<(), OffMap> {
        if self.collides {
            grid.set_open(cell, false)?;
        }
        if let Some(cost) = self.cost {
            grid.set_cost(cell, cost)?;
        }
        Ok(())
    }
}

struct Tiles<'a> {
    map: &'a tiled::Map,
    outline: &'a Outline<'a>,
    /// The tiles met so far that their tileset says anything about.
    known: BTreeMap<u32, Effect>,
}

impl Tiles<'_> {
    /// A faulty value counts, so that it is reported where it is used.
    fn may_collide(&self) -> bool {
        let mut tiles = self.map.tilesets().iter().flat_map(|tileset| tileset.tiles());
        tiles.any(|(_, tile)| self.outline.properties.collides(&tile.properties).unwrap_or(true))
    }

    fn effect(&mut self, gid: u32) -> Result<Effect, ReadError> {
        if let Some(&effect) = self.known.get(&gid) {
            return Ok(effect);
        }
        let tilesets = self.outline.first_gids.iter().zip(self.map.tilesets());
        let owner = tilesets.filter(|&(&first, _)| first <= gid).max_by_key(|&(first, _)| first);
        let Some(tile) = owner.and_then(|(first, tileset)| tileset.get_tile(gid - first)) else {
            return Ok(Effect::default());
        };
        let properties = &self.outline.properties;
        let effect = Effect {
            collides: properties.collides(&tile.properties)?,
            cost: properties.cost(&tile.properties)?,
        };
        self.known.insert(gid, effect);
        Ok(effect)
    }
}

//! What each layer does to the cells of the map.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::num::NonZeroU8;

use super::bounds::Bounds;
use super::layers::{Content, Layer};
use super::object::Object;
use super::outline::{Outline, Span};
use super::placed_tile::PlacedTile;
use super::projection::Projection;
use super::tileset::Tilesets;
use super::transform::Transform;
use crate::formats::error::ReadError;

pub(super) struct Painter {
    pub projection: Projection,
    pub bounds: Bounds,
    pub tilesets: Tilesets,
}

#[derive(Clone, Copy)]
pub(super) enum Paint {
    /// A tile of a tile layer lies here, and may have a cost.
    Floor(Option<NonZeroU8>),
    Wall,
}

impl Painter {
    /// Visits the cells of `layer` as if it said `collides`. Some may be off the map.
    pub fn paint(
        &self,
        layer: &Layer,
        collides: Option<bool>,
        mut visit: impl FnMut(Paint, Span),
    ) -> Result<(), ReadError> {
        match &layer.content {
            Content::Tiles => self.paint_tiles(layer, collides, visit)?,
            Content::Objects(objects) => {
                let window = self.bounds.window();
                for object in objects {
                    if object.collides(collides)? {
                        let visit = |span| visit(Paint::Wall, span);
                        match self.tile_of(object, layer) {
                            Some(tile) => tile.for_each_wall(&window, visit),
                            None => self.outline(object, layer).for_each_span(&window, visit),
                        }
                    }
                }
            }
            Content::Image | Content::Group => {}
        }
        Ok(())
    }

    /// The ground that `object` stands on, in cells.
    pub fn outline(&self, object: &Object, layer: &Layer) -> Outline {
        match self.tile_of(object, layer) {
            Some(tile) => tile.base,
            None => object.shape.outline(self.projection).transformed(self.objects_to_cells(layer)),
        }
    }

    fn tile_of<'a>(&self, object: &'a Object, layer: &Layer) -> Option<PlacedTile<'a>> {
        let (tile, gid) = object.tile.as_ref()?;
        let to_cells = self.objects_to_cells(layer);
        Some(PlacedTile::as_object((tile, *gid), &object.shape, self.projection, to_cells))
    }

    fn objects_to_cells(&self, layer: &Layer) -> Transform {
        self.screen_to_cells(layer, self.bounds.origin)
    }

    /// To cells that are counted from `origin`.
    fn screen_to_cells(&self, layer: &Layer, origin: (i32, i32)) -> Transform {
        Transform::shift(layer.offset)
            .then(self.projection.screen_to_cells())
            .then_shift([-f64::from(origin.0), -f64::from(origin.1)])
    }

    fn paint_tiles(
        &self,
        layer: &Layer,
        collides: Option<bool>,
        mut visit: impl FnMut(Paint, Span),
    ) -> Result<(), ReadError> {
        let (blocks, shift) = self.bounds.blocks(layer, self.projection)?;
        let to_cells = self.screen_to_cells(layer, shift);
        // Geometry is worked out once for each kind of tile, and then only moved.
        let mut stamps = BTreeMap::new();
        for block in blocks {
            block.for_each_tile(|(x, y), gid| {
                let stamp = match stamps.entry(self.tilesets.find(gid).1) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(self.stamp(gid, collides, to_cells)?),
                };
                let x = (x - i64::from(self.bounds.origin.0)) as i32;
                let y = (y - i64::from(self.bounds.origin.1)) as i32;
                for (paint, span) in stamp {
                    visit(*paint, Span { y: y + span.y, x: x + span.x.start..x + span.x.end });
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// What a tile does to the cells around its own, as far as the map can reach.
    fn stamp(
        &self,
        gid: u32,
        collides: Option<bool>,
        to_cells: Transform,
    ) -> Result<Vec<(Paint, Span)>, ReadError> {
        let (tile, _) = self.tilesets.find(gid);
        let placed = PlacedTile::on_layer(tile, gid, self.projection, to_cells);
        let window = self.bounds.window().map(|range| -range.end..range.end);
        let (mut stamp, floor) = (Vec::new(), Paint::Floor(tile.properties.cost()?));
        placed.base.for_each_span(&window, |span| stamp.push((floor, span)));
        if tile.collides(collides)? {
            placed.for_each_wall(&window, |span| stamp.push((Paint::Wall, span)));
        }
        Ok(stamp)
    }
}

//! What each layer does to the cells of the map.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::num::NonZeroU8;
use std::path::Path;
use std::rc::Rc;

use super::bounds::{Bounds, blocks};
use super::placed_tile::PlacedTile;
use crate::formats::input::Result;
use crate::formats::tiled::model::{Content, FLIP_BITS, Layer, Object, Projection, Tilesets};
use crate::formats::tiled::plane::{Outline, Span, Transform};

pub(crate) struct Rasterizer<'a> {
    pub file: &'a Path,
    pub layers: Vec<Layer<'a>>,
    pub projection: Projection,
    pub bounds: Bounds,
    pub tilesets: Tilesets,
}

#[derive(Clone, Copy)]
pub(crate) enum Cover {
    /// A tile of a tile layer lies here, and may have a cost.
    Floor(Option<NonZeroU8>),
    Wall,
}

impl Rasterizer<'_> {
    /// Visits the cells of `layer` as if it said `collides`. Some may be off the map.
    pub fn for_each_span(
        &self,
        layer: &Layer,
        collides: Option<bool>,
        mut visit: impl FnMut(Cover, Span),
    ) -> Result<()> {
        let objects = match &layer.content {
            Content::Tiles => return self.for_each_tile_span(layer, collides, visit),
            Content::Objects(objects) => objects,
            Content::Nothing => return Ok(()),
        };
        let window = self.bounds.window();
        let to_cells = self.screen_to_cells(layer, self.bounds.origin);
        for object in objects {
            if object.collides(collides)? {
                let visit = |span| visit(Cover::Wall, span);
                match PlacedTile::as_object(object, self.projection, to_cells) {
                    Some(tile) => tile.for_each_wall(&window, visit),
                    None => self.outline(object, layer).for_each_span(&window, visit),
                }
            }
        }
        Ok(())
    }

    /// The ground that `object` stands on, in cells.
    pub fn outline(&self, object: &Object, layer: &Layer) -> Outline {
        let to_cells = self.screen_to_cells(layer, self.bounds.origin);
        let of_shape = || object.shape.outline(self.projection).transformed(to_cells);
        PlacedTile::as_object(object, self.projection, to_cells)
            .map_or_else(of_shape, |tile| tile.base)
    }

    /// To cells that are counted from `origin`.
    fn screen_to_cells(&self, layer: &Layer, origin: (i32, i32)) -> Transform {
        Transform::shift(layer.offset)
            .then(self.projection.screen_to_cells())
            .then_shift([-f64::from(origin.0), -f64::from(origin.1)])
    }

    fn for_each_tile_span(
        &self,
        layer: &Layer,
        collides: Option<bool>,
        mut visit: impl FnMut(Cover, Span),
    ) -> Result<()> {
        let finite_size = (!self.bounds.is_infinite).then_some(self.bounds.size);
        let (blocks, shift) = blocks(layer, finite_size, self.projection)?;
        let to_cells = self.screen_to_cells(layer, shift);
        // Geometry is worked out once for each tile and flip, and then only moved. The map is only
        // looked up, so the addresses in its keys affect nothing.
        let mut footprints = BTreeMap::new();
        for block in blocks {
            block.for_each_tile(|(x, y), gid| {
                let key = (Rc::as_ptr(self.tilesets.find(gid)), gid & FLIP_BITS);
                let footprint = match footprints.entry(key) {
                    Entry::Occupied(entry) => entry.into_mut(),
                    Entry::Vacant(entry) => entry.insert(self.footprint(gid, collides, to_cells)?),
                };
                let x = (x - i64::from(self.bounds.origin.0)) as i32;
                let y = (y - i64::from(self.bounds.origin.1)) as i32;
                for (cover, span) in footprint {
                    visit(*cover, Span { y: y + span.y, x: x + span.x.start..x + span.x.end });
                }
                Ok(())
            })?;
        }
        Ok(())
    }

    /// What a tile does to the cells around its own, as far as the map can reach.
    fn footprint(
        &self,
        gid: u32,
        collides: Option<bool>,
        to_cells: Transform,
    ) -> Result<Vec<(Cover, Span)>> {
        let tile = self.tilesets.find(gid);
        let placed = PlacedTile::on_layer(tile, gid, self.projection, to_cells);
        let window = self.bounds.window().map(|range| -range.end..range.end);
        let (mut footprint, floor) = (Vec::new(), Cover::Floor(tile.properties.cost()?));
        placed.base.for_each_span(&window, |span| footprint.push((floor, span)));
        if tile.collides(collides)? {
            placed.for_each_wall(&window, |span| footprint.push((Cover::Wall, span)));
        }
        Ok(footprint)
    }
}

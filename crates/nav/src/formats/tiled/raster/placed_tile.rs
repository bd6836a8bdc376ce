//! Where a tile lies once it is scaled, flipped and moved as Tiled draws it.

use crate::formats::tiled::model::{Object, Projection, Tile};
use crate::formats::tiled::plane::{Outline, Point, Span, Transform, Window, snap};

const FLIPPED_HORIZONTALLY: u32 = 1 << 31;
const FLIPPED_VERTICALLY: u32 = 1 << 30;
const FLIPPED_DIAGONALLY: u32 = 1 << 29;

/// In cells. A thin shape that leaves its tile by less than this was meant to end with it.
const OVERHANG: f64 = 1.0 / 8.0;

pub(crate) struct PlacedTile<'a> {
    tile: &'a Tile,
    /// The ground that it stands on, in cells.
    pub base: Outline,
    /// The size of its image, and the way from there to cells.
    size: Point,
    image_to_cells: Transform,
}

impl<'a> PlacedTile<'a> {
    /// In cell (0, 0) of a tile layer.
    pub fn on_layer(tile: &'a Tile, gid: u32, map: Projection, screen_to_cells: Transform) -> Self {
        let size = tile.size.unwrap_or(map.cell);
        let frame = if tile.style.fits_cell { map.cell } else { size };
        let frame_to_cells = Transform::shift(map.tile_anchor()).then(screen_to_cells);
        let draw = |gid| fit(tile, gid, size, frame).then(frame_to_cells);
        let cell_under = |point: Point| {
            let corner = point.map(|coordinate| snap(coordinate).floor());
            Outline::rectangle([1.0, 1.0]).transformed(Transform::shift(corner))
        };
        let base = if map.is_isometric {
            // The image rises above the cell, and the tileset's offset only lines it up.
            cell_under(frame_to_cells.apply([map.cell[0] / 2.0, -map.cell[1] / 2.0]))
        } else if frame[0] <= map.cell[0] && frame[1] <= map.cell[1] {
            cell_under(draw(0).apply(size.map(|side| side / 2.0)))
        } else {
            Outline::rectangle(size).transformed(draw(gid))
        };
        Self { tile, base, size, image_to_cells: draw(gid) }
    }

    /// `None` if the object has no tile.
    pub fn as_object(object: &'a Object, map: Projection, to_cells: Transform) -> Option<Self> {
        let Object { tile: Some((ref tile, gid)), ref shape, .. } = *object else { return None };
        let size = tile.size.unwrap_or(map.cell);
        let frame = [0, 1].map(|axis| match shape.size[axis] {
            0.0 => size[axis],
            stated => stated,
        });
        let [x, y] =
            tile.style.alignment.unwrap_or([if map.is_isometric { 0.5 } else { 0.0 }, 1.0]);
        let frame_to_cells = Transform::shift([-x * frame[0], (1.0 - y) * frame[1]])
            .then(shape.placement(map))
            .then(to_cells);
        let image_to_cells = fit(tile, gid, size, frame).then(frame_to_cells);
        let base = if map.is_isometric {
            // A cell's diamond at the foot of the image, stretched as the image is.
            let [x, y] = [0, 1].map(|axis| map.cell[axis] * frame[axis] / size[axis] / 2.0);
            let points = vec![[0.0, 0.0], [-x, -y], [0.0, -2.0 * y], [x, -y]];
            let foot = Transform::shift([frame[0] / 2.0, 0.0]).then(frame_to_cells);
            Outline { points, is_closed: true }.transformed(foot)
        } else {
            Outline::rectangle(size).transformed(image_to_cells)
        };
        Some(Self { tile, base, size, image_to_cells })
    }

    /// Visits the cells that it blocks if it collides: those of its shapes, or else of its base.
    pub fn for_each_wall(&self, window: &Window, mut visit: impl FnMut(Span)) {
        if self.tile.collision_shapes.is_empty() {
            return self.base.for_each_span(window, visit);
        }
        let grid = self.tile.style.isometric_grid;
        // An isometric grid has one cell, in the bottom left of the image.
        let origin = grid.map_or([0.0, 0.0], |it| [it.cell[0] / 2.0, self.size[1] - it.cell[1]]);
        let to_cells = Transform::shift(origin).then(self.image_to_cells);
        for shape in &self.tile.collision_shapes {
            let outline = shape.outline(grid.unwrap_or(Projection::ORTHOGONAL));
            let outline = outline.transformed(to_cells);
            if !(outline.is_closed && outline.for_each_covered(window, &mut visit)) {
                self.pulled_inside(outline).for_each_crossed(window, &mut visit);
            }
        }
    }

    /// So that a fence along the edge of a tile takes the tile's own cell, and no neighbour.
    fn pulled_inside(&self, mut outline: Outline) -> Outline {
        let margin = 1.0 / 1024.0;
        for axis in 0..2 {
            let (low, high) = self.base.extent(axis);
            for point in &mut outline.points {
                if (low - OVERHANG..=high + OVERHANG).contains(&point[axis]) {
                    point[axis] = point[axis].max(low + margin).min(high - margin);
                }
            }
        }
        outline
    }
}

/// From an image of `size` to a `frame` whose bottom left is the origin.
fn fit(tile: &Tile, gid: u32, size: Point, frame: Point) -> Transform {
    let mut scale = [frame[0] / size[0], frame[1] / size[1]];
    if tile.style.keeps_aspect {
        scale = [scale[0].min(scale[1]); 2];
    }
    let mut centred = Transform::shift(size.map(|side| -side / 2.0)).then(Transform::scale(scale));
    let [mut width, mut height] = frame;
    if gid & FLIPPED_DIAGONALLY != 0 {
        centred = centred.then(Transform::linear([0.0, 1.0], [1.0, 0.0]));
        (width, height) = (height, width);
    }
    let mirror = [FLIPPED_HORIZONTALLY, FLIPPED_VERTICALLY];
    let [x, y] = tile.style.offset;
    centred
        .then(Transform::scale(mirror.map(|bit| if gid & bit == 0 { 1.0 } else { -1.0 })))
        .then_shift([width / 2.0 + x * scale[0], -height / 2.0 + y * scale[1]])
}

//! Where the cells of a map lie in the picture.

use throng_nav::{Cell, Grid};

use super::canvas::Square;

/// The most pixels along a side of the map.
const LONGEST_SIDE: u32 = 2048;
const LARGEST_TILE: u32 = 24;
/// Leaves room for the legend beneath a narrow map.
const NARROWEST_PAGE: u32 = 640;
pub(super) const MARGIN: u32 = 16;

/// A tile is a square of pixels that stands for one cell, or for several of a very large map.
pub(super) struct Layout {
    pub(super) cells_per_tile: u16,
    pub(super) tile_pixels: u32,
    pub(super) columns: u16,
    pub(super) rows: u16,
}

/// A column and a row of tiles.
pub(super) type Tile = (u16, u16);

impl Layout {
    pub(super) fn of(grid: &Grid) -> Self {
        let side = grid.width().max(grid.height());
        let cells_per_tile = side.div_ceil(LONGEST_SIDE as u16);
        Self {
            cells_per_tile,
            tile_pixels: (LONGEST_SIDE / u32::from(side)).clamp(1, LARGEST_TILE),
            columns: grid.width().div_ceil(cells_per_tile),
            rows: grid.height().div_ceil(cells_per_tile),
        }
    }

    pub(super) fn tile_of(&self, cell: Cell) -> Tile {
        (cell.x / self.cells_per_tile, cell.y / self.cells_per_tile)
    }

    pub(super) fn square(&self, (column, row): Tile) -> Square {
        let start = |tile| MARGIN + u32::from(tile) * self.tile_pixels;
        Square { left: start(column), top: start(row), side: self.tile_pixels }
    }

    pub(super) fn page_width(&self) -> u32 {
        (self.square((self.columns, 0)).left + MARGIN).max(NARROWEST_PAGE)
    }

    /// Where the margin beneath the map ends.
    pub(super) fn bottom(&self) -> u32 {
        self.square((0, self.rows)).top + MARGIN
    }
}

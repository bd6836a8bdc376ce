//! A node and a step for each cell, in square tiles that exist only where they are written.

use super::node::Flag;
use super::tile::{AREA, Nodes, SIDE, Tile, TileRow};
use crate::geometry::Cell;

#[derive(Clone)]
pub(crate) struct Tiles {
    pub width: u16,
    pub height: u16,
    /// It ends at the last that has a tile.
    pub rows: Vec<TileRow>,
    /// As on a 64-bit platform.
    pub bytes: usize,
}

impl Tiles {
    pub fn new(width: u16, height: u16) -> Self {
        Self { width, height, rows: Vec::new(), bytes: 0 }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    pub fn has_tile_for(&self, cell: Cell) -> bool {
        self.tile(cell).is_some()
    }

    /// Drops the distance, the step and any request of a cell that has closed.
    pub fn forget(&mut self, cell: Cell) {
        if self.has_tile_for(cell) {
            let mut node = self.node(cell);
            node.set_unreached();
            node.remove(Flag::Requested);
            self.set(cell, node, None);
        }
    }

    /// Each tile and its top left cell, in reading order.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &Tile)> {
        let rows = self.rows.iter().zip(0..);
        rows.flat_map(|(row, y)| row.iter().map(move |(x, tile)| (Cell::new(x, y * SIDE), tile)))
    }

    /// The cells of all tiles. Some may be off the map.
    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.iter().flat_map(|(Cell { x, y }, _)| {
            (0..AREA as u16).map(move |offset| Cell::new(x + offset % SIDE, y + offset / SIDE))
        })
    }

    #[cold]
    fn add_rows(&mut self, count: usize) {
        self.bytes += (count - self.rows.len()) * 24;
        self.rows.resize_with(count, TileRow::default);
    }
}

impl Nodes for Tiles {
    #[inline]
    fn tile(&self, cell: Cell) -> Option<&Tile> {
        self.rows.get(usize::from(cell.y / SIDE))?.tile(cell.x)
    }

    #[inline(always)]
    fn own_tile(&mut self, cell: Cell) -> &Tile {
        let y = usize::from(cell.y / SIDE);
        if y >= self.rows.len() {
            self.add_rows(y + 1);
        }
        self.rows[y].own_tile(cell.x, &mut self.bytes)
    }
}

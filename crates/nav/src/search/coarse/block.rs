//! A square of the map.

use crate::geometry::{Cell, Direction};
use crate::grid::Grid;

/// A row of a block is one word of the grid.
pub(super) const SIDE: u16 = 64;

/// Named by its top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Block(pub Cell);

impl Block {
    pub fn of(cell: Cell) -> Self {
        Self(Cell::new(cell.x - cell.x % SIDE, cell.y - cell.y % SIDE))
    }

    /// It may lie outside the map.
    pub fn neighbour(self, direction: Direction) -> Self {
        Self(self.0.advance(direction, SIDE))
    }

    /// A bit for each open cell.
    pub fn rows(self, grid: &Grid) -> [u64; SIDE as usize] {
        std::array::from_fn(|dy| {
            let first = self.0.advance(Direction::South, dy as u16);
            let word = || grid.rows.word(first.y.into(), (first.x / SIDE).into());
            grid.contains(first).then(word).unwrap_or(0)
        })
    }
}

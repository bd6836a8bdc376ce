//! Consecutive cells within one word of a row: the unit in which regions are labelled.

use crate::geometry::{Cell, Rectangle};
use crate::grid::Grid;

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub y: u16,
    /// Which word of the row.
    pub index: u16,
    pub bits: u64,
}

impl Run {
    pub fn single(cell: Cell) -> Self {
        Self { y: cell.y, index: cell.x / 64, bits: 1 << (cell.x % 64) }
    }

    /// All open cells of the word that holds the run.
    pub fn word(self, grid: &Grid) -> u64 {
        grid.rows.word(self.y.into(), self.index.into())
    }

    pub fn bounds(self) -> Rectangle {
        let cell = |bit: u32| Cell::new(self.index * 64 + bit as u16, self.y);
        Rectangle { min: cell(self.bits.trailing_zeros()), max: cell(self.bits.ilog2()) }
    }

    /// The steps from `cell` to the run on open ground.
    pub fn steps_from(self, cell: Cell) -> u16 {
        let Rectangle { min, max } = self.bounds();
        cell.x.abs_diff(cell.x.clamp(min.x, max.x)).max(cell.y.abs_diff(self.y))
    }
}

//! The points, which move at random, and the record of what is found around each.

use throng_nav::{Cell, Direction};

use crate::random::scramble;

pub(super) const RADIUS: u16 = 5;
/// 100,000 points then fill a square of 1,000 cells, and each finds about nine, itself included.
const CELLS_PER_POINT: usize = 10;

/// The points, and what the latest step found around each.
pub(super) struct Points {
    pub(super) side: u16,
    steps: u64,
    pub(super) cells: Vec<Cell>,
    pub(super) found: Vec<u64>,
}

impl Points {
    pub(super) fn scattered(count: usize) -> Self {
        let side = (count * CELLS_PER_POINT).isqrt() as u16;
        let draw = |key: usize| (scramble(key as u64 + 1) % u64::from(side)) as u16;
        let cells = (0..count).map(|point| Cell::new(draw(2 * point), draw(2 * point + 1)));
        Self { side, steps: 0, cells: cells.collect(), found: Vec::new() }
    }

    /// Each goes to a random cell next to it, unless that is outside the square.
    pub(super) fn shift(&mut self) {
        self.steps += 1;
        for (cell, point) in self.cells.iter_mut().zip(0..) {
            let next = cell.step(Direction::ALL[scramble(self.steps << 32 | point) as usize % 8]);
            if next.x < self.side && next.y < self.side {
                *cell = next;
            }
        }
    }

    pub(super) fn numbered(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.cells.iter().copied().zip(0..)
    }

    /// `around` adds up the [`weight`]s of the points within `RADIUS` of a cell.
    #[inline]
    pub(super) fn survey(&mut self, around: impl Fn(Cell) -> u64) {
        self.found.clear();
        self.found.extend(self.cells.iter().copied().map(around));
    }
}

/// A sum of these holds both how many points there are and the sum of their numbers.
#[inline]
pub(super) fn weight(point: u32) -> u64 {
    1 << 40 | u64::from(point)
}

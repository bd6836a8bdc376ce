//! The cells at which a jump has to stop although no wall is near.
//!
//! Invariant: a bit is set exactly if its cell is open, and either a link leaves it or a legal step
//! leads from it to a cell of another cost. So between two stops all ground costs the same.

use super::successor_tiles::SuccessorTiles;
use crate::building::Hops;
use crate::geometry::{Cell, Direction, Rectangle};
use crate::grid::{BitLines, Grid};

/// Laid out as the grid's own bits. It holds no memory until the map has a cost or a link.
#[derive(Clone, Default)]
pub(crate) struct Stops {
    pub rows: BitLines,
    pub columns: BitLines,
    pub count: u32,
    /// Covers them all, and perhaps some that were.
    bounds: Option<Rectangle>,
    pub successors: SuccessorTiles,
}

impl Stops {
    /// For a map without links.
    pub fn new(grid: &Grid) -> Self {
        let mut stops = Self::default();
        if !stops.prepare(grid, &Hops::default()) {
            return stops;
        }
        // Each pair of neighbours is compared once.
        for y in 0..grid.height() {
            for cell in (0..grid.width()).map(|x| Cell::new(x, y)) {
                for &direction in &Direction::ALL[..4] {
                    if changes_cost(grid, cell, direction) {
                        stops.set(grid, cell, true);
                        stops.set(grid, cell.step(direction), true);
                    }
                }
            }
        }
        stops
    }

    /// Follows a change to `cell`, to its cost, or to the links that leave it.
    pub fn repair(&mut self, grid: &Grid, hops: &Hops, cell: Cell) {
        if !self.prepare(grid, hops) {
            return;
        }
        let block = Direction::ALL.map(|direction| cell.step(direction)).into_iter().chain([cell]);
        for cell in block.filter(|&cell| grid.contains(cell)) {
            let is_stop = Direction::ALL.iter().any(|&side| changes_cost(grid, cell, side))
                || grid.is_open(cell) && !hops.leaving(cell).is_empty();
            self.set(grid, cell, is_stop);
            self.successors.renew(grid, hops, cell);
        }
    }

    /// For a cell of a map that has a cost or a link.
    #[inline(always)]
    pub fn contains(&self, grid: &Grid, cell: Cell) -> bool {
        self.rows.bit(grid.row_position(cell))
    }

    /// False if none lies on the way of a jump from `cell`: a line, or for a diagonal a quadrant.
    #[inline(always)]
    pub fn may_lie_towards(&self, cell: Cell, direction: Direction) -> bool {
        let reaches = |sign: i16, at: u16, min: u16, max: u16| {
            (sign < 0 || at <= max) & (sign > 0 || at >= min)
        };
        let (dx, dy) = direction.offset();
        self.bounds.is_some_and(|Rectangle { min, max }| {
            reaches(dx, cell.x, min.x, max.x) & reaches(dy, cell.y, min.y, max.y)
        })
    }

    /// Makes room for the bits when they are first needed, and returns whether there are any.
    fn prepare(&mut self, grid: &Grid, hops: &Hops) -> bool {
        if self.rows.words_per_line == 0 && !(grid.is_uniform() && hops.is_empty()) {
            let (width, height) = (grid.width().into(), grid.height().into());
            (self.rows, self.columns) =
                (BitLines::new(height, width), BitLines::new(width, height));
            self.successors = SuccessorTiles::new(grid);
        }
        self.rows.words_per_line > 0
    }

    fn set(&mut self, grid: &Grid, cell: Cell, is_stop: bool) {
        if self.contains(grid, cell) != is_stop {
            self.rows.flip(grid.row_position(cell));
            self.columns.flip(grid.column_position(cell));
            self.count = if is_stop { self.count + 1 } else { self.count - 1 };
            let here = Rectangle { min: cell, max: cell };
            self.bounds = (self.count > 0).then(|| self.bounds.map_or(here, |it| it.union(here)));
        }
    }
}

#[inline]
fn changes_cost(grid: &Grid, from: Cell, step: Direction) -> bool {
    grid.cost(from) != grid.cost(from.step(step)) && grid.is_open(from) && grid.can_step(from, step)
}

//! Which steps a grid allows, and what they cost.

use super::cells::Grid;
use crate::geometry::{Cell, Direction, Directions, Leg};

impl Grid {
    /// Whether the step ends on an open cell and cuts no corner. `from` itself may be blocked.
    ///
    /// ```
    /// # use throng_nav::{Cell, Direction, Grid};
    /// let grid = Grid::from_fn(2, 2, |cell| cell != Cell::new(1, 0))?;
    /// assert!(grid.can_step(Cell::new(0, 0), Direction::South));
    /// assert!(!grid.can_step(Cell::new(0, 0), Direction::SouthEast));
    /// # Ok::<(), throng_nav::SizeError>(())
    /// ```
    #[inline(always)]
    pub fn can_step(&self, from: Cell, direction: Direction) -> bool {
        // For a straight step the cells beside it are its two ends, so the target stands in.
        let to = from.step(direction);
        let (beside, other) = if direction.is_diagonal() {
            (Cell::new(to.x, from.y), Cell::new(from.x, to.y))
        } else {
            (to, to)
        };
        self.is_open(to) && self.is_open(beside) && self.is_open(other)
    }

    /// [`Direction::cost`] times the cost of the cell entered, whether or not the step is legal.
    #[inline]
    pub fn step_cost(&self, from: Cell, direction: Direction) -> u32 {
        direction.cost() * u32::from(self.cost(from.step(direction)).get())
    }

    /// Whether [`Grid::can_step`] holds for every step of `leg`.
    #[inline]
    pub fn is_clear(&self, from: Cell, Leg { direction, steps }: Leg) -> bool {
        if steps == 0 {
            return true;
        }
        let (first, last) = (from.step(direction), from.advance(direction, steps));
        // A longer leg could wrap around and end on the grid.
        if u32::from(steps) > Self::MAX_SIDE
            || !self.contains(last)
            || !self.can_step(from, direction)
        {
            return false;
        }
        if direction.is_diagonal() {
            self.is_diagonal_clear(first, Leg { direction, steps: steps - 1 })
        } else {
            self.is_line_clear(first, last)
        }
    }

    /// The legal steps from `cell`, and so also to it. A blocked cell has none.
    #[inline]
    pub(crate) fn legal_steps(&self, cell: Cell) -> Directions {
        if !self.contains(cell) {
            return Directions(0);
        }
        let (west, stride) = (self.row_position(cell) - 1, self.rows.stride());
        let row = |position| self.rows.window_from(position) as usize & 0b111;
        Directions(STEPS_BY_BLOCK[row(west - stride) | row(west) << 3 | row(west + stride) << 6])
    }

    /// Whether two cells of one row or column of the grid, and all between them, are open.
    #[inline]
    pub(crate) fn is_line_clear(&self, from: Cell, to: Cell) -> bool {
        let first = Cell::new(from.x.min(to.x), from.y.min(to.y));
        let count = usize::from(from.x.abs_diff(to.x) + from.y.abs_diff(to.y)) + 1;
        let (lines, position) = if from.y == to.y {
            (&self.rows, self.row_position(first))
        } else {
            (&self.columns, self.column_position(first))
        };
        lines.all_set(position, count)
    }

    /// Whether a diagonal leg from an open cell is legal.
    #[inline]
    pub(crate) fn is_diagonal_clear(&self, from: Cell, Leg { direction, steps }: Leg) -> bool {
        (0..steps).all(|step| self.allows_diagonal_step(from.advance(direction, step), direction))
    }
}

/// For each 3 by 3 block of cells, lowest bit top left, the legal steps from its middle.
const STEPS_BY_BLOCK: [u8; 512] = {
    let mut table = [0; 512];
    let mut entry = 0;
    while entry < 512 * 8 {
        let (block, direction) = (entry / 8, entry % 8);
        let (dx, dy) = Direction::ALL[direction].offset();
        let needed = 1 << 4 | 1 << (4 + dx) | 1 << (4 + 3 * dy) | 1 << (4 + dx + 3 * dy);
        table[block] |= ((block & needed == needed) as u8) << direction;
        entry += 1;
    }
    table
};

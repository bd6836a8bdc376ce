//! A position on a grid.

use std::fmt;

use crate::Direction;

/// A position on a grid. (0, 0) is the top left cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cell {
    /// The column, counted eastwards.
    pub x: u16,
    /// The row, counted southwards.
    pub y: u16,
}

impl Cell {
    /// The cell in column `x` of row `y`.
    #[inline]
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// The neighbour in `direction`.
    ///
    /// Coordinates wrap, so a step off any edge of a map gives a cell that no map contains.
    ///
    /// ```
    /// # use throng_nav::{Cell, Direction};
    /// assert_eq!(Cell::new(3, 3).step(Direction::NorthEast), Cell::new(4, 2));
    /// ```
    #[inline]
    #[must_use]
    pub const fn step(self, direction: Direction) -> Self {
        self.advance(direction, 1)
    }

    #[inline]
    pub(crate) const fn advance(self, direction: Direction, steps: u16) -> Self {
        let (dx, dy) = direction.offset();
        Self {
            x: self.x.wrapping_add((dx as u16).wrapping_mul(steps)),
            y: self.y.wrapping_add((dy as u16).wrapping_mul(steps)),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

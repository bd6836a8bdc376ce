//! A position on a grid.

use std::cmp::Ordering;
use std::fmt;

use super::direction::{DIAGONAL_COST, Direction, STRAIGHT_COST};

/// A position on a grid. (0, 0) is the top left cell, and cells sort in reading order.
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

    /// The cell `steps` away in `direction`. Coordinates wrap.
    #[inline]
    #[must_use]
    pub const fn advance(self, direction: Direction, steps: u16) -> Self {
        let (dx, dy) = direction.offset();
        Self {
            x: self.x.wrapping_add((dx as u16).wrapping_mul(steps)),
            y: self.y.wrapping_add((dy as u16).wrapping_mul(steps)),
        }
    }

    /// The cost of the way to `other` on open ground of cost 1. No path is cheaper.
    #[inline]
    pub fn octile_cost(self, other: Self) -> u32 {
        let dx = u32::from(self.x.abs_diff(other.x));
        let dy = u32::from(self.y.abs_diff(other.y));
        dx.max(dy) * STRAIGHT_COST + dx.min(dy) * (DIAGONAL_COST - STRAIGHT_COST)
    }

    #[inline]
    pub(crate) const fn from_bits(bits: u32) -> Self {
        Self::new(bits as u16, (bits >> 16) as u16)
    }

    /// A number that grows in reading order.
    #[inline]
    pub(crate) fn to_bits(self) -> u32 {
        u32::from(self.y) << 16 | u32::from(self.x)
    }
}

impl Ord for Cell {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.to_bits().cmp(&other.to_bits())
    }
}

impl PartialOrd for Cell {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "({}, {})", self.x, self.y)
    }
}

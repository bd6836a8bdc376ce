//! Which cells are open, and what they cost.
//!
//! Invariant: `columns` is the transpose of `rows`, so that a scan in any straight
//! direction reads neighbouring bits.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU8;

use super::bit_lines::BitLines;
use super::terrain::Terrain;
use crate::geometry::{Cell, Direction};

/// A rectangle of open and blocked cells, at two bits a cell, and a byte more once some
/// cell costs more than 1.
///
/// Hashing feeds the hasher the same bytes on every platform.
///
/// ```
/// # use throng_nav::{Cell, Grid};
/// let rows = ["..#", "..."];
/// let grid = Grid::from_fn(3, 2, |cell| {
///     rows[usize::from(cell.y)].as_bytes()[usize::from(cell.x)] == b'.'
/// })?;
/// assert!(grid.is_open(Cell::new(2, 1)));
/// assert!(!grid.is_open(Cell::new(2, 0)));
/// # Ok::<(), throng_nav::SizeError>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Grid {
    width: u16,
    height: u16,
    pub(crate) rows: BitLines,
    pub(crate) columns: BitLines,
    pub(super) terrain: Terrain,
}

/// An edit named a cell outside the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("cell {cell} is outside the map of {width} by {height} cells")]
#[non_exhaustive]
pub struct OffMap {
    /// The cell that was named.
    pub cell: Cell,
    /// The width of the map.
    pub width: u16,
    /// The height of the map.
    pub height: u16,
}

/// A side of a grid is zero or longer than [`Grid::MAX_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the map is {width} by {height} cells, but each side must be from 1 to {}", Grid::MAX_SIDE)]
#[non_exhaustive]
pub struct SizeError {
    /// The width that was asked for.
    pub width: u32,
    /// The height that was asked for.
    pub height: u32,
}

impl Grid {
    /// The greatest width or height.
    pub const MAX_SIDE: u32 = 16_384;

    /// Builds a grid by asking `is_open` about each cell once, row by row.
    ///
    /// # Errors
    /// A side outside 1 to [`Grid::MAX_SIDE`] is refused before anything is allocated.
    pub fn from_fn(
        width: u32,
        height: u32,
        mut is_open: impl FnMut(Cell) -> bool,
    ) -> Result<Self, SizeError> {
        let (width, height) = Self::checked_size(width, height)?;
        let mut rows = BitLines::new(height.into(), width.into());
        for y in 0..height {
            for (index, first) in (0..width).step_by(64).enumerate() {
                let word = (first..width.min(first + 64))
                    .fold(0, |word, x| word | u64::from(is_open(Cell::new(x, y))) << (x - first));
                rows.set_word(y.into(), index, word);
            }
        }
        let columns = rows.transposed(width.into());
        Ok(Self { width, height, rows, columns, terrain: Terrain::default() })
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> u16 {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> u16 {
        self.height
    }

    /// Whether `cell` lies on the grid, open or not.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        cell.x < self.width && cell.y < self.height
    }

    /// Whether an agent can stand on `cell`. Everything outside the grid is blocked.
    #[inline]
    pub fn is_open(&self, cell: Cell) -> bool {
        self.contains(cell) && self.rows.bit(self.row_position(cell))
    }

    /// Opens or blocks `cell`, and returns whether that changed it. The cell keeps its cost.
    ///
    /// # Errors
    /// Refuses a cell outside the grid.
    pub fn set_open(&mut self, cell: Cell, open: bool) -> Result<bool, OffMap> {
        self.check_contains(cell)?;
        let changes = self.is_open(cell) != open;
        if changes {
            self.flip(cell);
        }
        Ok(changes)
    }

    /// The factor on the cost of a step into `cell`. It is 1 unless set, and outside the grid.
    #[inline]
    pub fn cost(&self, cell: Cell) -> NonZeroU8 {
        if self.is_uniform() || !self.contains(cell) {
            return NonZeroU8::MIN;
        }
        self.terrain.cost(self.index(cell))
    }

    /// [`Grid::cost`] without its checks.
    #[inline(always)]
    pub(crate) fn factor(&self, cell: Cell) -> u32 {
        self.terrain.factor(self.index(cell))
    }

    /// Each cell's cost minus 1 in reading order, or nothing if all are 1.
    #[inline]
    pub(crate) fn extra_costs(&self) -> &[u8] {
        self.terrain.extra_costs()
    }

    /// Sets the cost of `cell`, open or not, and returns whether that changed it.
    ///
    /// # Errors
    /// Refuses a cell outside the grid.
    pub fn set_cost(&mut self, cell: Cell, cost: NonZeroU8) -> Result<bool, OffMap> {
        self.check_contains(cell)?;
        Ok(self.terrain.set_cost(self.index(cell), cost, self.cell_count()))
    }

    /// Whether every cell, open or not, costs 1.
    #[inline]
    pub fn is_uniform(&self) -> bool {
        self.terrain.is_uniform()
    }

    /// Opens or closes a cell of the grid.
    pub(crate) fn flip(&mut self, cell: Cell) {
        self.rows.flip(self.row_position(cell));
        self.columns.flip(self.column_position(cell));
    }

    pub(crate) fn check_contains(&self, cell: Cell) -> Result<(), OffMap> {
        let Self { width, height, .. } = *self;
        if self.contains(cell) { Ok(()) } else { Err(OffMap { cell, width, height }) }
    }

    pub(crate) fn cell_count(&self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    /// The place of `cell` in reading order.
    #[inline]
    pub(crate) fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.width) + usize::from(cell.x)
    }

    /// Whether the 2 by 2 block around a diagonal step is open. `from` must lie on the grid.
    #[inline(always)]
    pub(crate) fn allows_diagonal_step(&self, from: Cell, direction: Direction) -> bool {
        let (dx, dy) = direction.offset();
        let stride = self.rows.stride();
        let top_left = self.row_position(from) - usize::from(dx < 0) - usize::from(dy < 0) * stride;
        let block = self.rows.window_from(top_left) & self.rows.window_from(top_left + stride);
        block & 0b11 == 0b11
    }

    pub(crate) fn checked_size(width: u32, height: u32) -> Result<(u16, u16), SizeError> {
        let allowed = 1..=Self::MAX_SIDE;
        if allowed.contains(&width) && allowed.contains(&height) {
            Ok((width as u16, height as u16))
        } else {
            Err(SizeError { width, height })
        }
    }

    #[inline]
    pub(crate) fn row_position(&self, cell: Cell) -> usize {
        self.rows.position(cell.y.into(), cell.x.into())
    }

    #[inline]
    pub(crate) fn column_position(&self, cell: Cell) -> usize {
        self.columns.position(cell.x.into(), cell.y.into())
    }
}

impl Hash for Grid {
    fn hash<H: Hasher>(&self, state: &mut H) {
        // Explicit bytes: integers and slices would hash in the platform's order and width.
        // No width uses the top bit, which therefore says whether costs follow.
        state.write(&(self.width | u16::from(!self.is_uniform()) << 15).to_le_bytes());
        state.write(&self.height.to_le_bytes());
        for word in (0..self.height).flat_map(|y| self.rows.words(y.into())) {
            state.write(&word.to_le_bytes());
        }
        if !self.is_uniform() {
            state.write(self.terrain.extra_costs());
        }
    }
}

impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Grid")
            .field("width", &self.width)
            .field("height", &self.height)
            .finish_non_exhaustive()
    }
}

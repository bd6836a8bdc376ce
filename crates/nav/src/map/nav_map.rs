//! A grid together with what is derived from it.
//!
//! Invariant: every other field is a function of `grid`, apart from the names of regions.
//! So the grid decides equality and the hash.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU8;

use super::regions::{Edit, RegionId, Regions};
use super::row_counts::RowCounts;
use crate::geometry::Cell;
use crate::grid::{Grid, OffMap, select};

/// A map that is ready for queries: a [`Grid`] and its [`Regions`].
///
/// It compares and hashes by value, and feeds a hasher the same bytes on every platform.
/// An edited map answers exactly as one built afresh from its grid, but for [`RegionId`]s.
///
/// It takes about 2.5 bits a cell, 12 bytes a region, and 128 bytes for each 64 cells of a row that
/// hold several regions. The first cost above 1 adds a byte a cell, and edits add 2 bits.
#[derive(Clone)]
pub struct NavMap {
    grid: Grid,
    regions: Regions,
    open_counts: RowCounts,
}

impl NavMap {
    /// Labels the regions of `grid`.
    pub fn new(grid: Grid) -> Self {
        Self { regions: Regions::new(&grid), open_counts: RowCounts::new(&grid), grid }
    }

    /// Opens or blocks `cell`, and repairs the regions.
    ///
    /// The cost follows the way round a new wall, or the smaller side of a join or a split.
    /// Closing a cell on the bounding box of its region may also read that side of the box.
    ///
    /// ```
    /// # use throng_nav::{Cell, Edit, Grid, NavMap};
    /// let mut map = NavMap::new(Grid::from_fn(3, 2, |_| true)?);
    /// assert_eq!(map.set_open(Cell::new(1, 0), false)?, Edit::Local);
    /// assert_eq!(map.set_open(Cell::new(1, 1), false)?, Edit::Split);
    /// assert!(!map.are_connected(Cell::new(0, 0), Cell::new(2, 0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Refuses a cell outside the map.
    pub fn set_open(&mut self, cell: Cell, open: bool) -> Result<Edit, OffMap> {
        self.grid.check_contains(cell)?;
        if self.grid.is_open(cell) == open {
            return Ok(Edit::Unchanged);
        }
        self.open_counts.add(cell.y, if open { 1 } else { -1 });
        let Self { grid, regions, .. } = self;
        Ok(if open { regions.open(grid, cell) } else { regions.close(grid, cell) })
    }

    /// Sets the cost of `cell`, open or not, and returns whether that changed it.
    ///
    /// # Errors
    /// Refuses a cell outside the map.
    pub fn set_cost(&mut self, cell: Cell, cost: NonZeroU8) -> Result<bool, OffMap> {
        self.grid.set_cost(cell, cost)
    }

    /// Which cells are open, and what they cost.
    #[inline]
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// The number and sizes of the regions.
    #[inline]
    pub fn regions(&self) -> &Regions {
        &self.regions
    }

    /// The region of `cell`, or `None` if it is blocked. A path joins two cells exactly if
    /// they have the same region.
    #[inline]
    pub fn region_of(&self, cell: Cell) -> Option<RegionId> {
        let is_open = self.grid.is_open(cell);
        is_open.then(|| self.regions.of_open_cell(cell))
    }

    /// Whether both cells are open and a path joins them.
    #[inline]
    pub fn are_connected(&self, first: Cell, second: Cell) -> bool {
        self.region_of(first).is_some_and(|region| self.region_of(second) == Some(region))
    }

    /// The number of open cells.
    #[inline]
    pub fn open_count(&self) -> u32 {
        self.open_counts.total
    }

    /// The open cell at `index` in reading order, or `None` from [`NavMap::open_count`] on.
    ///
    /// ```
    /// # use throng_nav::{Cell, Grid, NavMap};
    /// let map = NavMap::new(Grid::from_fn(3, 3, |cell| cell.x == cell.y)?);
    /// assert_eq!(map.nth_open_cell(2), Some(Cell::new(2, 2)));
    /// assert_eq!(map.nth_open_cell(3), None);
    /// # Ok::<(), throng_nav::SizeError>(())
    /// ```
    pub fn nth_open_cell(&self, index: u32) -> Option<Cell> {
        let (y, rank) = self.open_counts.locate(index)?;
        let x = select(self.grid.rows.words(y), rank)?;
        Some(Cell::new(x as u16, y as u16))
    }
}

impl PartialEq for NavMap {
    fn eq(&self, other: &Self) -> bool {
        self.grid == other.grid
    }
}

impl Eq for NavMap {}

impl Hash for NavMap {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.grid.hash(state);
    }
}

impl fmt::Debug for NavMap {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("NavMap")
            .field("grid", &self.grid)
            .field("regions", &self.regions)
            .finish_non_exhaustive()
    }
}

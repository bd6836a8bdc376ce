//! A grid together with what is derived from it.
//!
//! Invariant: every other field is a function of `grid`, which therefore decides equality
//! and the hash.

use std::fmt;
use std::hash::{Hash, Hasher};

use crate::bit_lines::select;
use crate::{Cell, Grid, RegionId, Regions, sampling};

/// A map that is ready for queries: a [`Grid`] and its [`Regions`].
///
/// It compares and hashes by value, and feeds a hasher the same bytes on every platform.
#[derive(Clone)]
pub struct NavMap {
    grid: Grid,
    regions: Regions,
    /// For each row, the number of open cells above it.
    open_above: Vec<u32>,
    open_count: u32,
}

impl NavMap {
    /// Labels the regions of `grid`.
    pub fn new(grid: Grid) -> Self {
        let mut open_above = Vec::with_capacity(grid.height().into());
        let mut open_count = 0;
        for y in 0..grid.height() {
            open_above.push(open_count);
            let row = grid.rows().words(y.into());
            open_count += row.map(u64::count_ones).sum::<u32>();
        }
        Self { regions: Regions::new(&grid), grid, open_above, open_count }
    }

    /// Which cells are open.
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

    /// The number of open cells.
    #[inline]
    pub fn open_count(&self) -> u32 {
        self.open_count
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
        let y = self.open_above.partition_point(|&above| above <= index) - 1;
        let x = select(self.grid.rows().words(y), index - self.open_above[y])?;
        Some(Cell::new(x as u16, y as u16))
    }

    /// Draws a cell, exactly uniformly, from the other cells of `center`'s region that lie
    /// within `radius` of it in both x and y. The path there may leave that square.
    ///
    /// Returns `None` if there is no such cell or `center` is blocked. `random` must give
    /// 64 uniform bits a call; how often it is called depends on the map and on those bits.
    ///
    /// ```
    /// # use throng_nav::{Cell, Grid, NavMap};
    /// # let mut state = 1u64;
    /// # let mut random = || {
    /// #     state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
    /// #     state ^ state >> 32
    /// # };
    /// let map = NavMap::new(Grid::from_fn(4, 1, |cell| cell.x != 2)?);
    /// let [first, second, walled_in] = [0, 1, 3].map(|x| Cell::new(x, 0));
    /// assert_eq!(map.random_cell_near(first, 10, &mut random), Some(second));
    /// assert_eq!(map.random_cell_near(walled_in, 10, &mut random), None);
    /// # Ok::<(), throng_nav::SizeError>(())
    /// ```
    #[inline]
    pub fn random_cell_near(
        &self,
        center: Cell,
        radius: u32,
        random: &mut impl FnMut() -> u64,
    ) -> Option<Cell> {
        sampling::random_cell_near(self, center, radius, random)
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

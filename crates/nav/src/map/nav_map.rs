//! A grid together with what is derived from it.
//!
//! Invariant: every other field is a function of `grid` and `building`, apart from the names of
//! regions, the history and the hops of a view. So those decide equality and the hash.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::num::NonZeroU8;
use std::sync::{Arc, OnceLock};

use super::guards::Guards;
use super::history::{History, Touched};
use super::reach::Reach;
use super::regions::{Edit, RegionId, Regions};
use super::row_counts::RowCounts;
use super::stops::Stops;
use super::successor_tiles::Tile;
use super::views::Views;
use crate::building::{Building, Hops, Link, LinkId};
use crate::geometry::Cell;
use crate::grid::{Grid, OffMap, select};

/// A map that is ready for queries: a [`Grid`], its [`Regions`], and any doors, links and floors.
///
/// It compares and hashes by value, and feeds a hasher the same bytes on every platform.
/// An edited map answers exactly as one built afresh from its grid, but for [`RegionId`]s.
///
/// It takes about 2.7 bits a cell, and up to 8 more where walls cut the ground into small pieces. The
/// first cost above 1 adds a byte a cell. Each [view](NavMap::view) in use takes as much again.
#[derive(Clone)]
pub struct NavMap {
    pub(super) grid: Grid,
    regions: Regions,
    open_counts: RowCounts,
    stops: Stops,
    pub(super) building: Building,
    pub(super) guards: Guards,
    pub(super) hops: Hops,
    /// Worked out when it is first needed after an edit that may have changed it.
    reach: OnceLock<Reach>,
    pub(super) views: Views<Self>,
    pub(super) history: History,
}

impl NavMap {
    /// Labels the regions of `grid`.
    pub fn new(grid: Grid) -> Self {
        let (regions, open_counts) = (Regions::new(&grid), RowCounts::new(&grid));
        Self::of_ground(Stops::new(&grid), grid, regions, open_counts)
    }

    /// A copy without doors, links and floors.
    pub(super) fn ground(&self) -> Self {
        let (regions, open_counts) = (self.regions.clone(), self.open_counts.clone());
        let mut ground =
            Self::of_ground(self.stops.clone(), self.grid.clone(), regions, open_counts);
        ground.repair_stops(self.hops.all().iter().map(|hop| hop.from));
        ground
    }

    fn of_ground(stops: Stops, grid: Grid, regions: Regions, open_counts: RowCounts) -> Self {
        let (building, guards, hops, reach, views) = Default::default();
        let history = History::new();
        Self { grid, regions, open_counts, stops, building, guards, hops, reach, views, history }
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
        let edit = if open { regions.open(grid, cell) } else { regions.close(grid, cell) };
        if edit != Edit::Local || self.hops.touches(cell) {
            self.reach.take();
        }
        self.repair_stops([cell]);
        self.note_edit(cell);
        Ok(edit)
    }

    /// Sets the cost of `cell`, open or not, and returns whether that changed it.
    ///
    /// # Errors
    /// Refuses a cell outside the map.
    pub fn set_cost(&mut self, cell: Cell, cost: NonZeroU8) -> Result<bool, OffMap> {
        let changes = self.grid.set_cost(cell, cost)?;
        if changes {
            self.repair_stops([cell]);
            self.note_edit(cell);
        }
        Ok(changes)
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

    /// The region of `cell`, or `None` if it is blocked. A path that takes no link joins two
    /// cells exactly if they have the same region.
    #[inline]
    pub fn region_of(&self, cell: Cell) -> Option<RegionId> {
        let is_open = self.grid.is_open(cell);
        is_open.then(|| self.regions.of_open_cell(&self.grid, cell))
    }

    /// Whether both cells are open and a path leads from the first to the second. It may take
    /// links, so with one-way links there need be no way back.
    #[inline]
    pub fn are_connected(&self, from: Cell, to: Cell) -> bool {
        let Some(from) = self.region_of(from) else { return false };
        self.region_of(to)
            .is_some_and(|to| from == to || !self.hops.is_empty() && self.reach().leads(from, to))
    }

    /// `region`, and those that links lead to from it. Like their ids, their order differs between
    /// equal maps.
    pub fn regions_reached_from(&self, region: RegionId) -> impl Iterator<Item = RegionId> {
        let others = (!self.hops.is_empty()).then(|| self.reach().after(region));
        std::iter::once(region).chain(others.into_iter().flatten())
    }

    /// The regions from which links lead to one of `ends`, and perhaps some of `ends`.
    pub(crate) fn regions_before(&self, ends: impl Iterator<Item = RegionId>) -> Vec<RegionId> {
        if self.hops.is_empty() { Vec::new() } else { self.reach().before(ends) }
    }

    /// The ways from stop to stop of the links.
    #[inline]
    pub fn hops(&self) -> &Hops {
        &self.hops
    }

    /// Whether all cells cost 1 and there is no link.
    #[inline]
    pub(crate) fn is_plain(&self) -> bool {
        self.grid.is_uniform() && self.hops.is_empty()
    }

    #[inline]
    pub(crate) fn stops(&self) -> &Stops {
        &self.stops
    }

    /// The steps that are worth taking in the tile around `cell`. The map must not be
    /// plain.
    #[inline(always)]
    pub(crate) fn successors(&self, cell: Cell) -> &Arc<Tile> {
        self.stops.successors.around(&self.grid, &self.hops, cell)
    }

    /// For a map that has none yet.
    pub(super) fn set_hops(&mut self, hops: Hops) {
        self.hops = hops;
        let mut starts = Vec::from_iter(self.hops.all().iter().map(|hop| hop.from));
        starts.dedup();
        self.repair_stops(starts);
    }

    #[inline]
    fn repair_stops(&mut self, cells: impl IntoIterator<Item = Cell>) {
        cells.into_iter().for_each(|cell| self.stops.repair(&self.grid, &self.hops, cell));
    }

    pub(super) fn replace_hops(&mut self, id: LinkId, link: Option<&Link>) {
        let old = self.hops.all().iter().filter(|hop| hop.link == id);
        let mut starts = Vec::from_iter(old.map(|hop| hop.from));
        starts.dedup();
        starts.extend(link.iter().flat_map(|link| &link.stops));
        self.hops.remove(id);
        self.hops.add(link.map(|link| (id, link)).into_iter());
        self.repair_stops(starts);
        self.history.note(Touched::Link(id));
        self.reach.take();
    }

    fn reach(&self) -> &Reach {
        self.reach.get_or_init(|| {
            let hops = self.hops.all().iter();
            Reach::new(
                hops.filter_map(|it| Some([self.region_of(it.from)?, self.region_of(it.to)?])),
            )
        })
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
        (&self.grid, &self.building, self.hops.all())
            == (&other.grid, &other.building, other.hops.all())
    }
}

impl Eq for NavMap {}

impl Hash for NavMap {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.grid.hash(state);
        if !self.building.is_empty() {
            self.building.hash(state);
        }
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

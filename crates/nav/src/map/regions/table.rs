//! The regions of a grid, as they are first labelled and as they are looked up.

use std::fmt;

use super::extents::{Extent, Extents};
use super::flood::Flood;
use super::labels::Labels;
use super::run::Run;
use super::run_components::label_runs;
use crate::geometry::{Cell, Rectangle};
use crate::grid::{Grid, runs};

/// The regions of a map: its largest sets of open cells that can all reach each other.
///
/// ```
/// # use throng_nav::{Cell, Grid, NavMap};
/// let map = NavMap::new(Grid::from_fn(5, 2, |cell| cell.x != 1)?);
/// assert_eq!(map.regions().count(), 2);
///
/// let east = map.region_of(Cell::new(4, 0)).unwrap();
/// assert_eq!(map.regions().size(east), 6);
/// assert_ne!(map.region_of(Cell::new(0, 0)), Some(east));
/// # Ok::<(), throng_nav::SizeError>(())
/// ```
#[derive(Clone)]
pub struct Regions {
    pub(super) labels: Labels,
    pub(super) extents: Extents,
    pub(super) floods: [Flood; 2],
}

/// Names a region of one map, until that map is next edited.
///
/// Equal maps may name their regions differently, so keep it out of saves and hashes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RegionId(pub(crate) u32);

impl Regions {
    pub(crate) fn new(grid: &Grid) -> Self {
        let run_labels = label_runs(grid);
        let all_runs = (0..grid.height()).flat_map(|y| {
            let words = grid.rows.words(y.into()).zip(0..);
            words.flat_map(move |(word, index)| runs(word).map(move |bits| Run { y, index, bits }))
        });
        let mut extents: Vec<Extent> = Vec::new();
        for (run, &label) in all_runs.zip(&run_labels) {
            match extents.get_mut(label as usize) {
                Some(extent) => *extent = extent.union(Extent::of(run)),
                // Labels count up in order of first appearance, so this one is the next.
                None => extents.push(Extent::of(run)),
            }
        }
        let labels = Labels::new(grid, &run_labels);
        Self { labels, extents: Extents::new(extents), floods: Default::default() }
    }

    /// The number of regions.
    pub fn count(&self) -> u32 {
        self.extents.count()
    }

    /// The number of cells in `region`.
    ///
    /// # Panics
    /// May panic if `region` came from another map.
    #[inline]
    pub fn size(&self, region: RegionId) -> u32 {
        self.extents.get(region.0).size
    }

    /// The smallest rectangle that covers `region`. No other region has the same.
    #[inline]
    pub(crate) fn bounds(&self, region: RegionId) -> Rectangle {
        self.extents.get(region.0).bounds
    }

    /// A hash of the bounds of all regions. It changes with any join or split.
    pub(crate) fn fingerprint(&self) -> u64 {
        self.extents.fingerprint
    }

    /// The region of `cell`, which must be open.
    #[inline]
    pub(crate) fn of_open_cell(&self, cell: Cell) -> RegionId {
        RegionId(self.labels.get(cell))
    }

    /// The cells of `region` in word `index` of row `y`.
    pub(crate) fn members(&self, grid: &Grid, region: RegionId, y: u16, index: usize) -> u64 {
        self.labels.members(grid, region.0, y, index)
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Regions").field("count", &self.count()).finish_non_exhaustive()
    }
}

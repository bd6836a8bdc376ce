//! The regions of a grid, as they are first labelled and as they are looked up.

use std::fmt;

use super::block::NO_REGION;
use super::blocks::Blocks;
use super::extents::Extents;
use super::flood::Flood;
use crate::geometry::{Cell, Rectangle};
use crate::grid::Grid;

/// The regions of a map: its largest sets of open cells that can all reach each other
/// without a link.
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
    pub(super) blocks: Blocks,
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
        let (mut blocks, mut extents, mut flood) =
            (Blocks::new(grid), Extents::default(), Flood::new(1));
        for block in 0..blocks.count() {
            for patch in blocks.patches(block) {
                if blocks[patch].region == NO_REGION {
                    flood.fill(&mut blocks, patch);
                    let label = extents.insert(flood.extent(&blocks));
                    flood.rename(&mut blocks, label);
                }
            }
            blocks.summarize(block);
        }
        Self { blocks, extents, floods: [1, 2].map(Flood::new) }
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
    pub(crate) fn of_open_cell(&self, grid: &Grid, cell: Cell) -> RegionId {
        RegionId(self.blocks.region_of(grid, cell))
    }

    /// The cells of `region` in word `index` of row `y`.
    pub(crate) fn members(&self, grid: &Grid, region: RegionId, y: u16, index: usize) -> u64 {
        self.blocks.members(grid, region.0, y, index)
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Regions").field("count", &self.count()).finish_non_exhaustive()
    }
}

//! Which open cells can reach each other.
//!
//! A diagonal step needs both side cells open, so regions are the 4-connected components.
//!
//! A label per cell would not stay in the cache. Instead each 64-cell word of a row has one
//! label, and only a word that holds several regions has a table. Neighbours share a region
//! if both are open, so that table needs one entry per pair of cells.

use std::fmt;

use crate::bit_lines::runs;
use crate::rectangle::Rectangle;
use crate::run_components::RunComponents;
use crate::{Cell, Grid};

/// Set in a word's label if the other bits are an index into `pair_labels`.
const MIXED: u32 = 1 << 31;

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
    words_per_row: usize,
    word_labels: Vec<u32>,
    pair_labels: Vec<[u32; 32]>,
    extents: Vec<Extent>,
}

/// Names a region of one map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RegionId(u32);

#[derive(Clone, Copy)]
struct Extent {
    size: u32,
    bounds: Rectangle,
}

impl Regions {
    pub(crate) fn new(grid: &Grid) -> Self {
        let words_per_row = grid.rows().words_per_line();
        let mut regions = Self {
            words_per_row,
            word_labels: Vec::with_capacity(words_per_row * usize::from(grid.height())),
            pair_labels: Vec::new(),
            extents: Vec::new(),
        };
        let run_labels = RunComponents::label(grid);
        let mut remaining = run_labels.as_slice();
        for y in 0..grid.height() {
            for (word, x) in grid.rows().words(y.into()).zip((0..).step_by(64)) {
                let (labels, rest) = remaining.split_at(runs(word).count());
                remaining = rest;
                regions.push_word_label(word, labels);
                for (run, &label) in runs(word).zip(labels) {
                    regions.extend(label, Cell::new(x, y), run);
                }
            }
        }
        regions
    }

    /// The number of regions.
    pub fn count(&self) -> u32 {
        self.extents.len() as u32
    }

    /// The number of cells in `region`.
    ///
    /// # Panics
    /// May panic if `region` came from another map.
    #[inline]
    pub fn size(&self, region: RegionId) -> u32 {
        self.extents[region.0 as usize].size
    }

    /// The smallest rectangle that covers `region`.
    #[inline]
    pub(crate) fn bounds(&self, region: RegionId) -> Rectangle {
        self.extents[region.0 as usize].bounds
    }

    /// The region of `cell`, which must be open.
    #[inline]
    pub(crate) fn of_open_cell(&self, cell: Cell) -> RegionId {
        let x = usize::from(cell.x);
        let label = self.word_label(cell.y, x / 64);
        RegionId(if label & MIXED == 0 {
            label
        } else {
            self.pair_labels[(label ^ MIXED) as usize][x % 64 / 2]
        })
    }

    /// The cells of `region` in word `index` of row `y`.
    pub(crate) fn members(&self, grid: &Grid, region: RegionId, y: u16, index: usize) -> u64 {
        let word = grid.rows().word(y.into(), index);
        let label = self.word_label(y, index);
        if label & MIXED == 0 {
            return if label == region.0 { word } else { 0 };
        }
        let pairs = &self.pair_labels[(label ^ MIXED) as usize];
        runs(word)
            .filter(|run| pairs[run.trailing_zeros() as usize / 2] == region.0)
            .fold(0, |members, run| members | run)
    }

    #[inline]
    fn word_label(&self, y: u16, index: usize) -> u32 {
        self.word_labels[usize::from(y) * self.words_per_row + index]
    }

    /// Appends the label of `word`, given the label of each of its runs.
    fn push_word_label(&mut self, word: u64, labels: &[u32]) {
        let first = labels.first().copied().unwrap_or(0);
        if labels.iter().all(|&label| label == first) {
            self.word_labels.push(first);
            return;
        }
        let mut pairs = [0; 32];
        for (run, &label) in runs(word).zip(labels) {
            pairs[run.trailing_zeros() as usize / 2..=run.ilog2() as usize / 2].fill(label);
        }
        self.word_labels.push(MIXED | self.pair_labels.len() as u32);
        self.pair_labels.push(pairs);
    }

    /// Adds to a region's extent a `run` of the word that begins at `origin`.
    fn extend(&mut self, label: u32, origin: Cell, run: u64) {
        let size = run.count_ones();
        let bounds = Rectangle {
            min: Cell::new(origin.x + run.trailing_zeros() as u16, origin.y),
            max: Cell::new(origin.x + run.ilog2() as u16, origin.y),
        };
        match self.extents.get_mut(label as usize) {
            Some(extent) => {
                extent.size += size;
                extent.bounds = extent.bounds.union(bounds);
            }
            // Labels count up in order of first appearance, so this one is the next.
            None => self.extents.push(Extent { size, bounds }),
        }
    }
}

impl fmt::Debug for Regions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Regions").field("count", &self.count()).finish_non_exhaustive()
    }
}

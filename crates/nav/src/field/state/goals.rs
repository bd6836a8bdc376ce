//! The goals of a field, and the regions from which they can be reached.
//!
//! A region is named by its bounds here, since a `RegionId` does not survive a save.

use crate::geometry::Cell;
use crate::map::{NavMap, RegionId};

#[derive(Clone, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Goals {
    /// Sorted and unique.
    pub cells: Vec<Cell>,
    /// How many of `cells` the field has begun to grow from.
    pub seeded: usize,
    /// The bounds of each region that has an open goal or leads to one, sorted and unique.
    pub regions: Vec<u64>,
    /// That of the map's regions when `regions` was gathered.
    pub fingerprint: u64,
}

impl Goals {
    pub fn new(map: &NavMap, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        cells.dedup();
        let mut goals = Self { cells, seeded: 0, regions: Vec::new(), fingerprint: 0 };
        goals.gather_regions(map);
        goals
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    pub fn is_seeded(&self, cell: Cell) -> bool {
        self.cells[..self.seeded].binary_search(&cell).is_ok()
    }

    pub fn seed_next(&mut self) -> Option<Cell> {
        self.cells.get(self.seeded).copied().inspect(|_| self.seeded += 1)
    }

    /// Returns whether `cell` is new. It counts as seeded unless goals before it are not.
    pub fn add(&mut self, map: &NavMap, cell: Cell) -> bool {
        let Err(index) = self.cells.binary_search(&cell) else { return false };
        self.cells.insert(index, cell);
        self.seeded += usize::from(index <= self.seeded);
        if let Some(name) = region_name(map, cell)
            && let Err(index) = self.regions.binary_search(&name)
        {
            self.regions.insert(index, name);
            self.add_regions_before(map, map.region_of(cell).into_iter());
        }
        true
    }

    /// Returns whether `cell` was a goal.
    pub fn remove(&mut self, map: &NavMap, cell: Cell) -> bool {
        let Ok(index) = self.cells.binary_search(&cell) else { return false };
        self.cells.remove(index);
        self.seeded -= usize::from(index < self.seeded);
        // Another goal of the region is likeliest to be close in reading order.
        let (before, after) = self.cells.split_at(index);
        let is_connected =
            |other: Option<&Cell>| other.is_some_and(|&it| map.are_connected(cell, it));
        let mut offsets = 0..before.len().max(after.len());
        if let Some(name) = region_name(map, cell)
            && !offsets
                .any(|n| is_connected(after.get(n)) || is_connected(before.iter().nth_back(n)))
        {
            self.regions.retain(|&other| other != name);
            if !map.hops().is_empty() {
                self.gather_regions(map);
            }
        }
        true
    }

    #[inline]
    pub fn are_reachable(&self, map: &NavMap, from: Cell) -> bool {
        region_name(map, from).is_some_and(|name| self.regions.binary_search(&name).is_ok())
    }

    /// Returns whether the edit may have changed which cells can reach a goal.
    pub fn note_edit(&mut self, map: &NavMap, cell: Cell) -> bool {
        let matters = self.fingerprint != map.regions().fingerprint()
            || self.contains(cell)
            || map.hops().touches(cell);
        if matters {
            self.gather_regions(map);
        }
        matters
    }

    pub fn gather_regions(&mut self, map: &NavMap) {
        self.fingerprint = map.regions().fingerprint();
        self.regions.clear();
        self.regions.extend(self.cells.iter().filter_map(|&cell| region_name(map, cell)));
        self.regions.sort_unstable();
        self.regions.dedup();
        let cells = std::mem::take(&mut self.cells);
        self.add_regions_before(map, cells.iter().filter_map(|&cell| map.region_of(cell)));
        self.cells = cells;
    }

    fn add_regions_before(&mut self, map: &NavMap, ends: impl Iterator<Item = RegionId>) {
        let before = map.regions_before(ends);
        if !before.is_empty() {
            self.regions.extend(before.into_iter().map(|it| map.regions().bounds(it).to_bits()));
            self.regions.sort_unstable();
            self.regions.dedup();
        }
    }
}

#[inline]
fn region_name(map: &NavMap, cell: Cell) -> Option<u64> {
    map.region_of(cell).map(|region| map.regions().bounds(region).to_bits())
}

//! The goals of a field, and the regions from which they can be reached.
//!
//! A region is named by its bounds here, since a `RegionId` does not survive a save.

use crate::{Cell, NavMap};

#[derive(Clone)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Goals {
    /// Sorted and unique.
    pub cells: Vec<Cell>,
    /// How many of `cells` the field has begun to grow from.
    pub planted: usize,
    /// The bounds of each region with an open goal, sorted and unique.
    pub regions: Vec<u64>,
    /// That of the map's regions when `regions` was gathered.
    pub fingerprint: u64,
}

impl Goals {
    pub fn new(map: &NavMap, cells: impl IntoIterator<Item = Cell>) -> Self {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        cells.dedup();
        let mut goals = Self { cells, planted: 0, regions: Vec::new(), fingerprint: 0 };
        goals.gather_regions(map);
        goals
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        self.cells.binary_search(&cell).is_ok()
    }

    pub fn is_planted(&self, cell: Cell) -> bool {
        self.cells[..self.planted].binary_search(&cell).is_ok()
    }

    pub fn plant_next(&mut self) -> Option<Cell> {
        self.cells.get(self.planted).copied().inspect(|_| self.planted += 1)
    }

    #[inline]
    pub fn are_reachable(&self, map: &NavMap, from: Cell) -> bool {
        region_name(map, from).is_some_and(|name| self.regions.binary_search(&name).is_ok())
    }

    pub fn note_edit(&mut self, map: &NavMap, cell: Cell) {
        if self.fingerprint != map.regions().fingerprint() || self.contains(cell) {
            self.gather_regions(map);
        }
    }

    pub fn fit(&self, map: &NavMap) -> bool {
        let fresh = Self::new(map, self.cells.iter().copied());
        fresh.regions == self.regions && fresh.fingerprint == self.fingerprint
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.cells[..]) + size_of_val(&self.regions[..])
    }

    fn gather_regions(&mut self, map: &NavMap) {
        self.fingerprint = map.regions().fingerprint();
        self.regions.clear();
        self.regions.extend(self.cells.iter().filter_map(|&cell| region_name(map, cell)));
        self.regions.sort_unstable();
        self.regions.dedup();
    }
}

#[inline]
fn region_name(map: &NavMap, cell: Cell) -> Option<u64> {
    map.region_of(cell).map(|region| map.regions().bounds(region).to_bits())
}

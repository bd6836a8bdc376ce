//! Things sorted into regions, for each set of keys that has looked for one.
//!
//! This is a cache. Regions have other ids after a load, so no answer may depend on their order.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use smallvec::{SmallVec, smallvec};
use throng_nav::{Hop, RegionId};

use super::piles::Piles;
use super::shortlist::{Origin, Shortlist};
use crate::cell_tries::Circle;
use crate::map::Terrain;
use crate::prelude::*;

/// A search beyond links goes on from so many of the nearest ways into each region.
const WAYS_IN: usize = 3;

/// Following all links takes time in their number. With more hops than this, it is avoided.
const MANY_HOPS: usize = 32;

#[derive(Clone, Debug)]
pub(crate) struct ByRegion<K> {
    /// Of the map that the indexes were made for.
    edition: Edition,
    indexes: BTreeMap<Keys, RegionIndex<K>>,
}

/// The things and the links of each region, as one set of keys finds them.
#[derive(Clone, Debug)]
pub(crate) struct RegionIndex<K> {
    pub(crate) piles: Piles<(RegionId, K)>,
    /// The places in the map's list of hops, by the region that each leaves and the one that it enters.
    hops: Piles<(RegionId, Option<RegionId>)>,
    /// What has come (true) or gone since the index was last used.
    pending: Vec<(bool, K, Cell, u64)>,
}

impl<K> Default for ByRegion<K> {
    fn default() -> Self {
        Self { edition: Edition::default(), indexes: BTreeMap::new() }
    }
}

impl<K: Copy + Ord> ByRegion<K> {
    /// A thing has come or gone. An index that falls far behind is cheaper to make anew.
    pub(crate) fn note(&mut self, has_come: bool, group: K, cell: Cell, thing: u64) {
        self.indexes.retain(|_, index| {
            index.pending.push((has_come, group, cell, thing));
            index.pending.len() <= index.piles.len() + 1024
        });
    }

    /// The index, if it is up to date.
    pub(crate) fn get(&self, terrain: &Terrain, keys: Keys) -> Option<&RegionIndex<K>> {
        let index = self.indexes.get(&terrain.0.keys_that_fit(keys))?;
        (self.edition == edition_of(terrain) && index.pending.is_empty()).then_some(index)
    }

    /// Brings the index up to date. `all` is read only if it must be made anew.
    pub(crate) fn update(
        &mut self,
        terrain: &Terrain,
        keys: Keys,
        all: impl Iterator<Item = (K, Cell, u64)>,
    ) {
        if std::mem::replace(&mut self.edition, edition_of(terrain)) != self.edition {
            self.indexes.clear();
        }
        let (map, keys) = (terrain.0.view(keys), terrain.0.keys_that_fit(keys));
        let index = self.indexes.entry(keys).or_insert_with(|| RegionIndex::new(map, all));
        for (has_come, group, cell, thing) in index.pending.drain(..) {
            for (region, cell) in approaches(&terrain.0, map, cell) {
                index.piles.note(has_come, (region, group), cell, thing);
            }
        }
    }
}

impl<K: Copy + Ord> RegionIndex<K> {
    fn new(map: &NavMap, all: impl Iterator<Item = (K, Cell, u64)>) -> Self {
        let mut hops = Piles::default();
        for (hop, place) in map.hops().all().iter().zip(0..) {
            if let (Some(from), to @ Some(_)) = (map.region_of(hop.from), map.region_of(hop.to)) {
                hops.insert((from, to), hop.from, place);
            }
        }
        let pending = all.map(|(group, cell, thing)| (true, group, cell, thing)).collect();
        Self { piles: Piles::default(), hops, pending }
    }

    /// `from` as the only origin, if looking beyond its region is dear and no link leads about within it.
    pub(crate) fn sole_origin(&self, map: &NavMap, from: Cell) -> Option<Origin> {
        let region = map.region_of(from).filter(|_| self.hops.len() > MANY_HOPS)?;
        let within = (region, Some(region));
        let has_shortcut = self.hops.groups_from(within).next() == Some(within);
        (!has_shortcut).then_some(Origin { region, cell: from, cost: 0 })
    }

    /// `from`, and the nearest ways into each region that links lead to from there, nearest first.
    pub(crate) fn origins(&self, map: &NavMap, from: Cell) -> SmallVec<[Origin; 8]> {
        let Some(region) = map.region_of(from) else { return SmallVec::new() };
        if self.hops.len() == 0 {
            return smallvec![Origin { region, cell: from, cost: 0 }];
        }
        let (mut origins, mut entered) = (SmallVec::new(), BTreeMap::new());
        let mut frontier = BinaryHeap::from([Reverse((0, from))]);
        while let Some(Reverse((cost, cell))) = frontier.pop() {
            let Some(region) = map.region_of(cell) else { continue };
            let ways: &mut SmallVec<[Cell; WAYS_IN]> = entered.entry(region).or_default();
            if ways.len() == WAYS_IN || ways.contains(&cell) {
                continue;
            }
            ways.push(cell);
            origins.push(Origin { region, cell, cost });
            for group in self.hops.groups_from((region, None)).take_while(|it| it.0 == region) {
                let is_full = |to| entered.get(&to).is_some_and(|ways| ways.len() == WAYS_IN);
                if group.1.is_some_and(is_full) {
                    continue;
                }
                let mut nearest = Shortlist::new(WAYS_IN, u64::MAX);
                let everywhere = Circle { centre: cell, radius: u32::MAX };
                self.hops
                    .search(group, everywhere, |way, entry| nearest.offer(cost, way, entry, 0));
                for entry in nearest.finds {
                    for place in self.hops.on(group, entry.cell) {
                        let Hop { to, cost, .. } = map.hops().all()[place as usize];
                        frontier.push(Reverse((entry.cost + u64::from(cost), to)));
                    }
                }
            }
        }
        origins
    }
}

/// Two copies of a map may number their regions differently, so the address counts too.
type Edition = (u64, usize);

fn edition_of(terrain: &Terrain) -> Edition {
    (terrain.0.revision(), std::ptr::from_ref::<NavMap>(&terrain.0).addr())
}

/// Where an agent who has the `view` of the `map` stands to get at `cell`: on it, or beside a wall.
pub(crate) fn approaches(
    map: &NavMap,
    view: &NavMap,
    cell: Cell,
) -> impl Iterator<Item = (RegionId, Cell)> {
    let sides = [Direction::North, Direction::West, Direction::East, Direction::South];
    let is_wall = !map.grid().is_open(cell);
    let beside = sides.into_iter().filter(move |_| is_wall).map(move |side| cell.step(side));
    beside.chain([cell]).filter_map(|cell| Some((view.region_of(cell)?, cell)))
}

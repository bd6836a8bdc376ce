//! The few things that are nearest by straight lines.

use smallvec::SmallVec;
use throng_nav::{Cell, RegionId};

/// A cell from which straight lines are measured, with the least that it costs to get there.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Origin {
    pub(crate) region: RegionId,
    pub(crate) cell: Cell,
    pub(crate) cost: u64,
}

/// A group of things to look through, in the region of an origin.
pub(crate) type Lead<K> = (Origin, K);

/// A thing, with the cell from which an agent gets at it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Find {
    pub(crate) cost: u64,
    pub(crate) thing: u64,
    pub(crate) cell: Cell,
}

/// The cheapest so far, in order and each on another cell. Of two that cost the same, the one with
/// the lower number comes first.
pub(super) struct Shortlist {
    pub(super) finds: SmallVec<[Find; 8]>,
    length: usize,
    most: u64,
}

impl Shortlist {
    pub(super) fn new(length: usize, most: u64) -> Self {
        Self { finds: SmallVec::new(), length, most }
    }

    /// Takes a thing that is `way` from an origin that costs `base`, and returns the new limit.
    pub(super) fn offer(&mut self, base: u64, way: u32, cell: Cell, thing: u64) -> u32 {
        let find = Find { cost: base + u64::from(way), thing, cell };
        let twin = self.finds.iter().position(|it| it.cell == cell);
        if find.cost <= self.most && twin.is_none_or(|at| find < self.finds[at]) {
            twin.into_iter().for_each(|at| _ = self.finds.remove(at));
            self.finds.insert(self.finds.partition_point(|it| *it < find), find);
            self.finds.truncate(self.length);
            self.most = self.finds.get(self.length - 1).map_or(self.most, |last| last.cost);
        }
        self.limit(base)
    }

    /// The way from which on nothing gets onto the list.
    pub(super) fn limit(&self, base: u64) -> u32 {
        self.most.saturating_add(1).saturating_sub(base).try_into().unwrap_or(u32::MAX)
    }
}

//! The sweep, which visits dirty cells in rounds, each from the goals outwards.
//!
//! A round takes the edits made before it began. Later ones wait for the next, so no stream of
//! edits can keep a round from reaching the far end. A round has three parts:
//!
//! 1. It visits everything within the horizon.
//! 2. It moves the horizon out to cover requests. If edits are waiting, it spends no more on
//!    this than on the first part.
//! 3. It takes the old step from cells that are still beyond the horizon.

use super::FlowField;
use super::node::{Flag, Node};
use super::queue::Queue;
use super::tiles::Tiles;
use super::visit::{Visitor, visit};
use crate::{Cell, Grid, NavMap};

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Sweep {
    pub queue: Queue,
    /// The last bucket that the field covers. It never falls.
    pub horizon: u64,
    /// The horizon when this round began.
    pub old_horizon: u64,
    /// The work of this round within the old horizon, less that beyond it.
    pub credit: u32,
    /// Whether a request may have been cut off since the horizon was last nudged.
    pub have_regions_changed: bool,
    /// Dirty cells for the next round.
    pub deferred: Vec<Cell>,
    /// Cells for this round that are not in the queue yet.
    pub intake: Vec<Cell>,
    /// With `postponed`, includes every requested cell beyond the horizon.
    pub awaited: Vec<Cell>,
    /// Awaited cells that the next round may bring back without moving the horizon.
    pub postponed: Vec<Cell>,
    /// With `spared`, includes every cell beyond the horizon that has a step.
    pub stranded: Vec<Cell>,
    /// Stranded cells that the next round may yet bring back.
    pub spared: Vec<Cell>,
}

impl FlowField {
    /// Works until the sweep is idle or `max_work` is used, and returns the work.
    pub(super) fn run_sweep(&mut self, map: &NavMap, max_work: u32) -> u32 {
        let mut work = 0;
        while work < max_work && !self.sweep.is_idle() {
            work += self.take_next_task(map, max_work - work).max(1);
        }
        if self.sweep.is_idle() {
            self.sweep.credit = 0;
        }
        work
    }

    /// Returns the number of visits, if the task was to make some.
    fn take_next_task(&mut self, map: &NavMap, max_work: u32) -> u32 {
        let Self { goals, tiles, sweep, .. } = self;
        if let Some(goal) = goals.seed_next() {
            if map.grid().is_open(goal) {
                let node = tiles.node_mut(goal);
                node.set_goal();
                node.raise(Flag::Dirty);
                sweep.enqueue(node, goal);
            }
        } else if let Some(cell) = sweep.intake.pop() {
            let node = tiles.node_mut(cell);
            node.lower(Flag::Deferred);
            if node.has(Flag::Dirty) {
                sweep.enqueue(node, cell);
            }
        } else if !sweep.queue.sift(tiles) {
            match sweep.queue.first_bucket() {
                Some(bucket) if bucket <= sweep.horizon => {
                    return sweep.visit_bucket(map.grid(), tiles, bucket, max_work);
                }
                beyond => sweep.wind_up(tiles, beyond, |cell| goals.are_reachable(map, cell)),
            }
        }
        0
    }
}

impl Sweep {
    pub fn is_idle(&self) -> bool {
        self.lists().iter().all(|list| list.is_empty())
            && self.queue.unsifted.is_empty()
            && self.queue.first_bucket().is_none_or(|bucket| bucket > self.horizon)
    }

    #[inline]
    pub fn covers(&self, node: Node) -> bool {
        node.bucket() <= self.horizon
    }

    pub fn defer(&mut self, node: &mut Node, cell: Cell) {
        if node.raise(Flag::Deferred) {
            self.deferred.push(cell);
        }
    }

    pub fn await_if_uncovered(&mut self, node: &mut Node, cell: Cell) {
        if !self.covers(*node) && node.raise(Flag::Awaited) {
            self.awaited.push(cell);
        }
    }

    pub fn lists(&self) -> [&[Cell]; 6] {
        [&self.intake, &self.awaited, &self.postponed, &self.deferred, &self.stranded, &self.spared]
    }

    pub fn bytes(&self) -> usize {
        self.queue.bytes() + self.lists().into_iter().map(size_of_val).sum::<usize>()
    }

    fn visit_bucket(&mut self, grid: &Grid, tiles: &mut Tiles, bucket: u64, max_work: u32) -> u32 {
        self.queue.cursor = bucket;
        let mut work = 0;
        while work < max_work
            && let Some(cell) = self.queue.pop()
        {
            visit(grid, tiles, (bucket, cell), self);
            work += 1;
        }
        self.credit = if bucket <= self.old_horizon {
            self.credit.saturating_add(work)
        } else {
            self.credit.saturating_sub(work)
        };
        work
    }
}

impl Visitor for Sweep {
    #[inline(always)]
    fn enqueue(&mut self, node: &mut Node, cell: Cell) {
        if node.bucket() >= self.queue.cursor {
            self.queue.push(node.bucket(), cell);
        } else {
            self.defer(node, cell);
        }
    }

    fn note_loss(&mut self, node: &mut Node, cell: Cell) {
        if self.covers(*node) {
            return;
        }
        if node.has(Flag::Requested) {
            self.await_if_uncovered(node, cell);
        }
        node.raise(Flag::RecentlyLost);
        if node.raise(Flag::Stranded) {
            self.stranded.push(cell);
        }
    }
}

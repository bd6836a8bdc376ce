//! The state of the sweep: its queue, its horizon, and the cells that it must come back to.

use super::jobs::Jobs;
use super::visit::{Repairer, Visitor};
use crate::field::state::{Flag, Node, Queue};
use crate::geometry::Cell;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Sweep {
    pub queue: Queue,
    /// The last bucket that the field covers. It never falls.
    pub horizon: u64,
    /// The horizon when this round began.
    pub old_horizon: u64,
    /// The work of this round within the old horizon, less that beyond it.
    pub credit: u32,
    /// Whether a request may have been cut off since the horizon last took a fixed step.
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
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) jobs: Jobs,
    /// The cells that the jobs are given. Empty between calls.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(super) batch: Vec<Cell>,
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
        if node.insert(Flag::Deferred) {
            self.deferred.push(cell);
        }
    }

    pub fn await_if_uncovered(&mut self, node: &mut Node, cell: Cell) {
        if !self.covers(*node) && node.insert(Flag::Awaited) {
            self.awaited.push(cell);
        }
    }

    pub fn lists(&self) -> [&[Cell]; 6] {
        [&self.intake, &self.awaited, &self.postponed, &self.deferred, &self.stranded, &self.spared]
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
}

impl Repairer for Sweep {
    fn note_loss(&mut self, node: &mut Node, cell: Cell) {
        if self.covers(*node) {
            return;
        }
        if node.has(Flag::Requested) {
            self.await_if_uncovered(node, cell);
        }
        node.insert(Flag::RecentlyLost);
        if node.insert(Flag::Stranded) {
            self.stranded.push(cell);
        }
    }
}

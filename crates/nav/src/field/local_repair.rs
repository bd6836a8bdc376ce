//! Local repair: getting the walkers beside an edit going again, ahead of the sweep.
//!
//! It makes the same visits as the sweep, but outwards from one edit, and stops as soon as the
//! cells around that have legal steps. All that it makes dirty is also deferred to the sweep, so
//! it can give up at any point.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::node::{Flag, Node};
use super::queue::Heap;
use super::sweep::Sweep;
use super::visit::{Visitor, visit};
use super::{FlowField, Guidance, block_around};
use crate::{Cell, NavMap};

/// The work after which an edit is left to the sweep.
pub(super) const MAX_WORK_PER_EDIT: u32 = 16_384;

/// How often to look whether the sweep or another edit has made an edit's local repair needless.
const CHECK_INTERVAL: u32 = 64;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct LocalRepair {
    /// Edited cells, oldest first.
    pub edits: VecDeque<Cell>,
    /// The dirty cells around the first edit.
    pub queue: Heap,
    /// The work done for the first edit.
    pub work: u32,
    /// Whether the odd unit of the latest budget went to local repair.
    pub had_odd_unit: bool,
}

struct Repair<'a> {
    queue: &'a mut Heap,
    sweep: &'a mut Sweep,
}

impl LocalRepair {
    /// Half of the work, so that neither local repair nor the sweep starves, even at one unit a call.
    pub fn share_of(&mut self, max_work: u32) -> u32 {
        if self.edits.is_empty() || max_work.is_multiple_of(2) {
            return max_work / 2;
        }
        self.had_odd_unit = !self.had_odd_unit;
        max_work / 2 + u32::from(self.had_odd_unit)
    }

    pub fn bytes(&self) -> usize {
        4 * self.edits.len() + 16 * self.queue.len()
    }
}

impl FlowField {
    /// Works until no edit is left or `max_work` is used, and returns the work.
    pub(super) fn repair_locally(&mut self, map: &NavMap, max_work: u32) -> u32 {
        let mut work = 0;
        while work < max_work
            && let Some(&edit) = self.local_repair.edits.front()
        {
            work += 1;
            self.local_repair.work += 1;
            if !self.repair_around(map, edit) || self.local_repair.work >= MAX_WORK_PER_EDIT {
                self.tiles.node_mut(edit).lower(Flag::Damaged);
                self.local_repair.edits.pop_front();
                self.local_repair.queue.clear();
                self.local_repair.work = 0;
            }
        }
        work
    }

    /// Does one unit of work for `edit`, and returns whether more would help.
    fn repair_around(&mut self, map: &NavMap, edit: Cell) -> bool {
        let Self { tiles, sweep, local_repair: LocalRepair { queue, work, .. }, .. } = self;
        if *work == 1 {
            let nodes = block_around(edit).map(|cell| (tiles.node(cell), cell));
            let dirty = nodes.filter(|(node, _)| node.has(Flag::Dirty));
            queue.extend(dirty.map(|(node, cell)| Reverse((node.bucket(), cell))));
        } else {
            let next = queue.pop().filter(|entry| entry.0.0 <= sweep.horizon);
            let Some(Reverse((bucket, cell))) = next else { return false };
            visit(map.grid(), tiles, (bucket, cell), &mut Repair { queue, sweep });
            let is_beside = cell.x.abs_diff(edit.x) <= 1 && cell.y.abs_diff(edit.y) <= 1;
            if !is_beside && !work.is_multiple_of(CHECK_INTERVAL) {
                return true;
            }
        }
        block_around(edit).any(|cell| self.guide(map, cell) == Guidance::Pending)
    }
}

impl Visitor for Repair<'_> {
    fn enqueue(&mut self, node: &mut Node, cell: Cell) {
        self.queue.push(Reverse((node.bucket(), cell)));
        self.sweep.defer(node, cell);
    }

    fn note_loss(&mut self, node: &mut Node, cell: Cell) {
        self.sweep.note_loss(node, cell);
    }
}

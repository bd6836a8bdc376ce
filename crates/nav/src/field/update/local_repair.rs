//! Local repair: getting the agents beside an edit going again, ahead of the sweep.
//!
//! It makes the same visits as the sweep, but outwards from one edit, and stops as soon as the
//! cells around that have legal steps. All that it makes dirty is also deferred to the sweep, so
//! it can give up at any point.

use std::cmp::Reverse;
use std::collections::VecDeque;

use super::sweep::Sweep;
use super::visit::{Repairer, Visitor, visit};
use crate::field::state::{Flag, Goals, Guidance, Heap, Node, Nodes, Tiles, guide};
use crate::geometry::{Cell, Direction};
use crate::map::NavMap;

/// The work after which an edit is left to the sweep.
pub(crate) const MAX_WORK_PER_EDIT: u32 = 16_384;

/// How often to look whether the sweep or another edit has made an edit's local repair needless.
const CHECK_INTERVAL: u32 = 64;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct LocalRepair {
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

    /// Works until no edit is left or `max_work` is used, and returns the work.
    pub fn run(
        &mut self,
        map: &NavMap,
        goals: &Goals,
        tiles: &mut Tiles,
        sweep: &mut Sweep,
        max_work: u32,
    ) -> u32 {
        let mut work = 0;
        while work < max_work
            && let Some(&edit) = self.edits.front()
        {
            work += 1;
            self.work += 1;
            let is_pending = |tiles: &Tiles| {
                block_around(edit).any(|cell| guide(goals, tiles, map, cell) == Guidance::Pending)
            };
            let goes_on = if self.work == 1 {
                let nodes = block_around(edit).map(|cell| (tiles.node(cell), cell));
                let dirty = nodes.filter(|(node, _)| node.has(Flag::Dirty));
                self.queue.extend(dirty.map(|(node, cell)| Reverse((node.bucket(), cell))));
                is_pending(tiles)
            } else if let Some(Reverse((bucket, cell))) = self.queue.pop()
                && bucket <= sweep.horizon
            {
                let queue = &mut self.queue;
                visit(map, tiles, (bucket, cell), &mut Repair { queue, sweep });
                let is_beside = cell.x.abs_diff(edit.x) <= 1 && cell.y.abs_diff(edit.y) <= 1;
                !is_beside && !self.work.is_multiple_of(CHECK_INTERVAL) || is_pending(tiles)
            } else {
                false
            };
            if !goes_on || self.work >= MAX_WORK_PER_EDIT {
                tiles.node_mut(edit).remove(Flag::Edited);
                self.edits.pop_front();
                self.queue.clear();
                self.work = 0;
            }
        }
        work
    }
}

impl Visitor for Repair<'_> {
    fn enqueue(&mut self, node: &mut Node, cell: Cell) {
        self.queue.push(Reverse((node.bucket(), cell)));
        self.sweep.defer(node, cell);
    }
}

impl Repairer for Repair<'_> {
    fn note_loss(&mut self, node: &mut Node, cell: Cell) {
        self.sweep.note_loss(node, cell);
    }
}

/// `cell` and its eight neighbours.
pub(crate) fn block_around(cell: Cell) -> impl Iterator<Item = Cell> {
    Direction::ALL.into_iter().map(move |direction| cell.step(direction)).chain([cell])
}

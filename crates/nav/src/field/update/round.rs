//! The sweep visits dirty cells in rounds, each from the goals outwards.
//!
//! A round takes the edits made before it began. Later ones wait for the next, so no stream of
//! edits can keep a round from reaching the far end. A round has three parts:
//!
//! 1. It visits everything within the horizon.
//! 2. It moves the horizon out to cover requests. If edits are waiting, it spends no more on
//!    this than on the first part.
//! 3. It takes the old step from cells that are still beyond the horizon.
//!
//! The horizon never falls, so it must not rise in vain, or a field would creep outwards with
//! every swing of a door. It therefore follows requested cells only. Other cells that an edit
//! has pushed beyond it lose their step, and an agent there has to ask.

use super::jobs::{MIN_SHARED_VISITS, Workers};
use super::sweep::Sweep;
use super::visit::{Visitor, visit};
use crate::field::state::{Flag, Goals, LAST_BUCKET, Node, Nodes, Tiles};
use crate::geometry::Cell;
use crate::map::NavMap;

/// How many buckets the horizon moves for requests that were cut off before they were served.
/// Otherwise a door that is always shut at the wrong moment could starve them.
const HORIZON_STEP: u64 = 8;

impl Sweep {
    /// Works until the sweep is idle or `max_work` is used, and returns the work.
    pub fn run(
        &mut self,
        map: &NavMap,
        goals: &mut Goals,
        tiles: &mut Tiles,
        (max_work, workers): (u32, Workers<'_>),
    ) -> u32 {
        let mut work = 0;
        while work < max_work && !self.is_idle() {
            let mut visits = 0;
            if let Some(goal) = goals.seed_next() {
                if map.grid().is_open(goal) {
                    let mut node = tiles.node_mut(goal);
                    node.set_goal();
                    node.insert(Flag::Dirty);
                    self.enqueue(&mut node, goal);
                }
            } else if let Some(cell) = self.intake.pop() {
                let mut node = tiles.node_mut(cell);
                node.remove(Flag::Deferred);
                if node.has(Flag::Dirty) {
                    self.enqueue(&mut node, cell);
                }
            } else if !self.queue.sift(tiles) {
                let first = self.queue.first_bucket();
                if let Some(bucket) = first.filter(|&bucket| bucket <= self.horizon) {
                    visits = self.visit_bucket(map, tiles, bucket, (max_work - work, workers));
                } else if let Some(&cell) = self.awaited.last() {
                    self.cover(tiles, cell, first, goals.are_reachable(map, cell));
                } else if let Some(cell) = self.stranded.pop() {
                    self.clear_step(tiles, cell);
                } else {
                    self.begin_round();
                }
            }
            work += visits.max(1);
        }
        if self.is_idle() {
            self.credit = 0;
        }
        work
    }

    fn visit_bucket(
        &mut self,
        map: &NavMap,
        tiles: &mut Tiles,
        bucket: u64,
        (max_work, workers): (u32, Workers<'_>),
    ) -> u32 {
        self.queue.cursor = bucket;
        let mut work = 0;
        let count = self.queue.current().len().min(max_work as usize);
        if count >= MIN_SHARED_VISITS {
            let mut cells = std::mem::take(&mut self.batch);
            let current = self.queue.current();
            cells.extend(current.drain(current.len() - count..));
            // What a visit improves lies in a later bucket.
            let queue = &mut self.queue;
            let enqueue = |node: Node, cell| queue.push(node.bucket(), cell);
            self.jobs.visit(map, tiles, (bucket, &mut cells), workers, enqueue);
            cells.drain(..).for_each(|cell| visit(map, tiles, (bucket, cell), self));
            (self.batch, work) = (cells, count as u32);
        }
        while work < max_work
            && let Some(cell) = self.queue.pop()
        {
            visit(map, tiles, (bucket, cell), self);
            work += 1;
        }
        self.credit = if bucket <= self.old_horizon {
            self.credit.saturating_add(work)
        } else {
            self.credit.saturating_sub(work)
        };
        work
    }

    /// Works towards covering the last cell of `awaited`. `beyond` is the first queued bucket.
    fn cover(&mut self, tiles: &mut Tiles, cell: Cell, beyond: Option<u64>, is_reachable: bool) {
        let beyond = beyond.filter(|&bucket| bucket < LAST_BUCKET);
        let edits_wait = !self.deferred.is_empty();
        let has_step = tiles.step(cell).is_some();
        let mut node = tiles.node_mut(cell);
        if node.has(Flag::Requested) && !self.covers(*node) {
            if edits_wait && node.remove(Flag::RecentlyLost) {
                return self.postponed.extend(self.awaited.pop());
            }
            match beyond {
                Some(bucket) if is_reachable && (!edits_wait || self.credit > 0) => {
                    return self.horizon = bucket;
                }
                _ if is_reachable && edits_wait => return self.begin_round(),
                _ if !has_step && std::mem::take(&mut self.have_regions_changed) => {
                    self.horizon = (self.horizon + HORIZON_STEP).min(LAST_BUCKET - 1);
                }
                _ => {}
            }
            node.remove(Flag::Requested);
        }
        node.remove(Flag::Awaited);
        self.awaited.pop();
    }

    /// Takes the step from a stranded cell, unless it is covered again or soon may be.
    fn clear_step(&mut self, tiles: &mut Tiles, cell: Cell) {
        let (mut node, step) = (tiles.node(cell), tiles.step(cell));
        let may_return = node.remove(Flag::RecentlyLost) || node.has(Flag::Requested);
        let is_spared = may_return && !self.deferred.is_empty() && !self.covers(node);
        if is_spared {
            self.spared.push(cell);
        } else {
            node.remove(Flag::Stranded);
        }
        tiles.set(cell, node, step.filter(|_| is_spared || self.covers(node)));
    }

    fn begin_round(&mut self) {
        std::mem::swap(&mut self.intake, &mut self.deferred);
        self.queue.rewind(&mut self.intake);
        self.awaited.append(&mut self.postponed);
        self.stranded.append(&mut self.spared);
        // Enough to move the horizon once, however little there is to repair.
        self.credit = 1;
        self.old_horizon = self.horizon;
    }
}

//! The end of a round: moving the horizon out to requests, and giving up what lies beyond it.
//!
//! The horizon never falls, so it must not rise in vain, or a field would creep outwards with
//! every swing of a door. It therefore follows requested cells only. Other cells that an edit
//! has pushed beyond it lose their step, and an agent there has to ask.

use super::sweep::Sweep;
use crate::field::state::{Flag, LAST_BUCKET, Tiles};
use crate::geometry::Cell;

/// How many buckets the horizon moves for requests that were cut off before they were served.
/// Otherwise a door that is always shut at the wrong moment could starve them.
const HORIZON_STEP: u64 = 8;

impl Sweep {
    /// Does one unit of work, given the first bucket beyond the horizon.
    pub fn finish_round(
        &mut self,
        tiles: &mut Tiles,
        beyond: Option<u64>,
        is_reachable: impl Fn(Cell) -> bool,
    ) {
        if let Some(&cell) = self.awaited.last() {
            let beyond = beyond.filter(|&bucket| bucket < LAST_BUCKET);
            self.extend_to(tiles, cell, beyond, is_reachable(cell));
        } else if let Some(cell) = self.stranded.pop() {
            self.clear_step(tiles, cell);
        } else {
            self.begin_round();
        }
    }

    /// Works towards covering the last cell of `awaited`.
    fn extend_to(
        &mut self,
        tiles: &mut Tiles,
        cell: Cell,
        beyond: Option<u64>,
        is_reachable: bool,
    ) {
        let edits_wait = !self.deferred.is_empty();
        let has_step = tiles.step(cell).is_some();
        let node = tiles.node_mut(cell);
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

//! The invariants of a field, as a check against a map.

use super::flow_field::FlowField;
use super::state::{Flag, Goals, Nodes, open_hops};
use super::update::is_supported;
use crate::geometry::Cell;
use crate::map::NavMap;

impl FlowField {
    /// Whether this is a sound field for `map` as it is now. It reads the whole field.
    ///
    /// Check a field from an untrusted source with it. One that does not fit never panics or
    /// gives an illegal step, but its guidance may be wrong.
    pub fn fits(&self, map: &NavMap) -> bool {
        let grid = map.grid();
        let is_seed = |&goal: &Cell| !grid.is_open(goal) || self.tiles.node(goal).distance() == 0;
        let (seeded, unseeded) = self.goals.cells.split_at(self.goals.seeded);
        let fresh_goals = Goals::new(map, self.goals().iter().copied());
        (self.tiles.width, self.tiles.height) == (grid.width(), grid.height())
            && self.goals == Goals { seeded: seeded.len(), ..fresh_goals }
            && seeded.iter().all(is_seed)
            && (unseeded.is_empty() || self.sweep.horizon == 0)
            && self.tiles.cells().all(|cell| self.is_sound(map, cell))
            && self.lists_match_flags()
    }

    fn is_sound(&self, map: &NavMap, cell: Cell) -> bool {
        let grid = map.grid();
        let (node, step) = (self.tiles.node(cell), self.tiles.step(cell));
        let is_tracked = self.sweep.covers(node)
            || (step.is_none() || node.has(Flag::Stranded))
                && (!node.has(Flag::Requested) || node.has(Flag::Awaited));
        if !node.is_reached() {
            return is_tracked && !node.has(Flag::Dirty) && !node.has(Flag::ViaLink);
        }
        let is_goal = self.goals.is_seeded(cell);
        if !is_tracked || !grid.is_open(cell) || is_goal != (node.distance() == 0) {
            return false;
        }
        if node.has(Flag::Dirty) {
            return true;
        }
        let mut steps = grid.legal_steps(cell);
        self.sweep.covers(node)
            && step == node.step()
            && is_supported(map, &self.tiles, cell)
            && open_hops(map, map.hops().entering(cell)).all(|hop| {
                self.tiles.node(hop.from).distance() <= node.distance() + u64::from(hop.cost)
            })
            && steps.all(|direction| {
                let next = cell.step(direction);
                let offer = node.distance() + u64::from(grid.step_cost(next, direction.turned(4)));
                self.tiles.node(next).distance() <= offer
            })
    }

    /// Whether each cell whose flag promises a place in a list has one.
    fn lists_match_flags(&self) -> bool {
        let sweep = &self.sweep;
        let holds_all = |flag, mut listed: Vec<Cell>| {
            listed.sort_unstable();
            let mut flagged = self.tiles.cells().filter(|&cell| self.tiles.node(cell).has(flag));
            flagged.all(|cell| listed.binary_search(&cell).is_ok())
        };
        let deferred = [&sweep.deferred[..], &sweep.intake].concat();
        let due =
            sweep.queue.entries().filter(|&(bucket, cell)| self.tiles.node(cell).is_due(bucket));
        holds_all(Flag::Dirty, due.map(|(_, cell)| cell).chain(deferred.iter().copied()).collect())
            && holds_all(Flag::Deferred, deferred)
            && holds_all(Flag::Awaited, [&sweep.awaited[..], &sweep.postponed].concat())
            && holds_all(Flag::Stranded, [&sweep.stranded[..], &sweep.spared].concat())
            && holds_all(Flag::Edited, self.local_repair.edits.iter().copied().collect())
    }
}

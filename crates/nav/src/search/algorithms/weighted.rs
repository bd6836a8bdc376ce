//! A* from cell to cell, for ground whose cost changes too often for jumps to pay.
//!
//! The queue is sorted roughly. A cell may be improved and expanded again, and the search ends only
//! when no bucket can undercut the goal.

use super::batch::{Batch, Ground, MOST_VISITS, Visit};
use super::buckets::Buckets;
use super::goal::Goal;
use super::nodes::{Node, Nodes};
use super::trace::Trace;
use super::work::{self, Budget, Halt};
use crate::geometry::{Cell, Leg};
use crate::map::NavMap;

/// How many cells are taken off the queue at once.
const BATCH: usize = MOST_VISITS / 2;

#[derive(Clone, Default)]
pub(crate) struct WeightedSearch {
    pub nodes: Nodes,
    pub queue: Buckets<Visit>,
    /// The cheapest goal so far.
    pub best: Option<Cell>,
    /// Empty between runs, as the map may change.
    ground: Ground,
}

impl WeightedSearch {
    pub fn begin(&mut self, map: &NavMap, start: Cell, goal: impl Goal) {
        self.nodes.reset(map.grid().width(), map.grid().height());
        self.queue.reset(goal.estimate(start).into());
        self.best = None;
        self.enter(start, 0, goal);
    }

    /// Goes on until it can trace the way to a goal, and returns that goal and its cost. The last batch
    /// may exceed the budget.
    pub fn run(
        &mut self,
        map: &NavMap,
        goal: impl Goal,
        work: &mut Budget,
        trace: &mut Trace,
    ) -> Result<(Cell, u64), Halt> {
        let outcome = self.run_batches(map, goal, work, trace);
        self.ground.clear();
        outcome
    }

    fn run_batches<G: Goal>(
        &mut self,
        map: &NavMap,
        goal: G,
        work: &mut Budget,
        trace: &mut Trace,
    ) -> Result<(Cell, u64), Halt> {
        let mut batch = Batch::new();
        while !work.is_exceeded() {
            let limit = self.best.map_or(u64::MAX, |best| self.nodes.at(best).cost());
            let Some(visits) = self.queue.take(BATCH, limit) else {
                let best = self.best.ok_or(Halt::Exhausted)?;
                self.trace_back(map, best, trace).ok_or(Halt::Exhausted)?;
                return Ok((best, limit));
            };
            let mut count = visits.len();
            batch.visits[..count].copy_from_slice(visits);
            count = self.expand(&mut batch, count, map, goal, work);
            // Expanding these at once is a little out of order, but spares them the queue.
            let is_goal = |visit: &Visit| goal.contains(Cell::from_bits(visit.cell));
            if G::LOOK_UP == 0
                && count <= MOST_VISITS
                && !batch.improved[..count].iter().fold(false, |any, it| any | is_goal(it))
            {
                batch.visits[..count].copy_from_slice(&batch.improved[..count]);
                count = self.expand(&mut batch, count, map, goal, work);
            }
            batch.improved[..count].iter().for_each(|&visit| self.push(visit, goal));
        }
        Err(Halt::OutOfWork)
    }

    /// Expands the first `count` visits of `batch`, and returns the number of cells that steps improved.
    #[inline(always)]
    fn expand(
        &mut self,
        batch: &mut Batch,
        count: usize,
        map: &NavMap,
        goal: impl Goal,
        work: &mut Budget,
    ) -> usize {
        work.spend(count as u64 * (work::CELL + goal.work_of_estimate()));
        self.ground.cover(&self.nodes, map);
        let (step_count, has_links) = batch.choose_steps(count, &self.nodes, &self.ground, map);
        if has_links {
            batch.visits[..count].iter().for_each(|&visit| self.take_links(visit, map, goal));
        }
        batch.take_steps(step_count, &mut self.nodes, &mut self.ground, map)
    }

    #[inline(always)]
    fn push(&mut self, visit @ Visit { node, cell, .. }: Visit, goal: impl Goal) {
        let cell = Cell::from_bits(cell);
        let rest = goal.estimate(cell);
        if rest == 0 && goal.contains(cell) {
            let is_best = self.best.is_none_or(|best| node.is_cheaper_than(self.nodes.at(best)));
            self.best = is_best.then_some(cell).or(self.best);
        } else {
            self.queue.push(node.cost() + u64::from(rest), visit);
        }
    }

    #[cold]
    fn take_links(&mut self, Visit { node, cell, .. }: Visit, map: &NavMap, goal: impl Goal) {
        for hop in map
            .hops()
            .leaving(Cell::from_bits(cell))
            .iter()
            .filter(|hop| map.grid().is_open(hop.to))
        {
            self.enter(hop.to, node.cost() + u64::from(hop.cost), goal);
        }
    }

    /// Reaches `cell` other than by a step.
    fn enter(&mut self, cell: Cell, cost: u64, goal: impl Goal) {
        let (node, index) = (Node::new(cost, None), self.nodes.index(cell));
        if node.is_cheaper_than(self.nodes.nodes[index]) {
            self.nodes.nodes[index] = node;
            self.push(Visit { node, cell: cell.to_bits(), index: index as u32 }, goal);
        }
    }

    /// Costs fall towards the start, unless a link has gone or the nodes come from a damaged save.
    fn trace_back(&mut self, map: &NavMap, mut cell: Cell, trace: &mut Trace) -> Option<()> {
        let mut node = self.nodes.at(cell);
        while node.cost() > 0 {
            if let Some(direction) = node.arrival() {
                trace.prepend(Leg { direction, steps: 1 });
                cell = cell.step(direction.turned(4));
            } else {
                let hops = map.hops().entering(cell).iter();
                let hop =
                    *hops.min_by_key(|it| self.nodes.at(it.from).cost() + u64::from(it.cost))?;
                trace.prepend_hop(hop);
                cell = hop.from;
            }
            let parent = map.grid().contains(cell).then(|| self.nodes.at(cell));
            node = parent.filter(|parent| parent.is_cheaper_than(node))?;
        }
        Some(())
    }
}

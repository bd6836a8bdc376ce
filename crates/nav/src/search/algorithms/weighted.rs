//! A* from cell to cell, for ground whose cost changes too often for jumps to pay.
//!
//! Whether a step improves a cell is a coin toss to the processor, and a wrong guess costs more than the
//! step. So cells are expanded in batches, by three loops that keep or drop an item without a branch.
//!
//! The queue is sorted roughly. A cell may be improved and expanded again, and the search ends only
//! when no bucket can undercut the goal.

use std::hint::select_unpredictable;

use super::buckets::Buckets;
use super::goal::Goal;
use super::nodes::{Node, Nodes};
use super::trace::Trace;
use super::work::{self, Budget, Halt};
use crate::geometry::{Cell, Direction, Leg};
use crate::map::NavMap;

const BATCH: usize = 64;
const MOST_STEPS: usize = BATCH * 8;

#[derive(Clone, Default)]
pub(crate) struct WeightedSearch {
    pub nodes: Nodes,
    pub queue: Buckets<Visit>,
    /// The cheapest goal so far.
    pub best: Option<Cell>,
}

/// A cell, and its node at the time. It is out of date if the node has changed since.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Visit {
    pub node: Node,
    pub cell: Cell,
    /// Of the node.
    pub index: u32,
}

/// What one batch passes from loop to loop.
struct Batch {
    visits: [Visit; BATCH],
    /// Each is the index of a visit above a direction.
    steps: [u16; MOST_STEPS + 8],
    improved: [Visit; MOST_STEPS],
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
        let none = Visit::default();
        let mut batch = Batch { visits: [none; _], steps: [0; _], improved: [none; _] };
        while !work.is_exceeded() {
            let limit = self.best.map_or(u64::MAX, |best| self.nodes.at(best).cost());
            let Some(visits) = self.queue.take(BATCH, limit) else {
                let best = self.best.ok_or(Halt::Exhausted)?;
                return self
                    .trace_back(map, best, trace)
                    .map(|()| (best, limit))
                    .ok_or(Halt::Exhausted);
            };
            work.spend(visits.len() as u64 * (work::CELL + goal.work_of_estimate()));
            let (step_count, has_links) = batch.list_steps(visits, &self.nodes, map);
            let visit_count = if has_links { visits.len() } else { 0 };
            let improved_count = batch.take_steps(step_count, &mut self.nodes, map);
            batch.improved[..improved_count].iter().for_each(|&visit| self.push(visit, goal));
            batch.visits[..visit_count].iter().for_each(|&visit| self.take_links(visit, map, goal));
        }
        Err(Halt::OutOfWork)
    }

    #[inline(always)]
    fn push(&mut self, visit @ Visit { node, cell, .. }: Visit, goal: impl Goal) {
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
        for hop in map.hops().leaving(cell).iter().filter(|hop| map.grid().is_open(hop.to)) {
            self.enter(hop.to, node.cost() + u64::from(hop.cost), goal);
        }
    }

    /// Reaches `cell` other than by a step.
    fn enter(&mut self, cell: Cell, cost: u64, goal: impl Goal) {
        let (node, index) = (Node::new(cost, None), self.nodes.index(cell));
        if node.is_cheaper_than(self.nodes.nodes[index]) {
            self.nodes.nodes[index] = node;
            self.push(Visit { node, cell, index: index as u32 }, goal);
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

impl Batch {
    /// Returns the number of steps that are worth taking, and whether a link leaves any of the cells.
    #[inline(always)]
    fn list_steps(&mut self, visits: &[Visit], nodes: &Nodes, map: &NavMap) -> (usize, bool) {
        let (mut count, mut links) = (0, 0);
        for (number, (&visit, copy)) in (0u16..).zip(visits.iter().zip(&mut self.visits)) {
            *copy = visit;
            let steps = match visit.node.arrival() {
                Some(arrival) => {
                    let steps = map.successors(visit.cell)[arrival as usize];
                    links |= steps.rotate_right(arrival as u32);
                    steps
                }
                None => {
                    links = u8::MAX;
                    map.grid().legal_steps(visit.cell).0
                }
            };
            let is_current = nodes.nodes[visit.index as usize] == visit.node;
            let steps = usize::from(select_unpredictable(is_current, steps, 0));
            let list = DIRECTION_LISTS[steps].map(|direction| number << 3 | direction);
            self.steps[count % MOST_STEPS..][..8].copy_from_slice(&list);
            count += usize::from(DIRECTION_COUNTS[steps]);
        }
        (count, links >> 4 & 1 == 1)
    }

    /// Returns the number of steps that improved a cell.
    #[inline(always)]
    fn take_steps(&mut self, step_count: usize, nodes: &mut Nodes, map: &NavMap) -> usize {
        let mut count = 0;
        for &step in &self.steps[..step_count] {
            let from = self.visits[usize::from(step) / 8 % BATCH];
            let direction = Direction::ALL[usize::from(step) % 8];
            let cell = from.cell.step(direction);
            let step_cost = STEP_COSTS[direction as usize] * map.grid().factor(cell);
            let node = Node::new(from.node.cost() + u64::from(step_cost), Some(direction));
            let index = nodes.index(cell);
            let place = &mut nodes.nodes[index];
            let is_cheaper = node.is_cheaper_than(*place);
            *place = select_unpredictable(is_cheaper, node, *place);
            self.improved[count % MOST_STEPS] = Visit { node, cell, index: index as u32 };
            count += usize::from(is_cheaper);
        }
        count
    }
}

const STEP_COSTS: [u32; 8] = [2378, 3363, 2378, 3363, 2378, 3363, 2378, 3363];

/// For each set of directions, their numbers.
static DIRECTION_LISTS: [[u16; 8]; 256] = {
    let mut lists = [[0; 8]; 256];
    let mut entry = 0;
    while entry < 256 * 8 {
        let (set, direction) = (entry / 8, entry % 8);
        if set >> direction & 1 == 1 {
            lists[set][(set % (1 << direction)).count_ones() as usize] = direction as u16;
        }
        entry += 1;
    }
    lists
};

/// Not every processor has an instruction for it.
static DIRECTION_COUNTS: [u8; 256] = {
    let mut counts = [0; 256];
    let mut set = 0;
    while set < 256 {
        counts[set] = set.count_ones() as u8;
        set += 1;
    }
    counts
};

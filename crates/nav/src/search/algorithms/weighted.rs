//! A* from cell to cell, for ground whose cost changes too often for jumps to pay.
//!
//! Whether a step improves a cell is a coin toss to the processor, and a wrong guess costs more than the
//! step. So cells are expanded in batches, by three loops that keep or drop an item without a branch.
//!
//! The queue is sorted roughly. A cell may be improved and expanded again, and the search ends only
//! when no bucket can undercut the goal.

use std::hint::{black_box, select_unpredictable};

use super::buckets::Buckets;
use super::goal::Goal;
use super::nodes::{Node, Nodes};
use super::step_lists::list_steps;
use super::trace::Trace;
use super::work::{self, Budget, Halt};
use crate::geometry::{Cell, Direction, Leg};
use crate::map::{NavMap, TILE_AREA, TILE_SIDE, Tiling};

const BATCH: usize = 64;
const MOST_VISITS: usize = BATCH * 2;
const MOST_STEPS: usize = MOST_VISITS * 8;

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
    /// As [`Cell::to_bits`] gives it.
    pub cell: u32,
    /// Of the node.
    pub index: u32,
}

/// What one batch passes from loop to loop.
struct Batch {
    visits: [Visit; MOST_VISITS],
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
    pub fn run<G: Goal>(
        &mut self,
        map: &NavMap,
        goal: G,
        work: &mut Budget,
        trace: &mut Trace,
    ) -> Result<(Cell, u64), Halt> {
        let none = Visit::default();
        let mut batch = Batch { visits: [none; _], steps: [0; _], improved: [none; _] };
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
                && !batch.improved[..count].iter().any(is_goal)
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
        let (step_count, has_links) = batch.choose_steps(count, &self.nodes.nodes, map);
        if has_links {
            batch.visits[..count].iter().for_each(|&visit| self.take_links(visit, map, goal));
        }
        batch.take_steps(step_count, &mut self.nodes, map)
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

impl Batch {
    /// Returns the number of steps that are worth taking, and whether a link leaves any of the cells.
    #[inline(never)]
    fn choose_steps(&mut self, visit_count: usize, nodes: &[Node], map: &NavMap) -> (usize, bool) {
        let (mut count, mut links) = (0, 0);
        for (number, visit) in (0u16..).zip(&self.visits[..visit_count]) {
            let (cell, index) = (Cell::from_bits(visit.cell), visit.index as usize);
            let steps = match visit.node.arrival() {
                Some(arrival) => {
                    let steps = map.successors(cell)[index % TILE_AREA][arrival as usize];
                    links |= steps.rotate_right(arrival as u32);
                    steps
                }
                None => {
                    links = u8::MAX;
                    map.grid().legal_steps(cell).0
                }
            };
            let is_current = nodes[index] == visit.node;
            let steps = select_unpredictable(is_current, steps, 0);
            count += list_steps(&mut self.steps[count % MOST_STEPS..], number, steps);
        }
        (count, links >> 4 & 1 == 1)
    }

    /// Returns the number of steps that improved a cell.
    #[inline(never)]
    fn take_steps(&mut self, step_count: usize, nodes: &mut Nodes, map: &NavMap) -> usize {
        let (mut steps, mut count) = (&self.steps[..step_count], 0);
        let (extra_costs, width) = (map.grid().extra_costs(), usize::from(map.grid().width()));
        // Adding a tile moves the nodes, so it is done outside the loop that keeps them in registers.
        loop {
            let (tiling, directory, places) =
                (nodes.tiling, &nodes.directory[..], &mut nodes.nodes[..]);
            let beyond_tiles = loop {
                let [step, later @ ..] = steps else { return count };
                let from = &self.visits[usize::from(*step) / 8 % MOST_VISITS];
                let (offset, plain_step) = STEPS[usize::from(*step) % 8];
                let bits = from.cell.wrapping_add(offset);
                let cell = Cell::from_bits(bits);
                let index = directory[tiling.tile(cell)] as usize + Tiling::place(cell);
                let Some(place) = places.get_mut(index) else { break cell };
                let extra = extra_costs.get(usize::from(cell.y) * width + usize::from(cell.x));
                let node = from.node.then(Node(plain_step.into()), extra.copied().unwrap_or(0));
                let is_cheaper = node.is_cheaper_than(*place);
                *place = select_unpredictable(is_cheaper, node, *place);
                self.improved[count % MOST_STEPS] = Visit { node, cell: bits, index: index as u32 };
                (steps, count) = (later, count + usize::from(is_cheaper));
            };
            nodes.index(beyond_tiles);
            warm_up(map, beyond_tiles);
        }
    }
}

/// Reads all of the tile around `cell` into the cache at once, which is quicker than line by line.
#[inline(never)]
fn warm_up(map: &NavMap, cell: Cell) {
    let (grid, corner) = (map.grid(), Tiling::corner(cell));
    let lines = map.successors(cell).iter().step_by(8).map(|steps| u32::from(steps[0]));
    let rows = (0..TILE_SIDE as u16).map(|dy| grid.factor(Cell::new(corner.x, corner.y + dy)));
    black_box(lines.sum::<u32>() + rows.sum::<u32>());
}

/// For each direction, what a step adds to the bits of a cell, and its node on plain ground.
static STEPS: [(u32, u32); 8] = {
    let mut steps = [(0, 0); 8];
    let mut number = 0;
    while number < 8 {
        let direction = Direction::ALL[number];
        let (dx, dy) = direction.offset();
        let node = Node::new(direction.cost() as u64, Some(direction));
        steps[number] = ((dy as i32 * 0x1_0000 + dx as i32) as u32, node.0 as u32);
        number += 1;
    }
    steps
};

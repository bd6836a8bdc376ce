//! Jump point search: A* that stops only at jump points, which lie at the corners of walls.
//!
//! Of equal paths it follows the one that takes its diagonal steps first. A diagonal jump
//! queues no cell of its own, only the jump points seen from it, so every node but the two ends
//! is one, reached from its parent by a diagonal leg and then a straight one.
//!
//! On a map with costs or links, jumps also end at its stops, and the exit of a link is a node too.

use super::frontier::{Frontier, Node};
use super::goal::Goal;
use super::scan::{Ray, Stop};
use super::trace::Trace;
use super::work::{self, Budget, Halt};
use crate::geometry::{Cell, DIAGONAL_COST, Direction, STRAIGHT_COST, octile_legs};
use crate::grid::{Grid, Surroundings};
use crate::map::NavMap;

/// What the first pass allows on top of the cost on open ground: this many cells, and a
/// fraction of that cost.
const FIRST_DETOUR_CELLS: u64 = 8;
const FIRST_DETOUR_DIVISOR: u64 = 4;
/// How much larger each later pass's allowance is.
const DETOUR_GROWTH: u64 = 4;

/// With fewer open cells than this to each stop, going from cell to cell is quicker.
const CELLS_PER_STOP: u32 = 24;
/// How often jumps may end at a stop on such a map.
const LEAST_PATIENCE: u32 = 64;

/// On open ground a jump runs to the edge of the map, however near the goal is. So a pass
/// ignores whatever cannot lie on a path within a cost limit, and the limit rises until
/// a path is found. Each pass is exact for paths within its limit.
#[derive(Clone)]
pub(crate) struct JumpSearch {
    /// Its first node is the start.
    pub frontier: Frontier,
    /// The cost to the nearest goal on open ground.
    pub shortest: u32,
    /// What this pass allows on top of that.
    pub detour: u64,
    /// The greatest total cost that is still of interest.
    pub limit: u64,
    pub unfinished: Vec<Jump>,
    /// How many more jumps may end at a stop. `None` on a plain map.
    pub patience: Option<u32>,
}

/// The rest of a diagonal jump during which the work ran out.
#[derive(Clone, Copy)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Jump {
    pub parent: u32,
    pub cell: Cell,
    pub cost: u64,
    pub direction: Direction,
}

impl JumpSearch {
    pub fn with_capacity(node_count: usize) -> Self {
        let frontier = Frontier::with_capacity(node_count);
        // A node has at most four diagonal jumps.
        let unfinished = Vec::with_capacity(4);
        Self { frontier, shortest: 0, detour: 0, limit: 0, unfinished, patience: None }
    }

    #[inline]
    pub fn begin(&mut self, map: &NavMap, start: Cell, goal: impl Goal, work: &mut Budget) {
        self.shortest = goal.estimate(start);
        self.detour = FIRST_DETOUR_CELLS * u64::from(STRAIGHT_COST)
            + u64::from(self.shortest) / FIRST_DETOUR_DIVISOR;
        self.patience = (!map.is_plain()).then(|| {
            // With few stops, jumps may take a part of the time that all cells would.
            let share = map.open_count() / CELLS_PER_STOP;
            let share = if map.stops().count < share { share } else { 0 };
            // Each of those cells would need an estimate, which many links make dear.
            let dearness = 1 + goal.work_of_estimate() / work::CELL;
            (u64::from(LEAST_PATIENCE + share) * dearness).try_into().unwrap_or(u32::MAX)
        });
        self.begin_pass(map.grid(), start, goal, work);
    }

    /// Goes on until it can trace the way to a goal, and returns that goal and its cost.
    #[inline]
    pub fn run(
        &mut self,
        map: &NavMap,
        goal: impl Goal,
        work: &mut Budget,
        trace: &mut Trace,
    ) -> Result<(Cell, u64), Halt> {
        let grid = map.grid();
        loop {
            let found = match self.patience {
                None => self.run_pass::<_, false>(map, goal, work),
                Some(_) => self.run_pass::<_, true>(map, goal, work),
            };
            match found {
                Err(Halt::Exhausted) if self.limit_of_pass(grid) < u64::MAX => {
                    self.detour *= DETOUR_GROWTH;
                    self.begin_pass(grid, self.frontier.node(0).cell, goal, work);
                }
                _ => return self.trace_back(map, found?, trace).ok_or(Halt::Exhausted),
            }
        }
    }

    fn limit_of_pass(&self, grid: &Grid) -> u64 {
        // A limit on the scale of the map saves less than a repeated pass costs.
        let largest = u64::from(grid.width().max(grid.height())) * u64::from(STRAIGHT_COST) / 3;
        let limit = u64::from(self.shortest).saturating_add(self.detour);
        if limit <= largest { limit } else { u64::MAX }
    }

    #[inline]
    fn begin_pass(&mut self, grid: &Grid, start: Cell, goal: impl Goal, work: &mut Budget) {
        self.limit = self.limit_of_pass(grid);
        self.unfinished.clear();
        self.frontier.clear();
        work.spend(work::JUMP_POINT);
        let node = Node { cost: 0, cell: start, parent: 0, arrival: None };
        self.frontier.offer(node, goal.estimate(start));
    }

    #[inline]
    fn run_pass<G: Goal, const HAS_STOPS: bool>(
        &mut self,
        map: &NavMap,
        goal: G,
        work: &mut Budget,
    ) -> Result<u32, Halt> {
        let mut pass = Pass::<G, HAS_STOPS> {
            map,
            frontier: &mut self.frontier,
            unfinished: &mut self.unfinished,
            goal,
            limit: self.limit,
            reach: (self.limit / u64::from(STRAIGHT_COST)).min(Grid::MAX_SIDE.into()) as usize,
            parent: 0,
            patience: self.patience.unwrap_or(0),
            work: *work,
        };
        let found = pass.reach_goal();
        (*work, self.limit) = (pass.work, pass.limit);
        self.patience = HAS_STOPS.then_some(pass.patience);
        found
    }

    /// `None` if a link has gone since the search took it.
    fn trace_back(&self, map: &NavMap, mut index: u32, trace: &mut Trace) -> Option<(Cell, u64)> {
        let goal = self.frontier.node(index);
        while index > 0 {
            let node = self.frontier.node(index);
            let parent = self.frontier.node(node.parent).cell;
            if node.arrival.is_some() {
                octile_legs(parent, node.cell).into_iter().rev().for_each(|leg| trace.prepend(leg));
            } else {
                trace.prepend_hop(*map.hops().between(parent, node.cell)?);
            }
            index = node.parent;
        }
        Some((goal.cell, goal.cost))
    }
}

struct Pass<'a, G, const HAS_STOPS: bool> {
    map: &'a NavMap,
    frontier: &'a mut Frontier,
    unfinished: &'a mut Vec<Jump>,
    goal: G,
    limit: u64,
    /// The most steps that a straight leg within the limit can have.
    reach: usize,
    /// The index of the node that is being expanded.
    parent: u32,
    patience: u32,
    work: Budget,
}

impl<G: Goal, const HAS_STOPS: bool> Pass<'_, G, HAS_STOPS> {
    fn reach_goal(&mut self) -> Result<u32, Halt> {
        while !self.work.is_exceeded()
            && let Some(Jump { parent, cell, cost, direction }) = self.unfinished.pop()
        {
            self.parent = parent;
            self.jump(Node { cost, cell, parent, arrival: None }, direction);
        }
        while !self.work.is_exceeded() {
            self.parent = self.frontier.pop().ok_or(Halt::Exhausted)?;
            let node = self.frontier.node(self.parent);
            if self.goal.contains(node.cell) {
                return Ok(self.parent);
            }
            if HAS_STOPS && self.patience == 0 {
                return Err(Halt::Uneven);
            }
            self.expand(node);
        }
        Err(Halt::OutOfWork)
    }

    fn expand(&mut self, node: Node) {
        if is_stop::<HAS_STOPS>(self.map, node.cell) {
            return self.expand_stop(node);
        }
        let grid = self.map.grid();
        let Some(ahead) = node.arrival else {
            for direction in Direction::ALL {
                self.jump(node, direction);
            }
            return;
        };
        if HAS_STOPS && ahead.is_diagonal() {
            // It was a stop until an edit.
            return self.expand_stop(node);
        }
        self.jump(node, ahead);
        for turn in [-1, 1] {
            let side = ahead.turned(2 * turn);
            let behind_side = node.cell.step(ahead.turned(3 * turn));
            if !grid.is_open(behind_side) && grid.is_open(node.cell.step(side)) {
                self.jump(node, side);
                self.jump(node, ahead.turned(turn));
            }
        }
    }

    #[inline(never)]
    fn expand_stop(&mut self, node: Node) {
        let (grid, hops) = (self.map.grid(), self.map.hops());
        self.work.spend(work::STOP);
        for hop in hops.leaving(node.cell).iter().filter(|hop| grid.is_open(hop.to)) {
            self.offer(hop.to, node.cost + u64::from(hop.cost), None);
        }
        let directions = match node.arrival {
            Some(arrival) => Surroundings::of(grid, node.cell).successors(arrival),
            None => grid.legal_steps(node.cell),
        };
        directions.for_each(|direction| self.jump(node, direction));
    }

    /// One that can meet neither a stop nor a cost is as quick as on a plain map.
    #[inline(always)]
    fn jump(&mut self, node: Node, direction: Direction) {
        let (grid, stops) = (self.map.grid(), self.map.stops());
        if HAS_STOPS && (stops.may_lie_towards(node.cell, direction) || grid.factor(node.cell) > 1)
        {
            self.jump_on::<true>(node, direction);
        } else {
            self.jump_on::<false>(node, direction);
        }
    }

    /// Each arm inlines its own loop, in which the direction is a constant.
    fn jump_on<const UNEVEN: bool>(&mut self, Node { cell, cost, .. }: Node, direction: Direction) {
        use Direction::*;
        match direction {
            East => self.jump_straight::<UNEVEN>(cell, cost, East),
            South => self.jump_straight::<UNEVEN>(cell, cost, South),
            West => self.jump_straight::<UNEVEN>(cell, cost, West),
            North => self.jump_straight::<UNEVEN>(cell, cost, North),
            SouthEast => self.jump_diagonally::<UNEVEN>(cell, cost, SouthEast),
            SouthWest => self.jump_diagonally::<UNEVEN>(cell, cost, SouthWest),
            NorthWest => self.jump_diagonally::<UNEVEN>(cell, cost, NorthWest),
            NorthEast => self.jump_diagonally::<UNEVEN>(cell, cost, NorthEast),
        }
    }

    #[inline(always)]
    fn jump_straight<const UNEVEN: bool>(&mut self, from: Cell, cost: u64, direction: Direction) {
        let ray = Ray::<UNEVEN>::new(self.map, from, direction);
        self.follow(ray, from, cost);
    }

    #[inline(always)]
    fn jump_diagonally<const UNEVEN: bool>(
        &mut self,
        mut cell: Cell,
        mut cost: u64,
        direction: Direction,
    ) {
        let (map, grid, goal) = (self.map, self.map.grid(), self.goal);
        let mut step_cost = 0;
        let mut left = Ray::<UNEVEN>::new(map, cell, direction.turned(-1));
        let mut right = Ray::<UNEVEN>::new(map, cell, direction.turned(1));
        while grid.allows_diagonal_step(cell, direction) {
            if self.work.is_exceeded() {
                return self.interrupt(cell, cost, direction);
            }
            cell = cell.step(direction);
            if !UNEVEN || step_cost == 0 {
                step_cost = u64::from(DIAGONAL_COST) * factor::<UNEVEN>(self.map, cell);
            }
            cost += step_cost;
            if goal.contains(cell) || is_stop::<UNEVEN>(map, cell) {
                return self.land::<UNEVEN>(cell, cost, direction);
            }
            if self.limit < u64::MAX && cost + u64::from(goal.estimate(cell)) > self.limit {
                return;
            }
            left.shift(direction);
            right.shift(direction);
            self.follow(left, cell, cost);
            self.follow(right, cell, cost);
        }
    }

    #[cold]
    fn interrupt(&mut self, cell: Cell, cost: u64, direction: Direction) {
        self.unfinished.push(Jump { parent: self.parent, cell, cost, direction });
    }

    /// Offers the jump point or the goal that the ray from `from` meets, if any.
    #[inline(always)]
    fn follow<const UNEVEN: bool>(&mut self, ray: Ray<'_, UNEVEN>, from: Cell, cost: u64) {
        let direction = ray.direction;
        let Stop { steps, is_jump_point, windows } = ray.scan(self.reach);
        self.work.spend(work::SCAN * windows + G::LOOK_UP);
        let steps = match self.goal.steps_along(from, direction, steps) {
            Some(to_goal) => to_goal,
            None if is_jump_point => steps as u16,
            None => return,
        };
        let cell = from.advance(direction, steps);
        let cost =
            cost + u64::from(steps) * u64::from(STRAIGHT_COST) * factor::<UNEVEN>(self.map, cell);
        self.land::<UNEVEN>(cell, cost, direction);
    }

    #[inline(always)]
    fn land<const UNEVEN: bool>(&mut self, cell: Cell, cost: u64, arrival: Direction) {
        self.patience = self.patience.saturating_sub(is_stop::<UNEVEN>(self.map, cell).into());
        self.offer(cell, cost, Some(arrival));
    }

    #[inline(never)]
    fn offer(&mut self, cell: Cell, cost: u64, arrival: Option<Direction>) {
        if HAS_STOPS && self.goal.work_of_estimate() > 0 {
            if self.frontier.find(cell).is_some_and(|known| known.cost <= cost) {
                return self.work.spend(work::SCAN);
            }
            self.work.spend(self.goal.work_of_estimate());
        }
        let remaining = self.goal.estimate(cell);
        if cost + u64::from(remaining) > self.limit {
            return;
        }
        if self.goal.contains(cell) {
            self.limit = cost;
        }
        self.work.spend(work::JUMP_POINT);
        let node = Node { cost, cell, parent: self.parent, arrival };
        self.frontier.offer(node, remaining);
    }
}

#[inline(always)]
fn is_stop<const UNEVEN: bool>(map: &NavMap, cell: Cell) -> bool {
    UNEVEN && map.stops().contains(map.grid(), cell)
}

/// The cost of `cell`, which is that of every cell of a leg that ends there.
#[inline(always)]
fn factor<const UNEVEN: bool>(map: &NavMap, cell: Cell) -> u64 {
    if UNEVEN { map.grid().factor(cell).into() } else { 1 }
}

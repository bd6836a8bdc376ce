//! Jump point search: A* that stops only at jump points, which lie at the corners of walls.
//!
//! Of equal paths it follows the one that takes its diagonal steps first. A diagonal jump
//! queues no cell of its own, only the jump points seen from it, so every node but the two ends
//! is one, reached from its parent by a diagonal leg and then a straight one.

use super::frontier::{Frontier, Node};
use super::goal::Goal;
use super::scan::{Ray, Stop};
use super::work::{self, Budget, Halt};
use crate::geometry::{Cell, DIAGONAL_COST, Direction, Leg, STRAIGHT_COST, octile_legs, prepend};
use crate::grid::Grid;

/// What the first pass allows on top of the cost on open ground: this many cells, and a
/// fraction of that cost.
const FIRST_DETOUR_CELLS: u64 = 8;
const FIRST_DETOUR_DIVISOR: u64 = 4;
/// How much larger each later pass's allowance is.
const DETOUR_GROWTH: u64 = 4;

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
        Self { frontier, shortest: 0, detour: 0, limit: 0, unfinished: Vec::with_capacity(4) }
    }

    #[inline]
    pub fn begin(
        &mut self,
        grid: &Grid,
        (start, goal): (Cell, impl Goal),
        shortest: u32,
        work: &mut Budget,
    ) {
        self.shortest = shortest;
        self.detour = FIRST_DETOUR_CELLS * u64::from(STRAIGHT_COST)
            + u64::from(shortest) / FIRST_DETOUR_DIVISOR;
        self.begin_pass(grid, start, goal, work);
    }

    /// Goes on until it can write the legs to a goal, last first, and returns that goal.
    #[inline]
    pub fn run(
        &mut self,
        grid: &Grid,
        goal: impl Goal,
        work: &mut Budget,
        legs: &mut Vec<Leg>,
    ) -> Result<Cell, Halt> {
        loop {
            let mut pass = self.pass(grid, goal, *work);
            let found = pass.reach_goal();
            (*work, self.limit) = (pass.work, pass.limit);
            match found {
                Err(Halt::Exhausted) if self.limit_of_pass(grid) < u64::MAX => {
                    self.detour *= DETOUR_GROWTH;
                    self.begin_pass(grid, self.frontier.node(0).cell, goal, work);
                }
                _ => return found.map(|index| self.trace_back(index, legs)),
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
    fn pass<'a, G>(&'a mut self, grid: &'a Grid, goal: G, work: Budget) -> Pass<'a, G> {
        let Self { frontier, unfinished, limit, .. } = self;
        let reach = (*limit / u64::from(STRAIGHT_COST)).min(Grid::MAX_SIDE.into()) as usize;
        Pass { grid, frontier, unfinished, goal, limit: *limit, reach, parent: 0, work }
    }

    fn trace_back(&self, goal_index: u32, legs: &mut Vec<Leg>) -> Cell {
        let mut node = self.frontier.node(goal_index);
        let goal = node.cell;
        while node.arrival.is_some() {
            let parent = self.frontier.node(node.parent);
            for leg in octile_legs(parent.cell, node.cell).into_iter().rev() {
                prepend(legs, leg);
            }
            node = parent;
        }
        goal
    }
}

struct Pass<'a, G> {
    grid: &'a Grid,
    frontier: &'a mut Frontier,
    unfinished: &'a mut Vec<Jump>,
    goal: G,
    limit: u64,
    /// The most steps that a straight leg within the limit can have.
    reach: usize,
    /// The index of the node that is being expanded.
    parent: u32,
    work: Budget,
}

impl<G: Goal> Pass<'_, G> {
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
            self.expand(node);
        }
        Err(Halt::OutOfWork)
    }

    fn expand(&mut self, node: Node) {
        let Some(ahead) = node.arrival else {
            for direction in Direction::ALL {
                self.jump(node, direction);
            }
            return;
        };
        self.jump(node, ahead);
        for turn in [-1, 1] {
            let side = ahead.turned(2 * turn);
            let behind_side = node.cell.step(ahead.turned(3 * turn));
            if !self.grid.is_open(behind_side) && self.grid.is_open(node.cell.step(side)) {
                self.jump(node, side);
                self.jump(node, ahead.turned(turn));
            }
        }
    }

    /// Each arm inlines its own loop, in which the direction is a constant.
    fn jump(&mut self, Node { cell, cost, .. }: Node, direction: Direction) {
        use Direction::*;
        match direction {
            East => self.jump_straight(cell, cost, East),
            South => self.jump_straight(cell, cost, South),
            West => self.jump_straight(cell, cost, West),
            North => self.jump_straight(cell, cost, North),
            SouthEast => self.jump_diagonally(cell, cost, SouthEast),
            SouthWest => self.jump_diagonally(cell, cost, SouthWest),
            NorthWest => self.jump_diagonally(cell, cost, NorthWest),
            NorthEast => self.jump_diagonally(cell, cost, NorthEast),
        }
    }

    #[inline(always)]
    fn jump_straight(&mut self, from: Cell, cost: u64, direction: Direction) {
        let ray = Ray::new(self.grid, from, direction);
        self.follow(ray, from, cost);
    }

    #[inline(always)]
    fn jump_diagonally(&mut self, mut cell: Cell, mut cost: u64, direction: Direction) {
        let (grid, goal) = (self.grid, self.goal);
        let mut left = Ray::new(grid, cell, direction.turned(-1));
        let mut right = Ray::new(grid, cell, direction.turned(1));
        while grid.allows_diagonal_step(cell, direction) {
            if self.work.is_exceeded() {
                return self.interrupt(cell, cost, direction);
            }
            cell = cell.step(direction);
            cost += u64::from(DIAGONAL_COST);
            if goal.contains(cell) {
                return self.offer(cell, cost, direction);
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
    fn follow(&mut self, ray: Ray<'_>, from: Cell, cost: u64) {
        let direction = ray.direction;
        let Stop { steps, is_jump_point, windows } = ray.scan(self.reach);
        self.work.spend(work::SCAN * windows + G::LOOK_UP);
        let steps = match self.goal.steps_along(from, direction, steps) {
            Some(to_goal) => to_goal,
            None if is_jump_point => steps as u16,
            None => return,
        };
        let cost = cost + u64::from(steps) * u64::from(STRAIGHT_COST);
        self.offer(from.advance(direction, steps), cost, direction);
    }

    #[inline(never)]
    fn offer(&mut self, cell: Cell, cost: u64, arrival: Direction) {
        let remaining = self.goal.estimate(cell);
        if cost + u64::from(remaining) > self.limit {
            return;
        }
        if self.goal.contains(cell) {
            self.limit = cost;
        }
        self.work.spend(work::JUMP_POINT);
        let node = Node { cost, cell, parent: self.parent, arrival: Some(arrival) };
        self.frontier.offer(node, remaining);
    }
}

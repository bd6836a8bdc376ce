//! Jump point search: A* that stops only at corners.
//!
//! Of equal routes it follows the one that takes its diagonal steps first. A diagonal jump
//! queues no cell of its own, only the corners seen from it, so every node but the two ends
//! is a corner, reached from its parent by a diagonal leg and then a straight one.

use super::frontier::{Frontier, Node};
use super::scan::{Ray, Stop};
use super::work::{self, Work};

use crate::{Cell, DIAGONAL_COST, Direction, Grid, STRAIGHT_COST};

/// What the first pass allows on top of the cost on open ground: this many cells, and a
/// fraction of that cost.
const FIRST_DETOUR_CELLS: u64 = 8;
const FIRST_DETOUR_DIVISOR: u64 = 4;
/// How much larger each later pass's allowance is.
const DETOUR_GROWTH: u64 = 4;

/// Searches between two cells of one region, and returns the index of the goal's node,
/// or `None` if the work runs out.
///
/// On open ground a jump runs to the edge of the map, however near the goal is. So a pass
/// ignores whatever cannot lie on a path within a cost limit, and the limit rises until
/// a path is found. Each pass is exact for paths within its limit.
pub(super) fn search(
    grid: &Grid,
    frontier: &mut Frontier,
    [start, goal]: [Cell; 2],
    work: &mut Work,
) -> Option<u32> {
    let shortest = u64::from(start.octile_cost(goal));
    // A limit on the scale of the map saves less than a repeated pass costs.
    let largest_limit = u64::from(grid.width().max(grid.height())) * u64::from(STRAIGHT_COST) / 3;
    let mut detour =
        FIRST_DETOUR_CELLS * u64::from(STRAIGHT_COST) + shortest / FIRST_DETOUR_DIVISOR;
    while shortest + detour <= largest_limit {
        let found = Pass::run(grid, frontier, start, goal, shortest + detour, work);
        if found.is_some() || work.is_overdrawn() {
            return found;
        }
        detour *= DETOUR_GROWTH;
    }
    Pass::run(grid, frontier, start, goal, u64::MAX, work)
}

struct Pass<'a> {
    grid: &'a Grid,
    frontier: &'a mut Frontier,
    goal: Cell,
    /// The greatest total cost that is still of interest.
    limit: u64,
    /// The most steps that a straight leg within the limit can have.
    reach: usize,
    /// The index of the node that is being expanded.
    parent: u32,
    work: Work,
}

impl<'a> Pass<'a> {
    fn run(
        grid: &'a Grid,
        frontier: &'a mut Frontier,
        start: Cell,
        goal: Cell,
        limit: u64,
        work: &mut Work,
    ) -> Option<u32> {
        frontier.clear();
        let mut pass = Self {
            grid,
            frontier,
            goal,
            limit,
            reach: (limit / u64::from(STRAIGHT_COST)).min(Grid::MAX_SIDE.into()) as usize,
            parent: 0,
            work: *work,
        };
        pass.offer(start, 0, None);
        let found = pass.reach_goal();
        *work = pass.work;
        found
    }

    fn reach_goal(&mut self) -> Option<u32> {
        while !self.work.is_overdrawn() {
            self.parent = self.frontier.pop()?;
            let node = self.frontier.node(self.parent);
            if node.cell == self.goal {
                return Some(self.parent);
            }
            self.expand(node);
        }
        None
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
            cell = cell.step(direction);
            cost += u64::from(DIAGONAL_COST);
            if cell == goal {
                return self.offer(cell, cost, Some(direction));
            }
            let is_too_far =
                self.limit < u64::MAX && cost + u64::from(cell.octile_cost(goal)) > self.limit;
            if is_too_far || self.work.is_overdrawn() {
                return;
            }
            left.shift(direction);
            right.shift(direction);
            self.follow(left, cell, cost);
            self.follow(right, cell, cost);
        }
    }

    /// Offers the corner or the goal that the ray from `from` meets, if any.
    #[inline(always)]
    fn follow(&mut self, ray: Ray<'_>, from: Cell, cost: u64) {
        let (goal, direction) = (self.goal, ray.direction);
        let (dx, dy) = direction.offset();
        let Stop { steps, is_corner, windows } = ray.scan(self.reach);
        self.work.spend(work::SCAN * windows);
        let is_goal_in_line = if dy == 0 { goal.y == from.y } else { goal.x == from.x };
        if !is_corner && !is_goal_in_line {
            return;
        }
        let to_goal = i32::from(dx) * (i32::from(goal.x) - i32::from(from.x))
            + i32::from(dy) * (i32::from(goal.y) - i32::from(from.y));
        let steps = if is_goal_in_line && (1..=steps as i32).contains(&to_goal) {
            to_goal as u16
        } else if is_corner {
            steps as u16
        } else {
            return;
        };
        let cost = cost + u64::from(steps) * u64::from(STRAIGHT_COST);
        self.offer(from.advance(direction, steps), cost, Some(direction));
    }

    #[inline(never)]
    fn offer(&mut self, cell: Cell, cost: u64, arrival: Option<Direction>) {
        let remaining = cell.octile_cost(self.goal);
        if cost + u64::from(remaining) > self.limit {
            return;
        }
        if cell == self.goal {
            self.limit = cost;
        }
        self.work.spend(work::CORNER);
        let node = Node { cost, cell, parent: self.parent, arrival };
        self.frontier.offer(node, remaining);
    }
}

//! A* from cell to cell, for ground whose costs differ.
//!
//! Nodes lie in small dense tiles that are handed out as the search reaches them, so memory
//! and clearing follow the search and not the map. Queue entries are totally ordered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::goal::Goal;
use super::work::{self, Budget, Halt};
use crate::geometry::{Cell, Direction, Leg, prepend};
use crate::grid::Grid;

const SIDE: usize = 16;
const AREA: usize = SIDE * SIDE;
const NO_TILE: u32 = u32::MAX;
const UNREACHED: u64 = u64::MAX;

#[derive(Clone, Default)]
pub(crate) struct WeightedSearch {
    tiles_per_row: usize,
    directory: Vec<u32>,
    /// For each cell, eight times its cost plus the direction of the step into it.
    tiles: Vec<[u64; AREA]>,
    /// For each tile, its position in `directory`.
    positions: Vec<u32>,
    /// Estimated total cost, then estimated remaining cost, then y and x.
    queue: BinaryHeap<Reverse<u128>>,
}

impl WeightedSearch {
    pub fn begin(&mut self, grid: &Grid, start: Cell) {
        self.clear(grid.width(), grid.height());
        *self.node(start) = 0;
        self.push(start, 0, 0);
    }

    /// Goes on until it can write the legs to a goal, last first, and returns that goal. The last
    /// cell may exceed the budget.
    pub fn run(
        &mut self,
        grid: &Grid,
        goal: impl Goal,
        work: &mut Budget,
        legs: &mut Vec<Leg>,
    ) -> Result<Cell, Halt> {
        // Every path pays for entering the goal. Without this a costly goal floods its surroundings.
        let entry_cost = goal.entry_cost(grid);
        let estimate = |cell| match goal.estimate(cell) {
            0 if goal.contains(cell) => 0,
            estimate => estimate + entry_cost,
        };
        while !work.is_exceeded() {
            let Reverse(entry) = self.queue.pop().ok_or(Halt::Exhausted)?;
            let (cell, cost, _) = unpack(entry);
            if *self.node(cell) / 8 != cost {
                continue;
            }
            work.spend(work::CELL);
            if goal.contains(cell) {
                return self.trace_back(grid, cell, legs).map(|()| cell);
            }
            for direction in grid.legal_steps(cell) {
                let next = cell.step(direction);
                let cost = cost + u64::from(grid.step_cost(cell, direction));
                let node = self.node(next);
                if cost < *node / 8 {
                    *node = cost * 8 + direction as u64;
                    self.push(next, cost, estimate(next));
                }
            }
        }
        Err(Halt::OutOfWork)
    }

    /// Each tile's top left cell and its nodes, in the order in which they were reached.
    pub fn tiles(&self) -> impl Iterator<Item = (Cell, &[u64; AREA])> {
        let corner = |&position: &u32| {
            let (x, y) =
                (position as usize % self.tiles_per_row, position as usize / self.tiles_per_row);
            Cell::new((x * SIDE) as u16, (y * SIDE) as u16)
        };
        self.positions.iter().map(corner).zip(&self.tiles)
    }

    /// The arguments of each [`push`](Self::push) that is still queued, in the order of the queue.
    pub fn queued(&self) -> impl Iterator<Item = (Cell, u64, u32)> {
        self.queue.clone().into_sorted_vec().into_iter().rev().map(|entry| unpack(entry.0))
    }

    pub fn clear(&mut self, width: u16, height: u16) {
        for position in self.positions.drain(..) {
            self.directory[position as usize] = NO_TILE;
        }
        self.tiles_per_row = usize::from(width).div_ceil(SIDE);
        let rows = usize::from(height).div_ceil(SIDE);
        self.directory.resize(self.tiles_per_row * rows, NO_TILE);
        self.tiles.clear();
        self.queue.clear();
    }

    #[inline]
    pub fn push(&mut self, cell: Cell, cost: u64, remaining: u32) {
        let low = u64::from(remaining) << 32 | u64::from(cell.to_bits());
        self.queue.push(Reverse(u128::from(cost + u64::from(remaining)) << 64 | u128::from(low)));
    }

    #[inline]
    fn node(&mut self, cell: Cell) -> &mut u64 {
        &mut self.tile(cell)[usize::from(cell.y) % SIDE * SIDE + usize::from(cell.x) % SIDE]
    }

    /// The tile that holds `cell`, added if need be.
    #[inline]
    pub fn tile(&mut self, cell: Cell) -> &mut [u64; AREA] {
        let position = usize::from(cell.y) / SIDE * self.tiles_per_row + usize::from(cell.x) / SIDE;
        if self.directory[position] == NO_TILE {
            self.add_tile(position);
        }
        &mut self.tiles[self.directory[position] as usize]
    }

    #[cold]
    fn add_tile(&mut self, position: usize) {
        self.directory[position] = self.tiles.len() as u32;
        self.tiles.push([UNREACHED; AREA]);
        self.positions.push(position as u32);
    }

    /// Costs fall towards the start, unless the nodes come from a damaged save.
    fn trace_back(&mut self, grid: &Grid, mut cell: Cell, legs: &mut Vec<Leg>) -> Result<(), Halt> {
        let mut node = *self.node(cell);
        while node / 8 > 0 {
            let direction = Direction::ALL[(node % 8) as usize];
            prepend(legs, Leg { direction, steps: 1 });
            cell = cell.step(direction.turned(4));
            let parent = grid.contains(cell).then(|| *self.node(cell));
            node = parent.filter(|parent| parent / 8 < node / 8).ok_or(Halt::Exhausted)?;
        }
        Ok(())
    }
}

/// The cell of a queue entry, its cost and the estimate of the rest.
#[inline]
fn unpack(entry: u128) -> (Cell, u64, u32) {
    let remaining = (entry >> 32) as u32;
    let cell = Cell::new(entry as u16, (entry >> 16) as u16);
    (cell, (entry >> 64) as u64 - u64::from(remaining), remaining)
}

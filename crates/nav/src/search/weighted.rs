//! A* from cell to cell, for ground whose costs differ.
//!
//! Nodes lie in small dense tiles that are handed out as the search reaches them, so memory
//! and clearing follow the search and not the map. Queue entries are totally ordered.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::work::{self, Work};
use crate::path::prepend;
use crate::{Cell, Direction, Grid, Leg, STRAIGHT_COST};

const SIDE: usize = 16;
const NO_TILE: u32 = u32::MAX;
const UNREACHED: u64 = u64::MAX;

#[derive(Default)]
pub(super) struct WeightedSearch {
    tiles_per_row: usize,
    directory: Vec<u32>,
    /// For each cell, eight times its cost plus the direction of the step into it.
    tiles: Vec<[u64; SIDE * SIDE]>,
    /// For each tile, its place in `directory`.
    places: Vec<u32>,
    /// Estimated total cost, then estimated remaining cost, then y and x.
    queue: BinaryHeap<Reverse<u128>>,
}

impl WeightedSearch {
    /// Writes the legs between two cells of one region, last first, and returns their cost.
    /// Returns `None` if the work runs out.
    pub fn run(
        &mut self,
        grid: &Grid,
        [start, goal]: [Cell; 2],
        work: &mut Work,
        legs: &mut Vec<Leg>,
    ) -> Option<u64> {
        self.clear(grid);
        // Every path pays for entering the goal. Without this a costly goal floods its surroundings.
        let toll = u32::from(grid.cost(goal).get() - 1) * STRAIGHT_COST;
        let estimate = |cell: Cell| if cell == goal { 0 } else { cell.octile_cost(goal) + toll };
        *self.node(start) = 0;
        self.push(start, 0, estimate(start));
        loop {
            let Reverse(entry) = self.queue.pop().expect("the ends share a region");
            let cell = Cell::new(entry as u16, (entry >> 16) as u16);
            let cost = (entry >> 64) as u64 - u64::from((entry >> 32) as u32);
            if *self.node(cell) / 8 != cost {
                continue;
            }
            work.spend(work::CELL);
            if work.is_overdrawn() {
                return None;
            }
            if cell == goal {
                self.trace_back(start, goal, legs);
                return Some(cost);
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
    }

    fn clear(&mut self, grid: &Grid) {
        for place in self.places.drain(..) {
            self.directory[place as usize] = NO_TILE;
        }
        self.tiles_per_row = usize::from(grid.width()).div_ceil(SIDE);
        let rows = usize::from(grid.height()).div_ceil(SIDE);
        self.directory.resize(self.tiles_per_row * rows, NO_TILE);
        self.tiles.clear();
        self.queue.clear();
    }

    #[inline]
    fn push(&mut self, cell: Cell, cost: u64, remaining: u32) {
        let low = u64::from(remaining) << 32 | u64::from(cell.y) << 16 | u64::from(cell.x);
        self.queue.push(Reverse(u128::from(cost + u64::from(remaining)) << 64 | u128::from(low)));
    }

    #[inline]
    fn node(&mut self, cell: Cell) -> &mut u64 {
        let (x, y) = (usize::from(cell.x), usize::from(cell.y));
        let place = y / SIDE * self.tiles_per_row + x / SIDE;
        if self.directory[place] == NO_TILE {
            self.add_tile(place);
        }
        &mut self.tiles[self.directory[place] as usize][y % SIDE * SIDE + x % SIDE]
    }

    #[cold]
    fn add_tile(&mut self, place: usize) {
        self.directory[place] = self.tiles.len() as u32;
        self.tiles.push([UNREACHED; SIDE * SIDE]);
        self.places.push(place as u32);
    }

    fn trace_back(&mut self, start: Cell, mut cell: Cell, legs: &mut Vec<Leg>) {
        while cell != start {
            let direction = Direction::ALL[(*self.node(cell) % 8) as usize];
            prepend(legs, Leg { direction, steps: 1 });
            cell = cell.step(direction.turned(4));
        }
    }
}

//! Seeded maps, and plain cell-by-cell answers to compare with.

#![allow(dead_code, unused_imports, reason = "each test binary uses its own part")]

mod checks;

use std::cmp::Reverse;
use std::collections::BinaryHeap;

pub use checks::{check_nearest, check_paths, check_regions};
use throng_nav::{Cell, Direction, Grid, NavMap};

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: u16) -> u16 {
        (self.bits() % u64::from(bound)) as u16
    }

    pub fn cell(&mut self, grid: &Grid) -> Cell {
        Cell::new(self.below(grid.width()), self.below(grid.height()))
    }
}

pub fn map_from_fn(width: u16, height: u16, is_open: impl FnMut(Cell) -> bool) -> NavMap {
    NavMap::new(Grid::from_fn(width.into(), height.into(), is_open).unwrap())
}

/// A map without a border. One side is near a multiple of a word or of a scan's window, and
/// the ground runs from nearly open, through long walls, to broken into many regions.
pub fn random_map(seed: u64) -> NavMap {
    const LONG_SIDES: [u16; 12] = [1, 2, 56, 57, 58, 63, 64, 65, 127, 128, 129, 200];
    let mut random = Random(seed);
    let long = LONG_SIDES[seed as usize % LONG_SIDES.len()];
    let short = [1, 3, 9, 20, 33, 66][usize::from(random.below(6))];
    let (width, height) = [(long, short), (short, long)][usize::from(random.below(2))];
    let blocked_percent = [0, 0, 1, 10, 25, 40][usize::from(random.below(6))];
    let walls: Vec<_> = (0..random.below(14))
        .map(|_| {
            let (x, y) = (random.below(width), random.below(height));
            let (length, thickness) = (1 + random.below(40), 1 + random.below(3));
            match random.below(2) {
                0 => (x..x + length, y..y + thickness),
                _ => (x..x + thickness, y..y + length),
            }
        })
        .collect();
    map_from_fn(width, height, |Cell { x, y }| {
        random.below(100) >= blocked_percent
            && !walls.iter().any(|(xs, ys)| xs.contains(&x) && ys.contains(&y))
    })
}

/// Every cell, in reading order.
pub fn cells(grid: &Grid) -> impl Iterator<Item = Cell> {
    (0..grid.height()).flat_map(|y| (0..grid.width()).map(move |x| Cell::new(x, y)))
}

/// The place of `cell` in reading order.
pub fn index(grid: &Grid, cell: Cell) -> usize {
    usize::from(cell.y) * usize::from(grid.width()) + usize::from(cell.x)
}

pub fn is_legal_step(grid: &Grid, from: Cell, direction: Direction) -> bool {
    let to = from.step(direction);
    let beside = [Cell::new(to.x, from.y), Cell::new(from.x, to.y)];
    grid.is_open(to)
        && (!direction.is_diagonal() || grid.is_open(beside[0]) && grid.is_open(beside[1]))
}

fn entry_cost(grid: &Grid, entered: Cell, direction: Direction) -> u64 {
    u64::from(direction.cost()) * u64::from(grid.cost(entered).get())
}

/// The cost from the open cell `start` to every cell, in reading order.
pub fn dijkstra(grid: &Grid, start: Cell) -> Vec<Option<u64>> {
    spread(grid, &[start], |_, next| next)
}

/// The cost from every cell to the nearest open goal, in reading order.
pub fn distances_to(grid: &Grid, goals: &[Cell]) -> Vec<Option<u64>> {
    spread(grid, goals, |cell, _| cell)
}

/// `entered` picks which of a cell and its new neighbour a walker would enter.
fn spread(grid: &Grid, sources: &[Cell], entered: fn(Cell, Cell) -> Cell) -> Vec<Option<u64>> {
    let mut costs = vec![None; cells(grid).count()];
    let mut queue = BinaryHeap::new();
    for &source in sources.iter().filter(|&&source| grid.is_open(source)) {
        costs[index(grid, source)] = Some(0);
        queue.push(Reverse((0, source.x, source.y)));
    }
    while let Some(Reverse((cost, x, y))) = queue.pop() {
        let cell = Cell::new(x, y);
        for direction in Direction::ALL {
            if !is_legal_step(grid, cell, direction) {
                continue;
            }
            let next = cell.step(direction);
            let cost = cost + entry_cost(grid, entered(cell, next), direction);
            let best = &mut costs[index(grid, next)];
            if best.is_none_or(|best| cost < best) {
                *best = Some(cost);
                queue.push(Reverse((cost, next.x, next.y)));
            }
        }
    }
    costs
}

/// The cells that legal steps reach from the open cell `start`.
pub fn flood_fill(grid: &Grid, start: Cell) -> Vec<Cell> {
    let mut is_seen = vec![false; usize::from(grid.width()) * usize::from(grid.height())];
    is_seen[index(grid, start)] = true;
    let (mut reached, mut pending) = (Vec::new(), vec![start]);
    while let Some(cell) = pending.pop() {
        reached.push(cell);
        for direction in Direction::ALL {
            let next = cell.step(direction);
            if is_legal_step(grid, cell, direction) && !is_seen[index(grid, next)] {
                is_seen[index(grid, next)] = true;
                pending.push(next);
            }
        }
    }
    reached
}

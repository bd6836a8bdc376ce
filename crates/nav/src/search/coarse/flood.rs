//! The costs from one cell to the others of its block, by ways that stay inside it.

use std::hint::select_unpredictable;

use super::block::{Block, SIDE};
use crate::geometry::{Cell, Direction, STRAIGHT_COST};
use crate::grid::Grid;
use crate::search::algorithms::{Budget, list_steps, work};

/// With a margin of blocked cells.
const STRIDE: usize = SIDE as usize + 2;
/// A power of two, so that an index needs no check.
const PLACES: usize = (STRIDE * STRIDE).next_power_of_two();
const UNREACHED: u32 = u32::MAX;

pub(super) struct Flood {
    block: Block,
    costs: [u32; STRIDE * STRIDE],
}

/// What a flood needs of each cell of a block.
struct Ground {
    /// 0 for a blocked cell.
    factors: [u8; PLACES],
    legal_steps: [u8; PLACES],
    /// Whether an open neighbour has another cost.
    is_uneven: [bool; PLACES],
}

impl Flood {
    /// `start` must be open. Steps are taken in the order in which they come up. That improves some
    /// cells twice, but needs neither sorting nor a branch.
    pub fn from(grid: &Grid, start: Cell, work: &mut Budget) -> Self {
        let mut flood = Self { block: Block::of(start), costs: [UNREACHED; _] };
        let Ground { factors, legal_steps, is_uneven } = &Ground::of(grid, flood.block);
        let (mut steps, mut next_steps) = (vec![0; 8], Vec::new());
        let mut count = list_steps(&mut steps, place(start) as u16, legal_steps[place(start)]);
        flood.costs[place(start)] = 0;
        work.spend(work::BLOCK);
        while count > 0 {
            work.spend(count as u64 * work::BLOCK_STEP);
            next_steps.resize(next_steps.len().max(count * 5 + 8), 0);
            let mut next_count = 0;
            for &step in &steps[..count] {
                let (from, direction) = (usize::from(step) / 8, usize::from(step) % 8);
                let (offset, plain_cost) = STEPS[direction];
                let to = from.wrapping_add_signed(offset) % PLACES;
                // Even a way through every cell at the greatest cost fits.
                let cost = flood.costs[from] + plain_cost * u32::from(factors[to]);
                let onward =
                    ONWARD[usize::from(is_uneven[to])][direction][usize::from(legal_steps[to])];
                let onward = select_unpredictable(cost < flood.costs[to], onward, 0);
                flood.costs[to] = flood.costs[to].min(cost);
                next_count += list_steps(&mut next_steps[next_count..], to as u16, onward);
            }
            (steps, next_steps, count) = (next_steps, steps, next_count);
        }
        flood
    }

    pub fn cost(&self, cell: Cell) -> Option<u32> {
        Some(self.costs[place(cell)]).filter(|&it| Block::of(cell) == self.block && it != UNREACHED)
    }
}

impl Ground {
    #[inline(always)]
    fn of(grid: &Grid, block: Block) -> Self {
        let mut ground = Self { factors: [0; _], legal_steps: [0; _], is_uneven: [false; _] };
        let Self { factors, legal_steps, is_uneven } = &mut ground;
        for (dy, row) in (0..).zip(block.rows(grid)).filter(|(_, row)| *row != 0) {
            let first = block.0.advance(Direction::South, dy);
            let factors = &mut factors[place(first)..][..SIDE.into()];
            for (eight, bits) in factors.chunks_exact_mut(8).zip(row.to_le_bytes()) {
                eight.copy_from_slice(&std::array::from_fn::<_, 8, _>(|dx| {
                    u8::from(bits & 1 << dx != 0)
                }));
            }
            let extra_costs = grid.extra_costs().get(grid.index(first)..).unwrap_or_default();
            factors
                .iter_mut()
                .zip(extra_costs)
                .for_each(|(factor, extra)| *factor += extra & factor.wrapping_neg());
        }
        // Whole runs of cells for one direction at a time, which the compiler turns into vectors.
        let (first, count) = (STRIDE + 1, STRIDE * usize::from(SIDE) - 2);
        let moved =
            |dx: i16, dy: i16| &factors[first.wrapping_add_signed(offset(dx, dy))..][..count];
        for direction in Direction::ALL {
            let (dx, dy) = direction.offset();
            let (here, there, beside) = (moved(0, 0), moved(dx, dy), [moved(dx, 0), moved(0, dy)]);
            let (legal_steps, is_uneven) =
                (&mut legal_steps[first..][..count], &mut is_uneven[first..][..count]);
            for index in 0..count {
                let is_legal = there[index].min(beside[0][index]).min(beside[1][index]) > 0;
                legal_steps[index] |= u8::from(is_legal).wrapping_neg() & 1 << direction as u8;
                is_uneven[index] |= is_legal & (there[index] != here[index]);
            }
        }
        ground
    }
}

fn place(cell: Cell) -> usize {
    usize::from(cell.y % SIDE + 1) * STRIDE + usize::from(cell.x % SIDE + 1)
}

const fn offset(dx: i16, dy: i16) -> isize {
    dx as isize + dy as isize * STRIDE as isize
}

/// For each direction, what a step adds to a place and to a cost.
static STEPS: [(isize, u32); 8] = {
    let mut steps = [(0, STRAIGHT_COST); 8];
    let mut number = 0;
    while number < 8 {
        let (dx, dy) = Direction::ALL[number].offset();
        steps[number] = (offset(dx, dy), Direction::ALL[number].cost());
        number += 1;
    }
    steps
};

/// The steps that are worth taking: on even and on uneven ground, for each direction of arrival and each
/// set of legal steps. They are those of jump point search, or else all but the three backwards.
static ONWARD: [[[u8; 256]; 8]; 2] = {
    let mut table = [[[0; 256]; 8]; 2];
    let mut entry = 0;
    while entry < 8 * 256 {
        let (arrival, legal) = (entry / 256, entry % 256);
        // Bit 0 is straight ahead.
        let turned = (legal as u8).rotate_right(arrival as u32);
        let (right, left) = (turned >> 2 & !turned >> 3 & 1, turned >> 6 & !turned >> 5 & 1);
        let even =
            if arrival % 2 == 1 { 0b1000_0011 } else { 1 | (right * 0b110) | (left * 0b1100_0000) };
        table[0][arrival][legal] = (turned & even).rotate_left(arrival as u32);
        table[1][arrival][legal] = (turned & 0b1100_0111).rotate_left(arrival as u32);
        entry += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{NavMap, PathFinder};

    #[test]
    fn a_flood_costs_what_paths_cost() {
        let mut grid =
            Grid::from_fn(60, 64, |Cell { x, y }| (x * x + 7 * y * y + x * y) % 11 != 1).unwrap();
        let cells = || (0..64).flat_map(|y| (0..60).map(move |x| Cell::new(x, y)));
        for cell in cells().filter(|cell| cell.x % 17 < 5 && cell.y % 13 < 6) {
            grid.set_cost(cell, (2 + cell.y as u8 / 13).try_into().unwrap()).unwrap();
        }
        let (map, start, mut work) = (NavMap::new(grid), Cell::new(0, 0), Budget::UNLIMITED);
        let (flood, mut finder) =
            (Flood::from(map.grid(), start, &mut work), PathFinder::default());
        for cell in cells().step_by(37) {
            let cost = finder.find(&map, start, cell).ok().map(|path| path.cost() as u32);
            assert_eq!(flood.cost(cell), cost, "{cell}");
        }
    }
}

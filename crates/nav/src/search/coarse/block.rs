//! A square of the map, and the costs of the ways that stay inside it.

use crate::geometry::{Cell, Direction};
use crate::grid::Grid;
use crate::search::algorithms::{Budget, work};

/// A row of a block is one word of the grid.
pub(super) const SIDE: u16 = 64;
/// With a margin of blocked cells.
const STRIDE: usize = SIDE as usize + 2;
/// A power of two, so that an index needs no check.
const PLACES: usize = (STRIDE * STRIDE).next_power_of_two();
const UNREACHED: u32 = u32::MAX;

/// Named by its top left cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(super) struct Block(pub Cell);

impl Block {
    pub fn of(cell: Cell) -> Self {
        Self(Cell::new(cell.x - cell.x % SIDE, cell.y - cell.y % SIDE))
    }

    /// It may lie outside the map.
    pub fn neighbour(self, direction: Direction) -> Self {
        Self(self.0.advance(direction, SIDE))
    }

    /// A bit for each open cell.
    pub fn rows(self, grid: &Grid) -> [u64; SIDE as usize] {
        std::array::from_fn(|dy| {
            let first = self.0.advance(Direction::South, dy as u16);
            let word = || grid.rows.word(first.y.into(), (first.x / SIDE).into());
            grid.contains(first).then(word).unwrap_or(0)
        })
    }
}

/// The costs from one cell to the others of its block.
pub(super) struct Flood {
    block: Block,
    /// 0 for a blocked cell, which no way improves.
    costs: [u32; PLACES],
    /// 0 for a blocked cell.
    factors: [u8; PLACES],
}

impl Flood {
    /// `start` must be open. Cells are visited in the order in which they improve, which takes a few
    /// more visits than a sorted queue would, but no branch.
    pub fn from(grid: &Grid, start: Cell, work: &mut Budget) -> Self {
        let mut flood = Self { block: Block::of(start), costs: [0; _], factors: [0; _] };
        flood.read(grid);
        let Self { costs, factors, .. } = &mut flood;
        let (mut queue, mut is_queued) = ([0u16; PLACES], [false; PLACES]);
        let (mut head, mut tail) = (0, 1);
        (queue[0], costs[place(start)]) = (place(start) as u16, 0);
        while head < tail {
            let here = usize::from(queue[head % PLACES]) % PLACES;
            (head, is_queued[here]) = (head + 1, false);
            let cost = costs[here];
            for direction in Direction::ALL {
                let (dx, dy) = direction.offset();
                let moved = |dx: i16, dy: i16| {
                    here.wrapping_add_signed(isize::from(dx) + isize::from(dy) * STRIDE as isize)
                        % PLACES
                };
                let next = moved(dx, dy);
                let cuts_corner = direction.is_diagonal()
                    & ((factors[moved(dx, 0)] == 0) | (factors[moved(0, dy)] == 0));
                // Even a way through every cell at the greatest cost fits.
                let through = cost + direction.cost() * u32::from(factors[next]);
                let through = through | u32::from(cuts_corner).wrapping_neg();
                let is_cheaper = through < costs[next];
                costs[next] = costs[next].min(through);
                queue[tail % PLACES] = next as u16;
                tail += usize::from(is_cheaper & !is_queued[next]);
                is_queued[next] |= is_cheaper;
            }
        }
        work.spend(work::BLOCK + head as u64 * work::BLOCK_CELL);
        flood
    }

    pub fn cost(&self, cell: Cell) -> Option<u32> {
        let is_open = Block::of(cell) == self.block && self.factors[place(cell)] > 0;
        Some(self.costs[place(cell)]).filter(|&cost| is_open && cost != UNREACHED)
    }

    fn read(&mut self, grid: &Grid) {
        for (dy, row) in (0..).zip(self.block.rows(grid)).filter(|(_, row)| *row != 0) {
            let first = self.block.0.advance(Direction::South, dy);
            let places = place(first)..place(first) + usize::from(SIDE);
            let cells = self.costs[places.clone()].iter_mut().zip(&mut self.factors[places]);
            for (dx, (cost, factor)) in (0..SIDE).zip(cells) {
                let is_open = (row >> dx & 1) as u32;
                *cost = is_open.wrapping_neg();
                *factor = (is_open * grid.factor(Cell::new(first.x + dx, first.y))) as u8;
            }
        }
    }
}

fn place(cell: Cell) -> usize {
    usize::from(cell.y % SIDE + 1) * STRIDE + usize::from(cell.x % SIDE + 1)
}

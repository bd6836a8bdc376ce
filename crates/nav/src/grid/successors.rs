//! Which steps from a cell are worth taking, given the step that led there.
//!
//! A step is left out if the cell before has a cheaper way to its end, or one as cheap that ends with a
//! straight step where this one is diagonal. Whichever cheapest step led to a cell, every other cell is
//! then still reached by a cheapest path. On even ground these are the rules of jump point search.

use super::cells::Grid;
use crate::geometry::{Cell, DIAGONAL_COST, Direction, Directions, STRAIGHT_COST};

/// The 3 by 3 block around an open cell.
pub(crate) struct Surroundings {
    legal: Directions,
    /// The cost of the cell itself.
    middle: u32,
    /// That of its neighbour in each direction.
    ring: [u32; 8],
}

impl Surroundings {
    #[inline]
    pub fn of(grid: &Grid, cell: Cell) -> Self {
        let ring = Direction::ALL.map(|direction| grid.cost(cell.step(direction)).get().into());
        Self { legal: grid.legal_steps(cell), middle: grid.factor(cell), ring }
    }

    #[inline]
    pub fn successors(&self, arrival: Direction) -> Directions {
        let Self { legal, middle, ring } = *self;
        let mut wanted = 1 << arrival as u8;
        for turn in [-1, 1] {
            let ways @ [half, side, back] = [1, 2, 3].map(|eighths| arrival.turned(turn * eighths));
            let [to_half, to_side, to_back] = ways.map(|direction| ring[direction as usize]);
            let (straight, diagonal) = (STRAIGHT_COST, DIAGONAL_COST);
            let (skips_half, skips_side) = if arrival.is_diagonal() {
                let round = straight * to_back;
                (
                    legal.contains(side)
                        & (round + diagonal * to_half < diagonal * middle + straight * to_half),
                    round + straight * to_side <= diagonal * (middle + to_side),
                )
            } else {
                let (is_free, across) = (legal.contains(back), diagonal * to_side);
                (
                    is_free
                        & (across + straight * to_half <= straight * middle + diagonal * to_half),
                    is_free & (across < straight * (middle + to_side)),
                )
            };
            wanted |= u8::from(!skips_half) << half as u8 | u8::from(!skips_side) << side as u8;
        }
        Directions(wanted & legal.0)
    }
}

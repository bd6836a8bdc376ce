//! Integer path costs, which compare exactly on every platform.

use crate::Cell;

/// The cost of a step along a row or a column.
pub const STRAIGHT_COST: u32 = 2378;

/// The cost of a diagonal step. Its ratio to [`STRAIGHT_COST`] is within 10⁻⁷ of √2.
pub const DIAGONAL_COST: u32 = 3363;

/// The cost between two cells on open ground. No path is cheaper.
#[inline]
pub(crate) fn octile_cost(from: Cell, to: Cell) -> u32 {
    let dx = u32::from(from.x.abs_diff(to.x));
    let dy = u32::from(from.y.abs_diff(to.y));
    dx.max(dy) * STRAIGHT_COST + dx.min(dy) * (DIAGONAL_COST - STRAIGHT_COST)
}

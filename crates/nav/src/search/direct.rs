//! The two routes of one diagonal and one straight leg. Nothing is shorter, so if either is
//! clear there is no need to search.

use crate::path::octile_legs;
use crate::{Cell, Grid, Leg};

/// A clear two-leg route between two open cells. Either leg may have no steps.
#[inline]
pub(super) fn direct_route(grid: &Grid, start: Cell, goal: Cell) -> Option<[Leg; 2]> {
    let [diagonal, straight] = octile_legs(start, goal);
    let after = |leg: Leg| start.advance(leg.direction, leg.steps);
    if is_line_clear(grid, after(diagonal), goal) && is_diagonal_clear(grid, start, diagonal) {
        Some([diagonal, straight])
    } else if is_line_clear(grid, start, after(straight))
        && is_diagonal_clear(grid, after(straight), diagonal)
    {
        Some([straight, diagonal])
    } else {
        None
    }
}

/// Whether two cells of one row or column, and all between them, are open.
#[inline]
fn is_line_clear(grid: &Grid, from: Cell, to: Cell) -> bool {
    let first = Cell::new(from.x.min(to.x), from.y.min(to.y));
    let count = usize::from(from.x.abs_diff(to.x) + from.y.abs_diff(to.y)) + 1;
    let (lines, position) = if from.y == to.y {
        (grid.rows(), grid.row_position(first))
    } else {
        (grid.columns(), grid.column_position(first))
    };
    lines.all_set(position, count)
}

#[inline]
fn is_diagonal_clear(grid: &Grid, from: Cell, Leg { direction, steps }: Leg) -> bool {
    (0..steps).all(|step| grid.allows_diagonal_step(from.advance(direction, step), direction))
}

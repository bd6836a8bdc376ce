//! The two routes of one diagonal and one straight leg. Nothing is shorter, so if either is
//! clear there is no need to search.

use crate::path::octile_legs;
use crate::{Cell, Grid, Leg};

/// A clear two-leg route between two open cells. Either leg may have no steps.
#[inline]
pub(super) fn direct_route(grid: &Grid, start: Cell, goal: Cell) -> Option<[Leg; 2]> {
    let [diagonal, straight] = octile_legs(start, goal);
    let after = |leg: Leg| start.advance(leg.direction, leg.steps);
    if grid.is_line_clear(after(diagonal), goal) && grid.is_diagonal_clear(start, diagonal) {
        Some([diagonal, straight])
    } else if grid.is_line_clear(start, after(straight))
        && grid.is_diagonal_clear(after(straight), diagonal)
    {
        Some([straight, diagonal])
    } else {
        None
    }
}

//! The two paths of one diagonal and one straight leg. Nothing is shorter, so if either is
//! clear there is no need to search.

use super::goal::Goal;
use crate::geometry::{Cell, Leg, octile_legs};
use crate::grid::Grid;

/// A direct path between two open cells that is a cheapest one, and what the terrain adds to its
/// cost. Either leg may have no steps.
#[inline(always)]
pub(crate) fn direct(grid: &Grid, start: Cell, goal: Cell) -> Option<([Leg; 2], u64)> {
    if !grid.is_uniform() {
        return cheapest_direct_path(grid, start, goal);
    }
    let [diagonal, straight] = octile_legs(start, goal);
    let after = |leg: Leg| start.advance(leg.direction, leg.steps);
    if grid.is_line_clear(after(diagonal), goal) && grid.is_diagonal_clear(start, diagonal) {
        Some(([diagonal, straight], 0))
    } else if grid.is_line_clear(start, after(straight))
        && grid.is_diagonal_clear(after(straight), diagonal)
    {
        Some(([straight, diagonal], 0))
    } else {
        None
    }
}

/// A clear two-leg path that no other can undercut on weighted ground, and its extra cost.
///
/// It enters only cells of cost 1 before the goal, and a costlier goal by a straight step.
fn cheapest_direct_path(grid: &Grid, start: Cell, goal: Cell) -> Option<([Leg; 2], u64)> {
    let [diagonal, straight] = octile_legs(start, goal);
    let entry_cost = if start == goal { 0 } else { goal.entry_cost(grid) };
    let is_cheapest = |path: &[Leg; 2]| {
        let mut cell = start;
        path.iter().all(|&leg| {
            grid.is_clear(cell, leg)
                && (0..leg.steps).all(|_| {
                    cell = cell.step(leg.direction);
                    grid.cost(cell).get() == 1 || cell == goal && !leg.direction.is_diagonal()
                })
        })
    };
    let path = [[diagonal, straight], [straight, diagonal]].into_iter().find(is_cheapest)?;
    Some((path, entry_cost.into()))
}

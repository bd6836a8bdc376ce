//! The two paths of one diagonal and one straight leg. On plain ground nothing is shorter, so if
//! either is clear there is no need to search.

use super::shortcuts::may_undercut;
use crate::geometry::{Cell, Leg, STRAIGHT_COST, octile_legs};
use crate::grid::Grid;
use crate::map::NavMap;

/// A direct path between two open cells that is a cheapest one, and what the terrain adds to its
/// cost. Either leg may have no steps.
#[inline(always)]
pub(crate) fn direct(map: &NavMap, start: Cell, goal: Cell) -> Option<([Leg; 2], u32)> {
    let (grid, [diagonal, straight]) = (map.grid(), octile_legs(start, goal));
    let after = |leg: Leg| start.advance(leg.direction, leg.steps);
    let price = |legs| match map.is_plain() {
        true => Some((legs, 0)),
        false => Some((legs, extra_cost(map, [start, goal], legs)?)),
    };
    if grid.is_line_clear(after(diagonal), goal)
        && grid.is_diagonal_clear(start, diagonal)
        && let Some(path) = price([diagonal, straight])
    {
        Some(path)
    } else if grid.is_line_clear(start, after(straight))
        && grid.is_diagonal_clear(after(straight), diagonal)
    {
        price([straight, diagonal])
    } else {
        None
    }
}

/// What the terrain adds to two clear legs, unless another path could undercut them.
///
/// They must enter only cells of cost 1 before the goal, and a costlier goal by a straight step.
#[inline(never)]
fn extra_cost(map: &NavMap, [start, goal]: [Cell; 2], legs: [Leg; 2]) -> Option<u32> {
    let grid = map.grid();
    let mut extra_cost = 0;
    if !grid.is_uniform() && start != goal {
        extra_cost = (grid.factor(goal) - 1) * STRAIGHT_COST;
        is_cheap_before_goal(grid, [start, goal], legs).then_some(())?;
    }
    let cost = start.octile_cost(goal) + extra_cost;
    (map.hops().is_empty() || !may_undercut(map, start, &[goal], cost.into())).then_some(extra_cost)
}

fn is_cheap_before_goal(grid: &Grid, [mut cell, goal]: [Cell; 2], legs: [Leg; 2]) -> bool {
    legs.iter().all(|&Leg { direction, steps }| {
        (0..steps).all(|_| {
            cell = cell.step(direction);
            grid.factor(cell) == 1 || cell == goal && !direction.is_diagonal()
        })
    })
}

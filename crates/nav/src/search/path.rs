//! The answer to a path query.

use std::f64::consts::SQRT_2;

use crate::geometry::{Cell, Leg};
use crate::grid::Grid;

/// An optimal path, borrowed from the [`PathFinder`](crate::PathFinder) that found it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path<'a> {
    pub(crate) legs: &'a [Leg],
    /// What the terrain adds to the cost of the legs.
    pub(crate) extra_cost: u64,
}

/// Why a query has no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum NoPath {
    /// The start or the goal is blocked, or outside the map.
    #[error("the start or the goal is blocked")]
    Blocked,
    /// Both ends are open, but in different regions.
    #[error("the goal cannot be reached from the start")]
    Unreachable,
}

impl<'a> Path<'a> {
    /// The path of these legs from `start`.
    #[inline]
    pub(crate) fn along(grid: &Grid, start: Cell, legs: &'a [Leg]) -> Self {
        let (mut cell, mut extra_cost) = (start, 0);
        for &Leg { direction, steps } in if grid.is_uniform() { &[] } else { legs } {
            for _ in 0..steps {
                extra_cost += u64::from(grid.step_cost(cell, direction) - direction.cost());
                cell = cell.step(direction);
            }
        }
        Self { legs, extra_cost }
    }

    /// The legs from start to goal, none if those are one cell. Consecutive legs differ in
    /// direction.
    #[inline]
    pub fn legs(self) -> &'a [Leg] {
        self.legs
    }

    /// The exact cost: the sum of [`Grid::step_cost`](crate::Grid::step_cost) over all steps.
    pub fn cost(self) -> u64 {
        let cost = |leg: &Leg| u64::from(leg.steps) * u64::from(leg.direction.cost());
        self.legs.iter().map(cost).sum::<u64>() + self.extra_cost
    }

    /// The length in cells: the straight steps plus √2 times the diagonal ones.
    pub fn length(self) -> f64 {
        let steps = |is_diagonal| {
            let legs = self.legs.iter().filter(|leg| leg.direction.is_diagonal() == is_diagonal);
            f64::from(legs.map(|leg| u32::from(leg.steps)).sum::<u32>())
        };
        steps(false) + steps(true) * SQRT_2
    }
}

//! The answer to a path query.

use std::f64::consts::SQRT_2;

use crate::{Cell, Direction, Grid};

/// An optimal path, borrowed from the [`PathFinder`](crate::PathFinder) that found it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path<'a> {
    pub(crate) legs: &'a [Leg],
    /// What the terrain adds to the cost of the legs.
    pub(crate) surcharge: u64,
}

/// Steps in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Leg {
    /// The direction of every step.
    pub direction: Direction,
    /// The number of steps. It is at least 1 in a [`Path`].
    pub steps: u16,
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
        let (mut cell, mut surcharge) = (start, 0);
        for &Leg { direction, steps } in if grid.is_uniform() { &[] } else { legs } {
            for _ in 0..steps {
                surcharge += u64::from(grid.step_cost(cell, direction) - direction.cost());
                cell = cell.step(direction);
            }
        }
        Self { legs, surcharge }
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
        self.legs.iter().map(cost).sum::<u64>() + self.surcharge
    }

    /// The length in cells: the straight steps plus √2 times the diagonal ones.
    pub fn length(self) -> f64 {
        let (mut straight, mut diagonal) = (0, 0);
        for leg in self.legs {
            if leg.direction.is_diagonal() {
                diagonal += u32::from(leg.steps);
            } else {
                straight += u32::from(leg.steps);
            }
        }
        f64::from(straight) + f64::from(diagonal) * SQRT_2
    }
}

/// The diagonal and the straight leg that lead from `from` to `to` on open ground.
/// Either may have no steps.
#[inline]
pub(crate) fn octile_legs(from: Cell, to: Cell) -> [Leg; 2] {
    let dx = i32::from(to.x) - i32::from(from.x);
    let dy = i32::from(to.y) - i32::from(from.y);
    let shorter = dx.abs().min(dy.abs());
    [
        Leg { direction: Direction::towards(dx, dy), steps: shorter as u16 },
        Leg {
            direction: Direction::towards(dx - shorter * dx.signum(), dy - shorter * dy.signum()),
            steps: dx.abs().abs_diff(dy.abs()) as u16,
        },
    ]
}

/// Puts `leg` before those of a path that is written last leg first.
pub(crate) fn prepend(reversed: &mut Vec<Leg>, leg: Leg) {
    match reversed.last_mut() {
        _ if leg.steps == 0 => {}
        Some(later) if later.direction == leg.direction => later.steps += leg.steps,
        _ => reversed.push(leg),
    }
}

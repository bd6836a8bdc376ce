//! The straight pieces that paths are made of.

use super::cell::Cell;
use super::direction::Direction;

/// Steps in one direction.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Leg {
    /// The direction of every step.
    pub direction: Direction,
    /// The number of steps. It is at least 1 in a [`Path`](crate::Path).
    pub steps: u16,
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

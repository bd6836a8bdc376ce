//! The answer to a path query.

use std::f64::consts::SQRT_2;

use super::algorithms::Trace;
use crate::building::Hop;
use crate::geometry::Leg;

/// An optimal path, borrowed from the [`PathFinder`](crate::PathFinder) that found it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Path<'a> {
    pub(crate) legs: &'a [Leg],
    /// Each with the number of legs before it.
    pub(crate) hops: &'a [(usize, Hop)],
    pub(crate) cost: u64,
}

/// Why a query has no path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum NoPath {
    /// The start or the goal is blocked, or outside the map.
    #[error("the start or the goal is blocked")]
    Blocked,
    /// Both ends are open, but no way leads from the start to the goal.
    #[error("the goal cannot be reached from the start")]
    Unreachable,
}

impl<'a> Path<'a> {
    pub(crate) fn of(trace: &'a Trace, cost: u64) -> Self {
        Self { legs: &trace.legs, hops: &trace.hops, cost }
    }

    /// The legs from start to goal, none if those are one cell. Consecutive legs differ in
    /// direction, unless a link lies between them. On a map with links, use [`Path::sections`].
    #[inline]
    pub fn legs(self) -> &'a [Leg] {
        self.legs
    }

    /// The legs up to each link and that link, and last the legs to the goal. A section may have no
    /// legs.
    #[inline]
    pub fn sections(self) -> impl Iterator<Item = (&'a [Leg], Option<Hop>)> {
        let ends = self.hops.iter().map(|&(end, hop)| (end, Some(hop)));
        ends.chain([(self.legs.len(), None)]).scan(0, move |first, (end, hop)| {
            Some((&self.legs[std::mem::replace(first, end)..end], hop))
        })
    }

    /// The exact cost: the sum of [`Grid::step_cost`](crate::Grid::step_cost) over all steps, and of
    /// the costs of its links.
    pub fn cost(self) -> u64 {
        self.cost
    }

    /// The length in cells: the straight steps plus √2 times the diagonal ones. Links add nothing.
    pub fn length(self) -> f64 {
        let steps = |is_diagonal| {
            let legs = self.legs.iter().filter(|leg| leg.direction.is_diagonal() == is_diagonal);
            f64::from(legs.map(|leg| u32::from(leg.steps)).sum::<u32>())
        };
        steps(false) + steps(true) * SQRT_2
    }
}

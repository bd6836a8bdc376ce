//! A path as a search writes it down: from the goal back to the start.

use crate::building::Hop;
use crate::geometry::{Cell, Leg};
use crate::grid::Grid;

#[derive(Clone, Default)]
pub(crate) struct Trace {
    pub legs: Vec<Leg>,
    /// Each with the number of legs that come before it in `legs`.
    pub hops: Vec<(usize, Hop)>,
}

impl Trace {
    pub fn clear(&mut self) {
        self.legs.clear();
        self.hops.clear();
    }

    #[inline]
    pub fn prepend(&mut self, leg: Leg) {
        let is_before_hop = self.hops.last().is_some_and(|&(count, _)| count == self.legs.len());
        match self.legs.last_mut() {
            _ if leg.steps == 0 => {}
            Some(later) if later.direction == leg.direction && !is_before_hop => {
                later.steps += leg.steps;
            }
            _ => self.legs.push(leg),
        }
    }

    pub fn prepend_hop(&mut self, hop: Hop) {
        self.hops.push((self.legs.len(), hop));
    }

    /// Puts it in the order of walking.
    pub fn reverse(&mut self) {
        self.legs.reverse();
        self.hops.reverse();
        self.hops.iter_mut().for_each(|(count, _)| *count = self.legs.len() - *count);
    }
}

/// The cost of the steps of `leg`.
pub(crate) fn cost_along(grid: &Grid, from: Cell, Leg { direction, steps }: Leg) -> u64 {
    let factors = match grid.is_uniform() {
        true => u64::from(steps),
        false => {
            (1..=steps).map(|it| u64::from(grid.cost(from.advance(direction, it)).get())).sum()
        }
    };
    u64::from(direction.cost()) * factors
}

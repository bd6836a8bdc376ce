//! Running totals of what the crowd has done.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

/// Totals since the simulation began. They are part of its state, and so of its hash.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counters {
    /// Plans made.
    pub plans: u64,
    /// Requests that tasks and orders sent.
    pub requests: u64,
    /// Requests that ended, in success or failure.
    pub outcomes: u64,
    /// Walks that reached their goal.
    pub arrivals: u64,
    /// Path queries. A walk with many turns takes more than one.
    pub paths: u64,
    /// For each tick, the number of agents that made progress along a path.
    pub moving_agent_ticks: u64,
    /// Commands applied at sync points.
    pub commands: u64,
    /// Orders accepted.
    pub orders: u64,
}

impl Counters {
    /// Whether no run could make a total overflow.
    pub(crate) fn have_room(self) -> bool {
        let Self {
            plans,
            requests,
            outcomes,
            arrivals,
            paths,
            moving_agent_ticks,
            commands,
            orders,
        } = self;
        [plans, requests, outcomes, arrivals, paths, moving_agent_ticks, commands, orders]
            .iter()
            .all(|&total| total < 1 << 62)
    }
}

/// The total of a pass that counted something.
pub(crate) fn sum(counts: Reduction<u64>) -> u64 {
    counts.finish(|left, right| left + right)
}

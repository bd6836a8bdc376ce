//! Running totals of what the crowd has done.

use throng::prelude::*;

/// Totals since the simulation began. They are part of its state, and so of its hash.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Counters {
    /// Plans made.
    pub plans: u64,
    /// Requests that tasks sent.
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
}

/// The total of a pass that counted something.
pub(crate) fn sum(counts: Reduction<u64>) -> u64 {
    counts.finish(|left, right| left + right)
}

//! Running totals of what the crowd has done.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::status::Failure;

/// Totals since the simulation began. They are part of its state, and so of its hash.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Counters")]
#[non_exhaustive]
pub struct Counters {
    /// Plans made, resumed or replaced.
    pub plans: u64,
    /// Running plans that were replaced by a better one, or stopped by an executing condition.
    pub replans: u64,
    /// Work done under [`Budget::plans`](crate::Budget::plans).
    pub plan_work: u64,
    /// Requests that tasks and orders sent.
    pub requests: u64,
    /// The requests that were orders.
    pub orders: u64,
    /// Requests that ended, in any way.
    pub outcomes: u64,
    /// Requests that were cancelled.
    pub cancellations: u64,
    /// Times that an active intent lost its slots to one of higher priority.
    pub preemptions: u64,
    /// Times that an agent reached the destination of a request.
    pub arrivals: u64,
    /// Conversations that lasted their time.
    pub conversations: u64,
    /// Paths asked for. A walk with many turns, or one that a wall interrupts, asks again.
    pub paths: u64,
    /// Work done under [`Budget::searches`](crate::Budget::searches).
    pub search_work: u64,
    /// Work done under [`Budget::fields`](crate::Budget::fields).
    pub field_work: u64,
    /// The most ticks that any agent has waited for one path.
    pub longest_path_wait_ticks: u64,
    /// For each tick, the number of agents that were getting nearer to their goals.
    pub moving_agent_ticks: u64,
    /// Steps that solid agents have begun.
    #[serde(default)]
    pub steps: u64,
    /// The steps in which an agent squeezed past another. Both count.
    #[serde(default)]
    pub squeezes: u64,
    /// Cells visited in searches around the busy and around jams.
    #[serde(default)]
    pub detour_work: u64,
    /// The most ticks in which a solid walker came no nearer to its goal, up to 65,535.
    #[serde(default)]
    pub longest_stall_ticks: u64,
    /// Commands applied at sync points. It stays 0 in an engine's own world.
    pub commands: u64,
    /// By [`Failure::index`], with room for reasons to come.
    pub(crate) failures: [u64; 24],
}

impl Counters {
    /// How many requests failed for each reason, by [name](Failure::name). Reasons that never
    /// occurred are left out.
    pub fn failures(&self) -> impl Iterator<Item = (&'static str, u64)> + use<> {
        let names = Failure::WORDS.into_iter().map(|(name, _)| name);
        names.zip(self.failures).filter(|&(_, count)| count > 0)
    }

    /// Whether no run could make a total overflow.
    pub(crate) fn have_room(&self) -> bool {
        let planning = [self.plans, self.replans, self.plan_work];
        let requests = [self.requests, self.orders, self.outcomes, self.cancellations];
        let actions = [self.preemptions, self.arrivals, self.conversations, self.commands];
        let movement = [self.paths, self.search_work, self.field_work, self.moving_agent_ticks];
        let bodies = [self.steps, self.squeezes, self.detour_work];
        let totals = [&planning[..], &requests, &actions, &movement, &bodies, &self.failures];
        totals.into_iter().flatten().all(|&total| total < 1 << 62)
    }
}

/// The total of a pass that counted something.
pub(crate) fn sum(counts: &mut Reduction<u64>) -> u64 {
    counts.finish(|left, right| left + right)
}

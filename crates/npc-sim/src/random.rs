//! Random numbers that depend on (seed, agent, counter) alone, so the order in which agents are
//! visited cannot affect them.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use crate::agent::AgentId;

#[derive(Resource, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Seed(pub(crate) u64);

/// The random bits for one decision of one agent: a SplitMix64 sequence.
pub(crate) struct Random(u64);

impl Random {
    /// `decision` counts the agent's decisions. Its placement is number 0.
    pub(crate) fn new(seed: Seed, agent: AgentId, decision: u32) -> Self {
        let key = u64::from(agent.0) << 32 | u64::from(decision);
        Self(mix(mix(seed.0).wrapping_add(mix(!key))))
    }

    pub(crate) fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        mix(self.0)
    }

    /// A number below `bound`, which must not be 0. The bias is less than one part in 2³².
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        ((u128::from(self.bits()) * u128::from(bound)) >> 64) as u32
    }
}

fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

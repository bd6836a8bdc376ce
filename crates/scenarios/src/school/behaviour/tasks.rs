//! What the parts of the day have in common.

use std::time::Duration;

use npc_sim::htn::DomainBuilder;
use npc_sim::{Operator, Random};

use crate::school::state::{Facts, Lesson, School};

pub(super) type Tasks = DomainBuilder<Facts, Operator<School>, Lesson>;

/// From `least` to twice as many seconds, so that a crowd does not act in step.
pub(super) fn some_seconds(least: u32, random: &mut Random) -> Duration {
    Duration::from_millis((1000 * least + random.below(1000 * least)).into())
}

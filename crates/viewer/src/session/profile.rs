//! Times per system, averaged so that they can be read.

use std::collections::VecDeque;
use std::time::Duration;

use npc_sim::SystemTime;

const TICKS_AVERAGED: usize = 60;

/// The times of the latest ticks. All list the same systems in the same order.
#[derive(Default)]
pub(super) struct Profile(VecDeque<Vec<SystemTime>>);

impl Profile {
    pub(super) fn record(&mut self, times: &[SystemTime]) {
        self.0.truncate(TICKS_AVERAGED - 1);
        self.0.push_front(times.to_vec());
    }

    /// Each system's name and mean time, slowest first.
    pub(super) fn means(&self) -> Vec<(&'static str, Duration)> {
        let mean = |index: usize| {
            self.0.iter().map(|tick| tick[index].time).sum::<Duration>() / self.0.len() as u32
        };
        let systems = self.0.front().into_iter().flatten().enumerate();
        let mut means: Vec<_> = systems.map(|(index, system)| (system.name, mean(index))).collect();
        means.sort_by_key(|system| std::cmp::Reverse(system.1));
        means
    }
}

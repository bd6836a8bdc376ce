//! Simulated time, in whole milliseconds.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use throng::prelude::*;

/// Time is computed from the latest change of rate, so no rounding builds up.
#[derive(Resource, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Clock")]
pub(crate) struct Clock {
    /// The running tick, or between ticks the one that ran last.
    pub(crate) tick: u64,
    pub(crate) ticks_per_second: u32,
    /// The tick and the time at which the rate was set.
    epoch: (u64, u64),
}

impl Clock {
    pub(crate) const MAX_TICKS_PER_SECOND: u32 = 1000;

    pub(crate) fn new(ticks_per_second: u32) -> Self {
        Self { tick: 0, ticks_per_second, epoch: (0, 0) }
    }

    pub(crate) fn set_rate(&mut self, ticks_per_second: u32) {
        self.epoch = (self.tick, self.now());
        self.ticks_per_second = ticks_per_second;
    }

    /// Milliseconds since the simulation began.
    pub(crate) fn now(&self) -> u64 {
        self.time_of(self.tick)
    }

    /// The time since the tick before.
    pub(crate) fn step(&self) -> Duration {
        Duration::from_millis(self.now() - self.time_of(self.tick.saturating_sub(1)))
    }

    /// The tick as agents and intents store it.
    pub(crate) fn stamp(&self) -> Stamp {
        Stamp(self.tick as u32)
    }

    pub(crate) fn ticks_in(&self, duration: Duration) -> u32 {
        let ticks = (duration.as_millis() * u128::from(self.ticks_per_second)).div_ceil(1000);
        ticks.try_into().unwrap_or(u32::MAX)
    }

    pub(crate) fn is_valid(&self) -> bool {
        (1..=Self::MAX_TICKS_PER_SECOND).contains(&self.ticks_per_second)
            && self.tick < 1 << 44
            && self.epoch.0 <= self.tick
            && self.epoch.1 <= self.epoch.0 * 1000
    }

    fn time_of(&self, tick: u64) -> u64 {
        self.epoch.1 + tick.saturating_sub(self.epoch.0) * 1000 / u64::from(self.ticks_per_second)
    }
}

/// The low bits of a tick: enough to measure a wait.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stamp(u32);

impl Stamp {
    pub(crate) fn ticks_since(self, earlier: Self) -> u32 {
        self.0.wrapping_sub(earlier.0)
    }

    pub(crate) fn shortened(self) -> ShortStamp {
        ShortStamp(self.0 as u16)
    }
}

/// Enough of a tick to measure a wait that is known to be under 65,536 ticks.
#[derive(Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct ShortStamp(u16);

impl ShortStamp {
    pub(crate) fn ticks_until(self, later: Stamp) -> u32 {
        later.shortened().0.wrapping_sub(self.0).into()
    }
}

pub(super) fn advance_clock(mut clock: ResMut<Clock>) {
    clock.tick += 1;
}

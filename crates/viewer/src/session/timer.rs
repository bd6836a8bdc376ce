//! When ticks are due.

use std::time::Duration;

const SPEEDS: [f64; 10] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
const REAL_TIME: usize = 3;
/// A crowd that falls further behind than this runs slower, and does not make up for it later.
const MOST_SECONDS_BEHIND: f64 = 0.05;

pub(super) struct TickTimer {
    ticks_per_second: f64,
    /// An index into `SPEEDS`.
    speed_index: usize,
    pub(super) is_paused: bool,
    ticks_owed: f64,
}

impl TickTimer {
    pub(super) fn new(ticks_per_second: u32) -> Self {
        let ticks_per_second = ticks_per_second.into();
        Self { ticks_per_second, speed_index: REAL_TIME, is_paused: false, ticks_owed: 0.0 }
    }

    pub(super) fn set_paused(&mut self, is_paused: bool) {
        (self.is_paused, self.ticks_owed) = (is_paused, 0.0);
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed_index]
    }

    pub(super) fn change_speed(&mut self, steps: isize) {
        self.speed_index = self.speed_index.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    /// Lets time pass, and takes one tick if any is due.
    pub(super) fn take_tick(&mut self, elapsed: Duration) -> bool {
        if self.is_paused {
            return false;
        }
        let most = 1.0 + MOST_SECONDS_BEHIND * self.rate();
        self.ticks_owed = most.min(self.ticks_owed + elapsed.as_secs_f64() * self.rate());
        let is_due = self.ticks_owed >= 1.0;
        self.ticks_owed -= f64::from(is_due);
        is_due
    }

    pub(super) fn until_next_tick(&self) -> Option<Duration> {
        let seconds = (1.0 - self.ticks_owed).max(0.0) / self.rate();
        (!self.is_paused).then(|| Duration::from_secs_f64(seconds))
    }

    fn rate(&self) -> f64 {
        self.ticks_per_second * self.speed()
    }
}

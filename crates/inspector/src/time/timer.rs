//! When ticks are due.

use std::time::Duration;

const SPEEDS: [f64; 10] = [0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0];
const REAL_TIME: usize = 3;
/// A game that falls further behind than this runs slower, and does not make up for it later.
const MOST_SECONDS_BEHIND: f64 = 0.1;

pub(super) struct TickTimer {
    pub(super) ticks_per_second: u32,
    /// An index into `SPEEDS`.
    speed_index: usize,
    ticks_owed: f64,
}

impl TickTimer {
    pub(super) fn new(ticks_per_second: u32) -> Self {
        Self { ticks_per_second, speed_index: REAL_TIME, ticks_owed: 0.0 }
    }

    pub(super) fn speed(&self) -> f64 {
        SPEEDS[self.speed_index]
    }

    pub(super) fn change_speed(&mut self, steps: isize) {
        self.speed_index = self.speed_index.saturating_add_signed(steps).min(SPEEDS.len() - 1);
    }

    /// After a pause, which shows the end of a tick, the next is due at once.
    pub(super) fn resume(&mut self) {
        self.ticks_owed = 1.0;
    }

    pub(super) fn pass(&mut self, elapsed: Duration) {
        let rate = f64::from(self.ticks_per_second) * self.speed();
        let most = 1.0 + MOST_SECONDS_BEHIND * rate;
        self.ticks_owed = most.min(self.ticks_owed + elapsed.as_secs_f64() * rate);
    }

    pub(super) fn take_tick(&mut self) -> bool {
        let is_due = self.ticks_owed >= 1.0;
        self.ticks_owed -= f64::from(is_due);
        is_due
    }

    pub(super) fn fraction(&self) -> f32 {
        self.ticks_owed.min(1.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks_in(timer: &mut TickTimer, milliseconds: u32) -> usize {
        let ticks = (0..milliseconds).map(|_| {
            timer.pass(Duration::from_millis(1));
            std::iter::from_fn(|| timer.take_tick().then_some(())).count()
        });
        ticks.sum()
    }

    #[test]
    fn time_passes_at_the_chosen_speed() {
        let mut timer = TickTimer::new(30);
        assert_eq!(ticks_in(&mut timer, 1010), 30);
        timer.change_speed(2);
        assert_eq!(ticks_in(&mut timer, 500), 60);
        timer.change_speed(-20);
        assert_eq!(ticks_in(&mut timer, 960), 3);
    }

    #[test]
    fn a_long_stall_is_not_made_up_for() {
        let mut timer = TickTimer::new(30);
        timer.pass(Duration::from_secs(60));
        assert_eq!(ticks_in(&mut timer, 10), 4);
    }
}

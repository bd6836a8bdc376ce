//! Turning frame times into whole ticks.

use std::time::Duration;

/// Time is counted in billionths of a tick, so that nothing is lost to rounding at normal speed.
const WHOLE_TICK: u128 = 1_000_000_000;

/// Decides how many ticks are due in a frame, and how far the next has come.
///
/// ```
/// # use throng::prelude::*;
/// use std::time::Duration;
///
/// let (mut world, mut schedule) = (World::new(), Schedule::new());
/// let mut clock = FixedStep::new(10);
/// for _ in 0..clock.advance(Duration::from_millis(250)) {
///     schedule.tick(&mut world);
/// }
/// assert_eq!((world.current_tick(), clock.fraction()), (2, 0.5));
/// ```
#[derive(Clone, Debug)]
pub struct FixedStep {
    ticks_per_second: u32,
    speed: f64,
    is_paused: bool,
    max_catch_up: u32,
    /// Towards the next tick; less than `WHOLE_TICK`.
    progress: u128,
    dropped: u64,
}

impl FixedStep {
    /// Runs at normal speed, with at most 8 ticks in a frame. Panics if the rate is zero.
    #[track_caller]
    pub fn new(ticks_per_second: u32) -> Self {
        assert!(ticks_per_second > 0, "the tick rate must be at least 1");
        Self {
            ticks_per_second,
            speed: 1.0,
            is_paused: false,
            max_catch_up: 8,
            progress: 0,
            dropped: 0,
        }
    }

    /// Adds a frame's time, and returns how many ticks to run now. Ticks beyond the catch-up cap are
    /// dropped, so a slow machine runs slowly instead of falling ever further behind.
    #[must_use = "these ticks are due now, and are not reported again"]
    pub fn advance(&mut self, elapsed: Duration) -> u32 {
        if self.is_paused {
            return 0;
        }
        let gained = (elapsed.as_nanos() * u128::from(self.ticks_per_second)) as f64 * self.speed;
        let total = self.progress.saturating_add(gained.round() as u128);
        self.progress = total % WHOLE_TICK;
        let due = u64::try_from(total / WHOLE_TICK).unwrap_or(u64::MAX);
        let run = due.min(u64::from(self.max_catch_up));
        self.dropped = self.dropped.saturating_add(due - run);
        run as u32
    }

    /// How far the time is between the last tick and the next, from 0 to 1, for interpolation.
    pub fn fraction(&self) -> f32 {
        self.progress as f32 / WHOLE_TICK as f32
    }

    /// Stops or restarts the time. The fraction stays as it is.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// Whether the time is stopped.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Sets how many simulated seconds pass in a real one. Panics unless it is finite and not negative.
    #[track_caller]
    pub fn set_speed(&mut self, speed: f64) {
        assert!(
            speed.is_finite() && speed >= 0.0,
            "the speed must be finite and not negative, not {speed}"
        );
        self.speed = speed;
    }

    /// How many simulated seconds pass in a real one.
    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Sets the most ticks that one frame can run. Panics if it is zero.
    #[track_caller]
    pub fn set_max_catch_up(&mut self, ticks: u32) {
        assert!(ticks > 0, "a frame must be allowed at least 1 tick; use `set_paused` to stop");
        self.max_catch_up = ticks;
    }

    /// How many ticks the catch-up cap has dropped so far.
    pub fn dropped_ticks(&self) -> u64 {
        self.dropped
    }
}

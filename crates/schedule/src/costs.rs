//! What a schedule has learnt about the time that its steps take.
//!
//! It decides only on which thread a step runs. Reading the clock costs as much as an idle system
//! does, so most ticks go by the times of an earlier one.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use throng_storage::__private::WORTH_SHARING;

const TICKS_PER_MEASUREMENT: u8 = 8;

#[derive(Default)]
pub(crate) struct Costs {
    /// In nanoseconds, by position.
    steps: Vec<AtomicU32>,
    /// Of all steps together: in the last tick, and in the last that was measured.
    latest: Option<Duration>,
    measured: Duration,
    ticks_to_measurement: u8,
}

impl Costs {
    /// A step that has never run is taken to be worth a thread.
    pub(crate) fn new(steps: usize) -> Self {
        let unknown = || AtomicU32::new(nanos(WORTH_SHARING));
        Self { steps: std::iter::repeat_with(unknown).take(steps).collect(), ..Self::default() }
    }

    /// Whether the last tick took too little time for anything to be worth sharing.
    pub(crate) fn was_brief(&self) -> bool {
        self.latest.is_some_and(|it| it < WORTH_SHARING)
    }

    pub(crate) fn is_measurement_due(&self) -> bool {
        self.ticks_to_measurement == 0
    }

    pub(crate) fn of(&self, position: usize) -> u64 {
        self.steps[position].load(Relaxed).into()
    }

    pub(crate) fn note_step(&self, position: usize, time: Duration) {
        self.steps[position].store(nanos(time), Relaxed);
    }

    pub(crate) fn note_tick(&mut self, time: Duration, was_measured: bool) {
        if was_measured {
            (self.measured, self.ticks_to_measurement) = (time, TICKS_PER_MEASUREMENT);
        }
        let has_grown = time > self.measured + self.measured / 2;
        self.ticks_to_measurement =
            if has_grown { 0 } else { self.ticks_to_measurement.saturating_sub(1) };
        self.latest = Some(time);
    }
}

pub(crate) fn nanos(time: Duration) -> u32 {
    time.as_nanos().try_into().unwrap_or(u32::MAX)
}

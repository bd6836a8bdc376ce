//! How much of the latest tick has been shown.

use std::time::Duration;

use crate::frame::Playback;

/// Beyond this, agents of a slow crowd stand until the next tick.
const LONGEST: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(super) struct Interpolation {
    pub(super) elapsed: Duration,
    length: Duration,
}

impl Interpolation {
    /// A crowd that cannot keep up is interpolated over the time that its last tick took, so it keeps moving.
    pub(super) fn note_frame(&mut self, before: &Playback, after: &Playback) {
        if after.tick == before.tick {
            return;
        }
        self.length = match after.tick.wrapping_sub(before.tick) {
            1 if before.is_paused => after.tick_length(),
            1 => after.tick_length().max(self.elapsed.min(LONGEST)),
            _ => Duration::ZERO,
        };
        self.elapsed = Duration::ZERO;
    }

    /// From 0 to 1.
    pub(super) fn fraction(&self) -> f32 {
        if self.elapsed >= self.length { 1.0 } else { self.elapsed.div_duration_f32(self.length) }
    }
}

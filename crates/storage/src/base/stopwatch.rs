//! The one place that reads a clock. Time decides where work runs, and never a result.

use std::time::Duration;

/// Measures the time since it was started.
#[derive(Clone, Copy, Debug)]
pub struct Stopwatch(clock::Moment);

impl Stopwatch {
    /// One that starts now.
    #[inline]
    pub fn start() -> Self {
        Self(clock::now())
    }

    /// The time since its start.
    #[inline]
    pub fn elapsed(self) -> Duration {
        Self::start().since(self)
    }

    /// How much later than `earlier` it was started.
    #[inline]
    pub fn since(self, earlier: Self) -> Duration {
        clock::between(earlier.0, self.0)
    }
}

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod clock {
    use std::time::Duration;
    pub(super) use std::time::Instant as Moment;

    #[inline]
    pub(super) fn now() -> Moment {
        Moment::now()
    }

    #[inline]
    pub(super) fn between(earlier: Moment, later: Moment) -> Duration {
        later - earlier
    }
}

/// The standard library's clock panics here.
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) mod clock {
    use std::sync::OnceLock;
    pub(super) use std::time::Duration as Moment;

    static CLOCK: OnceLock<fn() -> Moment> = OnceLock::new();

    /// Lends Throng the browser's clock, which gives the time since any fixed moment. Without one, all
    /// measured times are zero. Results are the same either way. Only the first call counts.
    pub fn set_clock(now: fn() -> Moment) {
        CLOCK.get_or_init(|| now);
    }

    pub(super) fn now() -> Moment {
        CLOCK.get().map_or(Moment::ZERO, |now| now())
    }

    pub(super) fn between(earlier: Moment, later: Moment) -> Moment {
        later.saturating_sub(earlier)
    }
}

//! Statistics of how long ticks took.

use std::time::Duration;

use serde::Serialize;

/// In milliseconds. All are 0 if no tick was measured.
#[derive(Debug, Default, PartialEq, Serialize)]
pub(super) struct TickTimes {
    pub(super) mean: f64,
    pub(super) p50: f64,
    pub(super) p99: f64,
    pub(super) max: f64,
}

impl TickTimes {
    /// Percentiles are by nearest rank, so each is the time of a real tick.
    pub(super) fn of(mut times: Vec<Duration>) -> Self {
        if times.is_empty() {
            return Self::default();
        }
        times.sort_unstable();
        let percentile = |rank: usize| milliseconds(times[(times.len() * rank).div_ceil(100) - 1]);
        Self {
            mean: milliseconds(times.iter().sum::<Duration>().div_f64(times.len() as f64)),
            p50: percentile(50),
            p99: percentile(99),
            max: percentile(100),
        }
    }
}

pub(super) fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let times = TickTimes::of((1..=200).rev().map(Duration::from_millis).collect());
        assert_eq!(times, TickTimes { mean: 100.5, p50: 100.0, p99: 198.0, max: 200.0 });
    }

    #[test]
    fn a_single_tick_is_every_statistic() {
        let times = TickTimes::of(vec![Duration::from_millis(3)]);
        assert_eq!(times, TickTimes { mean: 3.0, p50: 3.0, p99: 3.0, max: 3.0 });
    }
}

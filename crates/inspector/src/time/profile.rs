//! Times of systems, averaged so that they can be read.

use std::time::Duration;

use throng::TickReport;

/// About so many of the latest ticks count.
const TICKS_AVERAGED: u16 = 60;

/// Times are in seconds.
#[derive(Default)]
pub(crate) struct Profile {
    /// In the schedule's order.
    pub(crate) systems: Vec<f32>,
    pub(crate) sync_point: f32,
    latest: Option<u64>,
    ticks: u16,
}

impl Profile {
    /// A report counts once, and only if its tick was timed.
    pub(crate) fn record(&mut self, report: &TickReport) {
        if report.sync_time.is_none() || self.latest.replace(report.tick) == Some(report.tick) {
            return;
        }
        if self.systems.len() != report.systems.len() {
            (self.systems, self.ticks) = (vec![0.0; report.systems.len()], 0);
        }
        self.ticks = TICKS_AVERAGED.min(self.ticks + 1);
        let weight = 1.0 / f32::from(self.ticks);
        let blend = |mean: &mut f32, time: Option<Duration>| {
            *mean += (time.unwrap_or_default().as_secs_f32() - *mean) * weight;
        };
        self.systems.iter_mut().zip(&report.systems).for_each(|(mean, it)| blend(mean, it.time));
        blend(&mut self.sync_point, report.sync_time);
    }
}

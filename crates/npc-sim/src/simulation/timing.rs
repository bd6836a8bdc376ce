//! Where the time of a tick goes.

use std::time::Duration;

use throng::TickReport;

use crate::{Game, Simulation};

/// How long one part of a tick took, from [`Simulation::system_times`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemTime {
    /// A system such as `npc.walk`, or `sync point`. The names may change between releases.
    pub name: &'static str,
    /// The wall time from its start to its end.
    pub time: Duration,
}

impl<G: Game> Simulation<G> {
    /// Makes every later tick measure its [`system_times`](Self::system_times). That changes no
    /// result. It is no part of the state, so it stays on after a restore and is off after a load.
    pub fn enable_timing(&mut self) {
        self.host.schedule = std::mem::take(&mut self.host.schedule).timed();
    }

    /// The systems of the latest tick in order, and then its sync point; empty unless that tick was
    /// [timed](Self::enable_timing). Systems may overlap, so their sum can exceed the tick's time.
    pub fn system_times(&self) -> &[SystemTime] {
        &self.host.times
    }
}

pub(super) fn record(report: &TickReport, times: &mut Vec<SystemTime>) {
    let systems = report.systems.iter().map(|it| (it.name, it.time.unwrap_or_default()));
    let sync_point = report.sync_time.map(|time| ("sync point", time));
    times.clear();
    times.extend(systems.chain(sync_point).map(|(name, time)| SystemTime { name, time }));
}

//! What a tick did.

use std::fmt;
use std::time::Duration;

use throng_command_buffer::CommandReport;
use throng_storage::{EventOverflow, StalledReader};

/// The times and commands of one tick. Print it with `{}`.
///
/// ```
/// # use throng::prelude::*;
/// fn idle() {}
///
/// let mut schedule = Schedule::new().timed().add(idle.named("idle")).add(idle.run_if(|| false));
/// let report = schedule.tick(&mut World::new());
/// assert_eq!(report.systems[0].name, "idle");
/// assert!(report.systems[0].time.is_some() && report.systems[1].time.is_none());
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct TickReport {
    /// The world's tick.
    pub tick: u64,
    /// The systems, in the schedule's order; empty unless it is [`timed`](crate::Schedule::timed).
    pub systems: Vec<SystemTime>,
    /// How long the sync point took, if the schedule is timed and has one.
    pub sync_time: Option<Duration>,
    /// What the sync point applied and skipped, and the entities that it spawned.
    pub commands: CommandReport,
    /// Events that systems lost at the start of the tick, by lagging or by coming too late.
    pub overflows: Vec<EventOverflow>,
    /// The systems, of any schedule or of none, for which events pile up.
    pub stalled: Vec<StalledReader>,
}

/// One system in a [`TickReport`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SystemTime {
    /// The function's Rust name, unless it was given another.
    pub name: &'static str,
    /// From its start to its end; `None` if a run condition or a `Single` kept it from running.
    pub time: Option<Duration>,
}

impl fmt::Display for TickReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "tick {}", self.tick)?;
        let shown = |time: Option<Duration>| time.map_or("-".into(), |time| format!("{time:.1?}"));
        for SystemTime { name, time } in &self.systems {
            writeln!(f, "{:>10}  {name}", shown(*time))?;
        }
        let applied = self.commands.applied();
        write!(f, "{:>10}  sync point, {applied} commands", shown(self.sync_time))?;
        self.commands.skipped().iter().try_for_each(|skipped| write!(f, "\n{skipped}"))?;
        self.overflows.iter().try_for_each(|overflow| write!(f, "\n{overflow}"))?;
        self.stalled.iter().try_for_each(|stalled| write!(f, "\n{stalled}"))
    }
}

//! A running crowd, and all that can be done to it. Nothing here reads a clock.

mod checkpoints;
mod profile;
#[cfg(test)]
pub(crate) mod tests;
mod timeline;
mod timer;

use std::sync::Arc;
use std::time::Duration;

use npc_sim::{Instance, Simulation};
use throng_nav::Marker;
use throng_scenarios::Scenario;

use self::profile::Profile;
use self::timeline::Timeline;
use self::timer::TickTimer;
use crate::frame::{Alarm, Details, Edit, Frame, Playback, Scenery, Sprites, titled_archetypes};

/// What the user asks of a session.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    TogglePause,
    Faster,
    Slower,
    /// Pauses, and moves by so many ticks.
    Skip(i64),
    /// Pauses, and goes to a tick.
    Seek(u64),
    Edit(Edit),
    /// Drops the ticks and edits that lie ahead after a rewind.
    ForgetFuture,
    /// Names the agent whose details frames hold.
    Select(Option<u32>),
}

pub(crate) struct Session<S: Scenario> {
    timeline: Timeline<S>,
    timer: TickTimer,
    /// The tick that a seek is on its way to.
    target: Option<u64>,
    selected: Option<u32>,
    profile: Profile,
    scenery: Arc<Scenery>,
    /// Why the latest edit was refused, until a frame has told of it.
    edit_error: Option<String>,
    instances: Vec<Instance>,
}

impl<S: Scenario> Session<S> {
    pub(crate) fn new(mut simulation: Simulation<S>, places: &[Marker]) -> Self {
        simulation.enable_timing();
        Self {
            timer: TickTimer::new(simulation.settings().ticks_per_second),
            scenery: Arc::new(Scenery::of(&simulation, places)),
            timeline: Timeline::new(simulation),
            target: None,
            selected: None,
            profile: Profile::default(),
            edit_error: None,
            instances: Vec::new(),
        }
    }

    pub(crate) fn simulation(&self) -> &Simulation<S> {
        &self.timeline.simulation
    }

    pub(crate) fn execute(&mut self, command: Command) {
        match command {
            // A long seek must be possible to stop.
            Command::TogglePause if self.is_seeking() => self.target = None,
            Command::TogglePause => self.timer.set_paused(!self.timer.is_paused),
            Command::Faster => self.timer.change_speed(1),
            Command::Slower => self.timer.change_speed(-1),
            Command::Skip(ticks) => {
                let from = self.target.unwrap_or(self.timeline.now());
                self.seek(from.saturating_add_signed(ticks));
            }
            Command::Seek(tick) => self.seek(tick),
            Command::Edit(edit) => {
                self.target = None;
                if let Err(error) = self.timeline.edit(edit) {
                    self.edit_error = Some(error.to_string());
                }
            }
            Command::ForgetFuture => {
                self.target = None;
                self.timeline.forget_future();
            }
            Command::Select(agent) => self.selected = agent,
        }
    }

    pub(crate) fn is_seeking(&self) -> bool {
        self.target.is_some()
    }

    /// How long there is nothing to do; `None` until the next command.
    pub(crate) fn idle_time(&self) -> Option<Duration> {
        if self.is_seeking() { Some(Duration::ZERO) } else { self.timer.until_next_tick() }
    }

    /// Lets time pass, and says whether the state changed. It runs one tick at most, so that commands
    /// never wait for more.
    pub(crate) fn advance(&mut self, elapsed: Duration) -> bool {
        if let Some(target) = self.target {
            if !self.timeline.jump_towards(target) {
                self.tick();
            }
            self.target = Some(target).filter(|&target| target != self.timeline.now());
            return true;
        }
        let is_due = self.timer.take_tick(elapsed);
        if is_due {
            self.tick();
        }
        is_due
    }

    pub(crate) fn frame(&mut self) -> Frame {
        let simulation = &self.timeline.simulation;
        // No scenario changes its rooms or its sites.
        if self.scenery.revision != simulation.map().revision() {
            self.scenery = Arc::new(self.scenery.on(simulation.map()));
        }
        Frame {
            scenario: S::NAME,
            phase: S::phase(simulation),
            alarm: match (S::HAS_ALARM, S::is_alarm_ringing(simulation)) {
                (false, _) => Alarm::Absent,
                (true, false) => Alarm::Silent,
                (true, true) => Alarm::Ringing,
            },
            playback: Playback {
                tick: self.timeline.now(),
                ticks_per_second: simulation.settings().ticks_per_second,
                history: self.timeline.history(),
                target: self.target,
                is_paused: self.timer.is_paused,
                speed: self.timer.speed(),
                edits: self.timeline.edited_ticks(),
            },
            scenery: self.scenery.clone(),
            open_doors: simulation.open_doors().collect(),
            sprites: Sprites::of(simulation, &mut self.instances),
            selected: self.selected.and_then(|number| Details::of(simulation, number)),
            system_times: self.profile.means(),
            archetypes: titled_archetypes(simulation.world()),
            edit_error: self.edit_error.take(),
        }
    }

    fn seek(&mut self, tick: u64) {
        self.timer.set_paused(true);
        let tick = tick.max(*self.timeline.history().start());
        self.target = Some(tick).filter(|&tick| tick != self.timeline.now());
    }

    fn tick(&mut self) {
        self.timeline.step();
        self.profile.record(self.timeline.simulation.system_times());
    }
}

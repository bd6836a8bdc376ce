//! Playing, pausing and seeking, in slices of work that fit a frame.

use std::ops::RangeInclusive;
use std::time::Duration;

use throng::World;
use web_time::Instant;

use super::profile::Profile;
use super::timeline::{Inputs, Timeline};
use super::timer::TickTimer;
use super::trace::{Finding, Trace};
use crate::data::{Address, Version};
use crate::subject::{Edit, Subject};

/// No further tick begins in a frame that has worked so long: while it plays, and while it seeks.
const PLAYING_TIME: Duration = Duration::from_millis(20);
const SEEKING_TIME: Duration = Duration::from_millis(40);

#[derive(Clone, Debug)]
pub(crate) enum Command {
    Play,
    /// It also ends a seek, and a trace on its way.
    Pause,
    ChangeSpeed(isize),
    /// Pauses, and moves by so many ticks.
    Skip(i64),
    /// Pauses, and goes to a tick.
    Seek(u64),
    /// Drops the ticks and the edits that lie ahead.
    ForgetFuture,
    /// Pauses, and looks for the last change of a value.
    Trace(Address),
}

enum Motion {
    Playing,
    Paused,
    Seeking(u64),
    Tracing(Box<Trace>),
}

pub(crate) struct Player {
    timeline: Timeline,
    timer: TickTimer,
    motion: Motion,
    changes: u64,
    /// Whether the game has left its ticks to the inspector.
    pub(crate) is_driving: bool,
    pub(crate) profile: Profile,
    pub(crate) finding: Option<Finding>,
}

impl Player {
    pub(crate) fn new(ticks_per_second: u32) -> Self {
        Self {
            timeline: Timeline::default(),
            timer: TickTimer::new(ticks_per_second),
            motion: Motion::Playing,
            changes: 0,
            is_driving: false,
            profile: Profile::default(),
            finding: None,
        }
    }

    /// If the game has ticked or rewound by itself, the past that is kept is no longer its own.
    pub(crate) fn follow(&mut self, world: &World) {
        if world.current_tick() != self.timeline.now() {
            self.timeline = Timeline::starting_at(world.current_tick());
            if self.is_busy() {
                self.motion = Motion::Paused;
            }
        }
    }

    /// For a game that has been loaded. It pauses.
    pub(crate) fn start_anew(&mut self, world: &World) {
        self.timeline = Timeline::starting_at(world.current_tick());
        (self.motion, self.finding) = (Motion::Paused, None);
        self.changes += 1;
    }

    /// Only a game that has come to rest can be edited.
    pub(crate) fn edit(&mut self, subject: &mut dyn Subject, edit: Edit) -> Result<(), String> {
        if self.is_busy() {
            return Err("The game is on its way to another tick; stop it first.".to_owned());
        }
        self.changes += 1;
        self.timeline.edit(subject, edit)
    }

    pub(crate) fn execute(&mut self, command: Command, world: &World) {
        let (now, earliest) = (self.timeline.now(), *self.timeline.history().start());
        let seek = |tick: u64| Motion::Seeking(tick.max(earliest));
        match (command, &self.motion) {
            (Command::ChangeSpeed(steps), _) => self.timer.change_speed(steps),
            (Command::Seek(tick), _) => self.motion = seek(tick),
            (Command::Skip(ticks), _) => {
                self.motion = seek(self.destination().saturating_add_signed(ticks))
            }
            (Command::Pause, Motion::Tracing(trace)) => self.motion = seek(trace.home),
            (Command::Pause, _) => self.motion = seek(now),
            _ if self.is_busy() => {}
            (Command::Play, _) => {
                self.timer.resume();
                self.motion = Motion::Playing;
            }
            (Command::ForgetFuture, _) => self.timeline.forget_future(),
            (Command::Trace(address), _) => {
                (self.motion, self.finding) =
                    (Motion::Tracing(Trace::new(address, world).into()), None);
            }
        }
    }

    /// Does a frame's work. After an error it pauses, at the last tick that is sound.
    pub(crate) fn advance(
        &mut self,
        subject: &mut dyn Subject,
        elapsed: Duration,
        inputs: Inputs<'_>,
    ) -> Result<(), String> {
        self.is_driving = true;
        self.follow(subject.world());
        let schedule = subject.schedule_mut();
        *schedule = std::mem::take(schedule).timed();
        self.timer.pass(elapsed);
        let (started, time) =
            (Instant::now(), if self.is_busy() { SEEKING_TIME } else { PLAYING_TIME });
        loop {
            let before = self.timeline.now();
            let has_worked = self.work(subject, inputs).inspect_err(|_| {
                self.changes += 1;
                let has_fallen_back = self.timeline.now() < before;
                self.motion =
                    if has_fallen_back { Motion::Seeking(before) } else { Motion::Paused };
            })?;
            self.changes += u64::from(has_worked);
            if !has_worked || started.elapsed() >= time {
                return Ok(());
            }
        }
    }

    /// Returns whether there was anything to do.
    fn work(&mut self, subject: &mut dyn Subject, inputs: Inputs<'_>) -> Result<bool, String> {
        let (timeline, now) = (&mut self.timeline, subject.world().current_tick());
        match &mut self.motion {
            Motion::Paused => return Ok(false),
            Motion::Playing if !self.timer.take_tick() => return Ok(false),
            Motion::Playing => {
                timeline.approach(subject, now + 1, inputs)?;
                timeline.return_to_tip(subject)?;
                self.profile.record(subject.schedule_mut().last_report());
            }
            &mut Motion::Seeking(target) if target.max(*timeline.history().start()) == now => {
                timeline.return_to_tip(subject)?;
                self.motion = Motion::Paused;
            }
            &mut Motion::Seeking(target) => {
                timeline.approach(subject, target, inputs)?;
                self.profile.record(subject.schedule_mut().last_report());
            }
            Motion::Tracing(trace) => {
                if let Some(finding) = trace.go_on(timeline, subject)? {
                    (self.motion, self.finding) = (Motion::Seeking(trace.home), Some(finding));
                }
            }
        }
        Ok(true)
    }

    pub(crate) fn version(&self, world: &World) -> Version {
        Version { changes: self.changes, tick: world.current_tick(), entities: world.len() }
    }

    pub(crate) fn is_paused(&self) -> bool {
        matches!(self.motion, Motion::Paused)
    }

    /// Whether it is on its way to some tick.
    pub(crate) fn is_busy(&self) -> bool {
        matches!(self.motion, Motion::Seeking(_) | Motion::Tracing(_))
    }

    pub(crate) fn is_tracing(&self) -> bool {
        matches!(self.motion, Motion::Tracing(_))
    }

    /// The tick at which it is going to rest, or else the present one.
    pub(crate) fn destination(&self) -> u64 {
        match &self.motion {
            Motion::Seeking(target) => *target,
            Motion::Tracing(trace) => trace.home,
            Motion::Playing | Motion::Paused => self.timeline.now(),
        }
    }

    pub(crate) fn history(&self) -> RangeInclusive<u64> {
        self.timeline.history()
    }

    pub(crate) fn edited_ticks(&self) -> impl Iterator<Item = u64> {
        self.timeline.edited_ticks()
    }

    /// Why the game's past cannot be kept.
    pub(crate) fn snapshot_error(&self) -> Option<&str> {
        self.timeline.snapshot_error.as_deref()
    }

    pub(crate) fn speed(&self) -> f64 {
        self.timer.speed()
    }

    pub(crate) fn ticks_per_second(&self) -> u32 {
        self.timer.ticks_per_second
    }

    /// How much of the latest tick to show, from 0 to 1.
    pub(crate) fn fraction(&self) -> f32 {
        if self.is_driving && matches!(self.motion, Motion::Playing) {
            self.timer.fraction()
        } else {
            1.0
        }
    }
}

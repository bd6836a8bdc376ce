//! The moves between the states of an agent's journey.
//!
//! Invariants: `Walking` is on exactly while the stride has a step, and that step is legal. The
//! path goes on from where the stride's leg ends. An agent with a goal walks or needs a path, unless
//! it has caught up with what it pursues.

use throng::prelude::*;
use throng_nav::{Cell, Grid, Guidance, Leg, NavMap};

use super::journey::Attempt;
use super::{FieldKey, FlowFields, Goal, Journey, Path, PathSource, Stride};
use crate::clock::{Clock, Stamp};
use crate::intents::{Intent, Notice, Target};
use crate::{Failure, Outcome};

#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.Walking", enableable)]
pub(crate) struct Walking;

/// The way on from the path's end is not known yet. The agent may still be on its last leg.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.NeedsPath", enableable)]
pub(crate) struct NeedsPath;

/// The intent that has the legs goes after an agent or a site that may not stay where its path leads.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.Pursuing", enableable)]
pub(crate) struct Pursuing;

pub(crate) type LegsData = (
    (&'static mut Stride, &'static mut Path, &'static mut Journey),
    (Toggle<'static, Walking>, Toggle<'static, NeedsPath>, Toggle<'static, Pursuing>),
);

/// One agent's [`LegsData`].
pub(crate) struct Legs<'a> {
    pub(crate) stride: &'a mut Stride,
    pub(crate) path: &'a mut Path,
    pub(crate) journey: &'a mut Journey,
    walking: Toggle<'a, Walking>,
    pub(crate) needs_path: Toggle<'a, NeedsPath>,
    pursuing: Toggle<'a, Pursuing>,
}

/// What an agent consults to go on.
#[derive(Clone, Copy)]
pub(crate) struct Ways<'a> {
    pub(crate) map: &'a NavMap,
    pub(crate) fields: &'a FlowFields,
    pub(crate) now: Stamp,
}

/// A notice for the intent that had the legs.
pub(crate) type News = Option<(Entity, Notice)>;

impl<'a> Legs<'a> {
    #[inline(always)]
    pub(crate) fn of(data: <LegsData as throng::QueryData>::Item<'a>) -> Self {
        let ((stride, path, journey), (walking, needs_path, pursuing)) = data;
        Self { stride, path, journey, walking, needs_path, pursuing }
    }

    /// Gives the legs, which must be free, to an intent.
    #[inline]
    pub(crate) fn lend_to(&mut self, entity: Entity, intent: &Intent, here: Cell, clock: &Clock) {
        self.journey.intent = Some(entity);
        (self.journey.priority, self.journey.gait) = (intent.priority, intent.gait);
        match (intent.target, intent.site_cell) {
            (Target::Cell(cell), _) => self.set_out(here, Goal::Cell, cell, clock),
            (Target::Site, Some(spot)) => self.set_out(here, Goal::Cell, spot.cell, clock),
            (Target::Nearest(kind), _) => self.set_out(here, Goal::Nearest(kind), here, clock),
            (Target::Agent(_) | Target::Partner(_), _) => self.pursuing.set_enabled(true),
            // A claim sets out once it is granted.
            (Target::Here | Target::Site | Target::Claim(_), _) => {}
        }
    }

    #[inline]
    pub(crate) fn release(&mut self, here: Cell) {
        self.journey.intent = None;
        self.pursuing.set_enabled(false);
        self.halt(here);
    }

    /// Gives up the goal. A step that is under way is finished, unless it has barely begun.
    #[inline]
    pub(crate) fn halt(&mut self, here: Cell) {
        self.journey.goal = None;
        self.needs_path.set_enabled(false);
        if self.stride.is_moving() {
            if self.stride.has_barely_begun() {
                self.stand();
            }
            self.cut_short(here, here);
        }
    }

    #[inline]
    pub(crate) fn set_out(&mut self, here: Cell, goal: Goal, cell: Cell, clock: &Clock) {
        self.cut_short(here, cell);
        self.journey.goal = Some(goal);
        self.journey.source = PathSource::Stored;
        self.keep_pace(clock);
        self.ask_for_path(clock.stamp());
    }

    /// The site that it is on its way to has moved. From now on it follows the intent's spot, and keeps
    /// its path and its search for as long as they lead near enough.
    pub(crate) fn pursue_site(&mut self) {
        self.journey.goal = self.journey.goal.map(|_| Goal::Moving);
        self.pursuing.set_enabled(true);
    }

    #[inline]
    pub(crate) fn keep_pace(&mut self, clock: &Clock) {
        self.stride.pace = self.journey.speeds.pace(self.journey.gait, clock.ticks_per_second);
    }

    /// Drops all of the way but the step that is under way, and asks for a new one.
    pub(crate) fn reroute(&mut self, here: Cell, now: Stamp) {
        self.cut_short(here, self.path.goal());
        if self.journey.goal.is_some() {
            self.ask_for_path(now);
        }
    }

    /// Stops on the last cell.
    #[inline]
    pub(crate) fn stand(&mut self) {
        (self.stride.progress, self.stride.steps) = (0, 0);
        self.stride.flags.set_needs_check(false);
        self.walking.set_enabled(false);
    }

    /// Takes a path from the path's end, and sets off if the agent stands.
    #[inline]
    pub(crate) fn follow(&mut self, path: Path, here: Cell, ways: Ways<'_>) -> News {
        *self.path = path;
        self.resume(PathSource::Stored, here, ways)
    }

    /// Its field knows the way on.
    #[inline]
    pub(crate) fn follow_field(&mut self, here: Cell, ways: Ways<'_>) -> News {
        self.resume(PathSource::Field, here, ways)
    }

    #[inline]
    fn resume(&mut self, source: PathSource, here: Cell, ways: Ways<'_>) -> News {
        self.journey.source = source;
        if let Some(Goal::Nearest(_)) = self.journey.goal {
            // A field hears of every change to the sites, and a stored path of none.
            self.pursuing.set_enabled(source == PathSource::Stored);
        }
        self.needs_path.set_enabled(false);
        if self.stride.is_moving() { None } else { self.take_next_leg(here, ways) }
    }

    /// Goes on from `here`, where a leg has ended or the agent stands, or else stands there.
    #[inline]
    pub(crate) fn take_next_leg(&mut self, here: Cell, ways: Ways<'_>) -> News {
        let Some(goal) = self.journey.goal.filter(|_| !self.needs_path.is_enabled()) else {
            self.stand();
            return None;
        };
        let guidance = if self.journey.source == PathSource::Stored {
            if let Some(leg) = self.path.take_leg() {
                if self.path.needs_refill() {
                    self.ask_for_path(ways.now);
                }
                return self.begin(leg, here, ways.map.grid());
            }
            // Whether a site is still at the end is for the pursuit to say.
            let is_there = here == self.path.goal() && !matches!(goal, Goal::Nearest(_));
            if is_there { Guidance::Arrived } else { Guidance::Pending }
        } else {
            ways.fields.guide(self.field_key(), ways.map, here).unwrap_or(Guidance::Pending)
        };
        if let Guidance::Step(direction) = guidance {
            return self.begin(Leg { direction, steps: 1 }, here, ways.map.grid());
        }
        self.stand();
        match guidance {
            Guidance::Arrived if goal == Goal::Moving => self.halt(here),
            Guidance::Arrived => return self.finish(here, Notice::Arrived(here)),
            // The search says whether the goal is blocked or out of reach.
            _ => self.reroute(here, ways.now),
        }
        None
    }

    pub(crate) fn fail(&mut self, here: Cell, failure: Failure) -> News {
        self.finish(here, Notice::Ended(Outcome::Failed(failure)))
    }

    /// Ends the journey. The intent keeps the legs.
    #[inline]
    pub(crate) fn finish(&mut self, here: Cell, notice: Notice) -> News {
        self.halt(here);
        self.pursuing.set_enabled(false);
        self.journey.intent.map(|intent| (intent, notice))
    }

    #[inline]
    pub(crate) fn field_key(&self) -> FieldKey {
        self.journey.field_key(self.path)
    }

    #[inline]
    fn begin(&mut self, leg: Leg, here: Cell, grid: &Grid) -> News {
        (self.stride.direction, self.stride.steps) = (leg.direction, leg.steps);
        self.stride.measure_step(grid, here);
        self.walking.set_enabled(true);
        None
    }

    #[inline]
    fn cut_short(&mut self, here: Cell, goal: Cell) {
        self.stride.steps = self.stride.steps.min(1);
        *self.path = Path::between(here.advance(self.stride.direction, self.stride.steps), goal);
    }

    /// One that is waiting already keeps its place in the queue.
    #[inline]
    fn ask_for_path(&mut self, now: Stamp) {
        if self.needs_path.is_enabled() {
            self.journey.attempt = self.journey.attempt.min(Attempt::Direct);
        } else {
            (self.journey.waiting_since, self.journey.attempt) = (now, Attempt::New);
            self.needs_path.set_enabled(true);
        }
    }
}

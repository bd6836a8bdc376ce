//! An agent's journey, and the moves between its states.
//!
//! Invariants: `Walking` is on exactly while the stride has a step, and that step is legal. The
//! route goes on from where the stride's leg ends. An agent with a goal walks or needs a path, unless
//! it has caught up with the agent that it follows.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, Grid, Guidance, Leg, NavMap};

use super::{FieldKey, Fields, Gait, Route, Speeds, Stride};
use crate::clock::{Clock, Stamp};
use crate::intents::{Intent, Notice, Target};
use crate::{Failure, Outcome, Priority, SiteKind};

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Journey")]
pub(crate) struct Journey {
    /// The intent that has the legs.
    pub(crate) intent: Option<Entity>,
    pub(crate) goal: Option<Goal>,
    pub(crate) guide: Guide,
    pub(crate) priority: Priority,
    pub(crate) gait: Gait,
    pub(crate) speeds: Speeds,
    /// When it began to need the path that it needs now.
    pub(crate) waiting_since: Stamp,
    /// Whether the counters have that path.
    pub(crate) is_counted: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Goal {
    /// The route's goal.
    Cell,
    Nearest(SiteKind),
    /// The route's goal, where another agent was. Getting there is no arrival.
    Agent,
}

/// Where the next leg comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Guide {
    /// The route. So many tries at filling it have run out of work, counting the direct one.
    Route { tries: u8 },
    /// A shared field while there is one, and else a search.
    FieldIfAny,
    /// A field, because there are many goals or no search fits the budget.
    FieldOnly,
}

impl Journey {
    #[inline]
    pub(super) fn field_key(&self, route: &Route) -> FieldKey {
        match self.goal {
            Some(Goal::Nearest(kind)) => FieldKey::Nearest(kind),
            _ => FieldKey::Cell(route.goal()),
        }
    }

    /// Whether the rest of the leg is open, and that of the route if it is in use.
    pub(crate) fn is_way_clear(
        &self,
        grid: &Grid,
        here: Cell,
        (stride, route): (&Stride, &Route),
        needs_path: bool,
    ) -> bool {
        let follows_route = self.goal.is_some() && matches!(self.guide, Guide::Route { .. });
        if follows_route || needs_path {
            route.is_clear(grid, here, stride.leg())
        } else {
            !stride.is_moving() || grid.is_clear(here, stride.leg())
        }
    }

    pub(crate) fn new(speeds: Speeds) -> Self {
        Self {
            intent: None,
            goal: None,
            guide: Guide::Route { tries: 0 },
            priority: Priority::ROUTINE,
            gait: Gait::Walk,
            speeds,
            waiting_since: Stamp::default(),
            is_counted: false,
        }
    }
}

#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.Walking", enableable)]
pub(crate) struct Walking;

/// The way on from the route's end is not known yet. The agent may still be on its last leg.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.NeedsPath", enableable)]
pub(crate) struct NeedsPath;

/// The intent that has the legs goes after another agent.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.Pursuing", enableable)]
pub(crate) struct Pursuing;

pub(crate) type LegsData = (
    (&'static mut Stride, &'static mut Route, &'static mut Journey),
    (Toggle<'static, Walking>, Toggle<'static, NeedsPath>, Toggle<'static, Pursuing>),
);

/// One agent's [`LegsData`].
pub(crate) struct Legs<'a> {
    pub(crate) stride: &'a mut Stride,
    pub(crate) route: &'a mut Route,
    pub(crate) journey: &'a mut Journey,
    walking: Toggle<'a, Walking>,
    pub(crate) needs_path: Toggle<'a, NeedsPath>,
    pursuing: Toggle<'a, Pursuing>,
}

/// What an agent consults to go on.
#[derive(Clone, Copy)]
pub(crate) struct Ways<'a> {
    pub(crate) map: &'a NavMap,
    pub(crate) fields: &'a Fields,
    pub(crate) now: Stamp,
}

/// A notice for the intent that had the legs.
pub(crate) type News = Option<(Entity, Notice)>;

impl<'a> Legs<'a> {
    #[inline(always)]
    pub(crate) fn of(data: <LegsData as throng::QueryData>::Item<'a>) -> Self {
        let ((stride, route, journey), (walking, needs_path, pursuing)) = data;
        Self { stride, route, journey, walking, needs_path, pursuing }
    }

    /// Gives the legs, which must be free, to an intent.
    #[inline]
    pub(crate) fn lend_to(&mut self, entity: Entity, intent: &Intent, here: Cell, clock: &Clock) {
        self.journey.intent = Some(entity);
        (self.journey.priority, self.journey.gait) = (intent.priority, intent.gait);
        match (intent.target, intent.spot) {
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
        self.journey.guide = match goal {
            Goal::Nearest(_) => Guide::FieldOnly,
            Goal::Cell | Goal::Agent => Guide::Route { tries: 0 },
        };
        self.keep_pace(clock);
        self.ask_for_path(clock.stamp());
    }

    #[inline]
    pub(crate) fn keep_pace(&mut self, clock: &Clock) {
        self.stride.pace = self.journey.speeds.pace(self.journey.gait, clock.ticks_per_second);
    }

    /// Drops all of the way but the step that is under way, and asks for a new one.
    pub(crate) fn reroute(&mut self, here: Cell, now: Stamp) {
        self.cut_short(here, self.route.goal());
        if self.journey.goal.is_some() {
            if let Guide::Route { tries } = &mut self.journey.guide {
                *tries = 0;
            }
            self.ask_for_path(now);
        }
    }

    /// Stops on the last cell.
    #[inline]
    pub(crate) fn stand(&mut self) {
        (self.stride.progress, self.stride.steps, self.stride.is_doubtful) = (0, 0, false);
        self.walking.set_enabled(false);
    }

    /// Takes a path from the route's end, and sets off if the agent stands.
    #[inline]
    pub(crate) fn follow(&mut self, route: Route, here: Cell, ways: Ways<'_>) -> News {
        *self.route = route;
        self.journey.guide = Guide::Route { tries: 0 };
        self.resume(here, ways)
    }

    /// The way on is known now.
    #[inline]
    pub(crate) fn resume(&mut self, here: Cell, ways: Ways<'_>) -> News {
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
        let guidance = if let Guide::Route { .. } = self.journey.guide {
            if let Some(leg) = self.route.take_leg() {
                if self.route.needs_refill() {
                    self.ask_for_path(ways.now);
                }
                return self.begin(leg, here, ways.map.grid());
            }
            if here == self.route.goal() { Guidance::Arrived } else { Guidance::Pending }
        } else {
            ways.fields.guide(self.field_key(), ways.map, here).unwrap_or(Guidance::Pending)
        };
        if let Guidance::Step(direction) = guidance {
            return self.begin(Leg { direction, steps: 1 }, here, ways.map.grid());
        }
        self.stand();
        match guidance {
            Guidance::Arrived if goal == Goal::Agent => self.halt(here),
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
        self.journey.field_key(self.route)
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
        *self.route = Route::between(here.advance(self.stride.direction, self.stride.steps), goal);
    }

    /// One that is waiting already keeps its place in the queue.
    #[inline]
    fn ask_for_path(&mut self, now: Stamp) {
        if !self.needs_path.is_enabled() {
            (self.journey.waiting_since, self.journey.is_counted) = (now, false);
            self.needs_path.set_enabled(true);
        }
    }
}

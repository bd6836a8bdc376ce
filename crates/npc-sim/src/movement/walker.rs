//! The moves between the states of an agent's journey.
//!
//! Invariants: `Walking` is on exactly while the stride has a step, and that step is legal. The
//! path goes on from where the stride's leg ends. An agent with a goal walks or needs a path, unless
//! it has caught up with what it pursues.
//!
//! A solid agent begins no step here. For it `Walking` means that it is awake: `bodies` then gives it a
//! turn whenever it is between two steps. `links` has the exceptions for an agent that is on one.

use throng_nav::{FlowField, Guidance, Leg};

use super::fields::{FieldKey, FlowFields};
use super::journey::{Attempt, Goal, Journey, PathSource};
use super::path::Path;
use super::stride::Stride;
use crate::agents::Position;
use crate::map::Keyring;
use crate::prelude::*;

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

pub(crate) type WalkerData = (
    (&'static mut Stride, &'static mut Path, &'static mut Journey),
    (Toggle<'static, Walking>, Toggle<'static, NeedsPath>, Toggle<'static, Pursuing>),
    Option<&'static Keyring>,
);

/// One agent's [`WalkerData`], through which higher layers steer it.
pub(crate) struct Walker<'a> {
    pub(crate) stride: &'a mut Stride,
    pub(crate) path: &'a mut Path,
    pub(crate) journey: &'a mut Journey,
    walking: Toggle<'a, Walking>,
    pub(crate) needs_path: Toggle<'a, NeedsPath>,
    pub(crate) pursuing: Toggle<'a, Pursuing>,
    pub(crate) keys: Keys,
}

/// What an agent consults to go on.
#[derive(Clone, Copy)]
pub(crate) struct NavContext<'a> {
    /// The agent's view of the map, once [`NavContext::of`] has been given its keys.
    pub(crate) map: &'a NavMap,
    /// Those of its keys that fit anything.
    pub(crate) keys: Keys,
    fields: &'a FlowFields,
    pub(crate) now: Stamp,
}

impl<'a> NavContext<'a> {
    pub(crate) fn new(map: &'a NavMap, fields: &'a FlowFields, now: Stamp) -> Self {
        Self { map, keys: Keys::NONE, fields, now }
    }

    /// The context of one agent. Call it on a new one.
    #[inline(always)]
    pub(crate) fn of(self, keys: Keys) -> Self {
        Self { map: self.map.view(keys), keys: self.map.keys_that_fit(keys), ..self }
    }

    #[inline]
    pub(crate) fn field(self, key: FieldKey) -> Option<&'a FlowField> {
        self.fields.get(key, self.keys)
    }

    /// `None` if there is no such field.
    #[inline]
    pub(crate) fn guide(self, key: FieldKey, cell: Cell) -> Option<Guidance> {
        self.field(key).map(|field| field.guide(self.map, cell))
    }

    /// The cost of the way from `cell`, if there is such a field and it has got that far.
    pub(crate) fn distance(self, key: FieldKey, cell: Cell) -> Option<u64> {
        self.field(key)?.distance(cell)
    }

    /// The field as a member of a set, for [`FlowFields::note_followed`].
    #[inline]
    pub(crate) fn bit_of(self, key: FieldKey) -> u64 {
        self.fields.index_of(key, self.keys).map_or(0, |index| 1 << index)
    }
}

/// A notice for the intent that had the legs.
pub(crate) type PendingNotice = Option<(Entity, Notice)>;

impl<'a> Walker<'a> {
    #[inline(always)]
    pub(crate) fn of(data: <WalkerData as throng::QueryData>::Item<'a>) -> Self {
        let ((stride, path, journey), (walking, needs_path, pursuing), keyring) = data;
        Self {
            stride,
            path,
            journey,
            walking,
            needs_path,
            pursuing,
            keys: Keyring::keys_of(keyring),
        }
    }

    #[inline]
    pub(crate) fn release(&mut self, here: Cell) {
        self.journey.intent = None;
        self.pursuing.set_enabled(false);
        self.halt(here);
        self.wake();
    }

    /// Gives up the goal. A step that is under way is finished, unless a ghost has barely begun it.
    #[inline]
    pub(crate) fn halt(&mut self, here: Cell) {
        let had_goal = self.journey.goal.take().is_some();
        self.needs_path.set_enabled(false);
        if self.stride.flags.is_solid() {
            if had_goal {
                self.cut_short(here, here);
                self.wake();
            }
        } else if self.stride.is_moving() {
            if self.stride.has_barely_begun() {
                self.stand();
            }
            self.cut_short(here, here);
        }
    }

    /// Has a solid agent take a turn. It does nothing to a ghost.
    #[inline]
    pub(crate) fn wake(&mut self) {
        if self.stride.flags.is_solid() && !self.stride.flags.is_on_link() {
            self.walking.set_enabled(true);
            if !self.stride.is_moving() {
                self.stride.wait(1);
            }
        }
    }

    #[inline]
    pub(crate) fn fall_asleep(&mut self) {
        self.walking.set_enabled(false);
    }

    #[inline]
    pub(crate) fn set_goal(&mut self, here: Cell, goal: Goal, cell: Cell, clock: &Clock) {
        self.cut_short(here, cell);
        if self.stride.flags.is_solid() && self.journey.goal.is_none() {
            self.stride.flags.note_new_journey();
        }
        self.journey.goal = Some(goal);
        self.journey.source = PathSource::Stored;
        self.update_pace(clock);
        self.ask_for_path(clock.stamp());
    }

    /// The site that it is on its way to has moved. From now on it follows the site's cell, and keeps
    /// its path and its search for as long as they lead near enough.
    pub(crate) fn pursue_site(&mut self) {
        self.journey.goal = self.journey.goal.map(|_| Goal::Moving);
        self.pursuing.set_enabled(true);
    }

    #[inline]
    pub(crate) fn update_pace(&mut self, clock: &Clock) {
        self.stride.pace = self.journey.speeds.pace(self.journey.gait, clock.ticks_per_second);
    }

    /// Drops all of the way but the step that is under way, and asks for a new one.
    pub(crate) fn repath(&mut self, here: Cell, now: Stamp) {
        self.cut_short(here, self.path.goal);
        if self.journey.source == PathSource::Link {
            self.journey.source = PathSource::Stored;
        }
        if self.journey.goal.is_some() {
            self.ask_for_path(now);
        }
    }

    /// Puts the agent on another cell, where it stands and serves no intent.
    pub(crate) fn relocate(&mut self, position: &mut Position, cell: Cell) {
        position.0 = cell;
        self.stride.flags.set_last_step(None);
        self.stand();
        self.release(cell);
    }

    /// Stops on the last cell. A solid agent that was moving must also be listed as `Disturbed`.
    #[inline]
    pub(crate) fn stand(&mut self) {
        (self.stride.progress, self.stride.steps) = (0, 0);
        self.stride.flags.clear_check();
        if self.stride.flags.is_on_link() {
            self.stride.flags.set_last_step(None);
        }
        self.walking.set_enabled(false);
        self.wake();
    }

    /// Takes a path from the path's end, and sets off if the agent stands.
    #[inline]
    pub(crate) fn follow(&mut self, path: Path, here: Cell, nav: NavContext<'_>) -> PendingNotice {
        *self.path = path;
        self.resume(PathSource::Stored, here, nav)
    }

    /// The way on is known, and comes from `source`.
    #[inline]
    pub(super) fn resume(
        &mut self,
        source: PathSource,
        here: Cell,
        nav: NavContext<'_>,
    ) -> PendingNotice {
        self.journey.source = source;
        if let Some(Goal::Nearest(_)) = self.journey.goal {
            // A field hears of every change to the sites, and a stored path of none.
            self.pursuing.set_enabled(source == PathSource::Stored);
        }
        self.needs_path.set_enabled(false);
        self.wake();
        let begins = !self.stride.is_moving() && !self.stride.flags.is_solid();
        if begins { self.take_next_leg(here, nav) } else { None }
    }

    /// Goes on from `here`, where a leg has ended or the agent stands, or else stands there.
    #[inline]
    pub(crate) fn take_next_leg(&mut self, here: Cell, nav: NavContext<'_>) -> PendingNotice {
        if !self.knows_way() {
            self.stand();
            return None;
        }
        let guidance = if self.journey.source == PathSource::Stored {
            if let Some(leg) = self.path.take_leg() {
                if self.path.needs_refill() {
                    self.ask_for_path(nav.now);
                }
                return self.begin(leg, here, nav.map.grid());
            }
            if self.has_reached_end(here) { Guidance::Arrived } else { Guidance::Pending }
        } else {
            nav.guide(self.field_key(), here).unwrap_or(Guidance::Pending)
        };
        if let Guidance::Step(direction) = guidance {
            return self.begin(Leg { direction, steps: 1 }, here, nav.map.grid());
        }
        self.stop(guidance, here, nav)
    }

    #[inline(always)]
    pub(crate) fn knows_way(&self) -> bool {
        self.journey.goal.is_some() && !self.needs_path.is_enabled()
    }

    /// Of a stored path. Whether a site is still there is for the pursuit to say.
    #[inline(always)]
    pub(super) fn has_reached_end(&self, here: Cell) -> bool {
        here == self.path.goal && !matches!(self.journey.goal, Some(Goal::Nearest(_)))
    }

    /// Stands on `here`, where it has arrived, where a link begins, or from where it knows no way on.
    #[inline]
    pub(super) fn stop(
        &mut self,
        guidance: Guidance,
        here: Cell,
        nav: NavContext<'_>,
    ) -> PendingNotice {
        self.stand();
        if let Some(exit) = self.link_from(here, nav) {
            self.wait_for_link(here, exit, nav.now);
            return None;
        }
        match guidance {
            Guidance::Arrived if self.journey.goal == Some(Goal::Moving) => self.halt(here),
            Guidance::Arrived => return self.finish(here, Notice::Arrived(here)),
            // The search says whether the goal is blocked or out of reach.
            _ => self.repath(here, nav.now),
        }
        None
    }

    /// Call it between two steps. Returns false if a new wall has cut the path, and it has asked for
    /// another.
    #[inline(always)]
    pub(crate) fn check_way(&mut self, here: Cell, nav: NavContext<'_>) -> bool {
        let needs_check = self.stride.flags.needs_check();
        self.stride.flags.clear_check();
        let is_cut = needs_check && !self.is_way_open(here, nav.map);
        if is_cut {
            self.stand();
            self.repath(here, nav.now);
        }
        !is_cut
    }

    pub(crate) fn fail(&mut self, here: Cell, failure: Failure) -> PendingNotice {
        self.finish(here, Notice::Ended(Outcome::Failed(failure)))
    }

    /// Ends the journey. The intent keeps the legs.
    #[inline]
    pub(crate) fn finish(&mut self, here: Cell, notice: Notice) -> PendingNotice {
        let is_asked_for = self.journey.goal != Some(Goal::Post);
        self.halt(here);
        self.wake();
        self.pursuing.set_enabled(false);
        self.journey.intent.filter(|_| is_asked_for).map(|intent| (intent, notice))
    }

    #[inline]
    pub(crate) fn field_key(&self) -> FieldKey {
        self.journey.field_key(self.path)
    }

    #[inline]
    fn begin(&mut self, leg: Leg, here: Cell, grid: &Grid) -> PendingNotice {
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
    pub(super) fn ask_for_path(&mut self, now: Stamp) {
        if self.stride.flags.is_on_link() {
            // It does not know yet where it will get off.
        } else if self.needs_path.is_enabled() {
            self.journey.attempt = self.journey.attempt.min(Attempt::Direct);
        } else {
            (self.journey.waiting_since, self.journey.attempt) = (now, Attempt::New);
            self.needs_path.set_enabled(true);
        }
    }
}

//! What a solid agent that is between two steps wants: to walk on, to make way, or to rest.

use throng::Outbox;
use throng_nav::Leg;

use super::detours::{DetourRequest, NEAR_CELLS, Need};
use super::footing::{State, Walk};
use super::gathering::has_joined_crowd;
use super::mark::{Badge, Cause, Mark, Use};
use super::occupancy::Occupancy;
use super::solid::{SolidAgent, Stance};
use super::traffic::Turn;
use crate::intents::{Intent, Phase, Target};
use crate::map::{OpenDoors, are_adjacent, chebyshev_distance};
use crate::movement::{Goal, Manner, NavContext, Path, PathSource, PendingNotice};
use crate::prelude::*;

/// An agent that has stopped is not pushed for this many ticks, in which its next task begins.
const PAUSE_TICKS: u32 = 6;

/// The same for one that waits for a path.
const PATH_PAUSE_TICKS: u32 = 30;

/// With fewer steps left, the rest of a detour is searched for.
const DETOUR_LEAD: usize = 8;

pub(super) struct Wishes<'a, 'q> {
    pub(super) nav: NavContext<'a>,
    pub(super) open_doors: &'a OpenDoors,
    pub(super) clock: &'a Clock,
    pub(super) occupancy: &'a Occupancy,
    pub(super) intents: &'a Query<'q, &'static Intent>,
}

/// Where wishes go that traffic cannot grant.
pub(super) struct Outlets<'a> {
    pub(super) notices: &'a mut Outbox<Notice>,
    pub(super) detours: &'a mut Vec<DetourRequest>,
    /// The flow fields in use.
    pub(super) followed: &'a mut u64,
    /// The cells on which an agent is no longer busy.
    pub(super) freed: &'a mut Vec<Cell>,
}

/// What a walker does about an idle or a busy agent on its next cell.
enum Answer {
    Push,
    Wait,
    End(PendingNotice),
}

impl Wishes<'_, '_> {
    /// `None` if nothing about the agent changes.
    #[inline]
    pub(super) fn of(&self, agent: &mut SolidAgent<'_>, out: &mut Outlets<'_>) -> Option<Turn> {
        if agent.footing.state == State::Stacked {
            return None;
        }
        if agent.walker.stride.flags.take_new_journey()
            || agent.walker.journey.goal.is_some()
                && !matches!(agent.footing.state, State::Walking(_))
        {
            agent.footing.state = State::Walking(Walk::new(agent.walker.journey.priority));
        }
        let mut badge = agent.footing.mark.badge();
        let walk = if agent.walker.knows_way() {
            let own = badge_of(agent);
            self.walk(agent, out).unwrap_or_else(|notice| {
                if let Some((intent, notice)) = notice {
                    badge = if matches!(notice, Notice::Arrived(_)) { own } else { badge };
                    out.notices.send_to(intent, notice);
                }
                None
            })
        } else {
            None
        };
        let turn = walk.or_else(|| self.rest(agent, badge));
        if agent.footing.mark.kind() == Use::Busy
            && turn.is_some_and(|it| it.otherwise.kind() != Use::Busy)
        {
            out.freed.push(agent.position.0);
        }
        turn
    }

    #[inline(always)]
    fn walk(
        &self,
        agent: &mut SolidAgent<'_>,
        out: &mut Outlets<'_>,
    ) -> Result<Option<Turn>, PendingNotice> {
        let (here, mark) = (agent.position.0, agent.footing.mark);
        let State::Walking(walk) = agent.footing.state else { return Ok(None) };
        if agent.walker.journey.source == PathSource::Field {
            *out.followed |= self.nav.bit_of(agent.walker.field_key());
            if !walk.is_on_detour {
                agent.walker.drop_stale_steps(here, self.nav);
            }
        }
        // A pursuit sees only a standing agent arrive, so it stands for a moment on each of its last cells.
        if agent.walker.journey.goal == Some(Goal::Moving)
            && mark.kind() == Use::Entering
            && are_adjacent(self.nav.map.grid(), here, agent.walker.path.goal)
        {
            return Ok(None);
        }
        let wanted = agent.walker.next_step(here, self.nav)?;
        let mut turn = self.turn(agent, Mark::waiting(wanted, Cause::Traffic, 0));
        let is_jammed = walk.stalled > 0 && self.is_jammed(agent, walk);
        (turn.age, turn.stalled, turn.may_doze) = (walk.age, walk.stalled, !is_jammed);
        turn.detours = walk.detours;

        // One who is sent again to where it has gathered looks at once. If it queued first, a plan that loops
        // would never let it rest, and those behind it would wait for ever.
        if mark.waits_for(Cause::Bystander)
            || mark.waits_for(Cause::Nudge)
            || mark.badge() == badge_of(agent)
        {
            match self.meet_bystander(agent, here.step(wanted), out) {
                Answer::Push => turn.may_push = true,
                Answer::Wait => {}
                Answer::End(notice) => return Err(notice),
            }
        } else if walk.is_on_detour && agent.walker.path.steps().nth(DETOUR_LEAD).is_none() {
            out.detours.push(DetourRequest {
                need: Need::Continued,
                stalled: 0,
                agent: agent.entity,
            });
        } else if is_jammed
            && mark.kind() == Use::Waiting
            && walk.age < u16::MAX
            && self.is_turn_of(agent.entity, (2 * self.clock.ticks_per_second).div_ceil(3))
        {
            // The oldest walks keep their way, or they could go between two jams for ever.
            out.detours.push(DetourRequest {
                need: Need::Jammed,
                stalled: walk.stalled,
                agent: agent.entity,
            });
        }
        Ok(Some(turn))
    }

    /// Another way seldom pays near the goal.
    fn is_jammed(&self, agent: &SolidAgent<'_>, walk: Walk) -> bool {
        let second = self.clock.ticks_per_second;
        let is_near = agent.walker.journey.source == PathSource::Stored
            && chebyshev_distance(agent.position.0, agent.walker.path.goal) < NEAR_CELLS;
        u32::from(walk.stalled) >= if is_near { second } else { second / 5 }
    }

    fn is_turn_of(&self, agent: Entity, period: u32) -> bool {
        (self.clock.tick + u64::from(agent.index())).is_multiple_of(period.into())
    }

    #[cold]
    fn meet_bystander(
        &self,
        agent: &mut SolidAgent<'_>,
        next: Cell,
        out: &mut Outlets<'_>,
    ) -> Answer {
        let (here, blocker) = (agent.position.0, self.occupancy.get(next));
        if !matches!(blocker.kind(), Use::Idle | Use::Busy) {
            return Answer::Wait;
        }
        let (is_busy, stalled) = (blocker.kind() == Use::Busy, agent.footing.ticks_stalled());
        let is_goal = agent.walker.leads_to_goal(next, self.nav);
        let intent = self.intent_of(agent);
        let is_queueing = intent.is_some_and(|it| it.is_in(Phase::Queueing));

        if agent.walker.journey.goal == Some(Goal::Post) {
            if is_goal && blocker.is_kept() {
                agent.footing.state = State::Away { post: next };
                return Answer::End(agent.walker.finish(here, Notice::Arrived(here)));
            }
        } else if intent.is_some_and(|it| it.other_agent().is_some()) {
            if is_goal {
                // The pursuit sees that it has caught up, or that the other has moved.
                return Answer::Wait;
            }
        } else if is_queueing || intent.is_some_and(|it| matches!(it.target, Target::Claim(_))) {
            if is_goal && is_busy && u32::from(stalled) <= self.clock.ticks_per_second {
                return Answer::Wait;
            } else if is_goal && is_busy && is_queueing {
                agent.walker.halt(here);
                return Answer::End(None);
            } else if is_goal && is_busy {
                out.detours.push(DetourRequest {
                    need: Need::GoalTaken,
                    stalled,
                    agent: agent.entity,
                });
                return Answer::Wait;
            }
        } else if is_goal && !is_busy && intent.is_some_and(Stance::is_busy_work) {
            // It takes the cell from an idle agent. Beside it, it could block a seat for as long as it works.
        } else if is_goal && is_busy
            || blocker.badge() == badge_of(agent)
                && has_joined_crowd(here, agent.walker.path, self.nav.map.grid(), self.occupancy)
        {
            return Answer::End(agent.walker.finish(here, Notice::Arrived(here)));
        }
        if is_busy {
            out.detours.push(DetourRequest { need: Need::Blocked, stalled, agent: agent.entity });
        }
        if is_busy { Answer::Wait } else { Answer::Push }
    }

    fn rest(&self, agent: &mut SolidAgent<'_>, badge: Badge) -> Option<Turn> {
        let (mark, has_goal) = (agent.footing.mark, agent.walker.journey.goal.is_some());
        if !has_goal && matches!(agent.footing.state, State::Walking(_)) {
            agent.footing.state = State::Resting;
        }
        let stance =
            self.intent_of(agent).filter(|_| !has_goal).map_or(Stance::MakesWay, Stance::of);
        let is_nudged = mark.waits_for(Cause::Nudge);
        if is_nudged
            && stance != Stance::Busy
            && self.nav.map.grid().can_step(agent.position.0, mark.direction())
        {
            return Some(self.make_way(agent, stance));
        }
        let pause = if has_goal { PATH_PAUSE_TICKS } else { PAUSE_TICKS };
        let is_at_post = stance == Stance::Posted && agent.footing.state == State::Resting;
        let otherwise = match mark.kind() {
            _ if stance == Stance::Busy => Mark::resting(Use::Busy, true, badge),
            Use::Pausing if mark.ticks_paused(self.clock.tick) < pause => mark.with_badge(badge),
            Use::Pausing | Use::Idle => Mark::resting(Use::Idle, is_at_post, badge),
            _ if is_nudged => Mark::resting(Use::Idle, is_at_post, badge),
            // One who is pushed along stays at the pusher's call.
            Use::Entering if agent.walker.stride.flags.manner() == Manner::Aside && !has_goal => {
                Mark::resting(Use::Idle, false, badge)
            }
            _ => Mark::pausing(self.clock.tick, badge),
        };
        if let State::Away { post } = agent.footing.state {
            self.consider_return(agent, post, stance);
        }
        // It falls asleep in a turn, as nothing may change which rows the pass visits.
        let falls_asleep =
            otherwise.kind() != Use::Pausing && !matches!(agent.footing.state, State::Away { .. });
        (otherwise != mark || falls_asleep).then(|| self.turn(agent, otherwise))
    }

    fn make_way(&self, agent: &mut SolidAgent<'_>, stance: Stance) -> Turn {
        let (here, mark) = (agent.position.0, agent.footing.mark);
        if stance == Stance::Posted && agent.footing.state == State::Resting {
            agent.footing.state = State::Away { post: here };
        }
        if agent.walker.stride.pace == 0 {
            agent.walker.update_pace(self.clock);
        }
        // Others take it to be going straight on, so they do not back away before it for ever.
        let mut path = Path::between(here, here);
        path.prepend(Leg { direction: mark.direction(), steps: 8 });
        Turn { path, ..self.turn(agent, mark) }
    }

    /// It looks once a second whether it can have its post back.
    fn consider_return(&self, agent: &mut SolidAgent<'_>, post: Cell, stance: Stance) {
        let here = agent.position.0;
        if post == here || stance != Stance::Posted {
            agent.footing.state = State::Resting;
        } else if self.is_turn_of(agent.entity, self.clock.ticks_per_second) {
            let mark = self.occupancy.get(post);
            if mark == Mark::FREE || mark.kind() == Use::Idle && !mark.is_kept() {
                agent.walker.set_goal(here, Goal::Post, post, self.clock);
            }
        }
    }

    #[inline(always)]
    fn turn(&self, agent: &SolidAgent<'_>, otherwise: Mark) -> Turn {
        Turn {
            path: *agent.walker.path,
            here: agent.position.0,
            mark: agent.footing.mark,
            otherwise,
            pace: agent.walker.stride.pace,
            id: agent.entity.index(),
            head_start: agent.walker.stride.progress as u16,
            age: 0,
            stalled: 0,
            detours: 0,
            may_push: false,
            may_doze: false,
            keys: agent.walker.keys,
            saving: self
                .open_doors
                .saving(agent.position.0.step(otherwise.direction()), self.clock.tick),
        }
    }

    fn intent_of(&self, agent: &SolidAgent<'_>) -> Option<&Intent> {
        self.intents.get(agent.walker.journey.intent?).ok()
    }
}

#[inline(always)]
fn badge_of(agent: &SolidAgent<'_>) -> Badge {
    match agent.walker.journey.goal {
        Some(Goal::Nearest(kind)) => Badge::of_kind(kind.number()),
        _ => Badge::of_cell(agent.walker.path.goal),
    }
}

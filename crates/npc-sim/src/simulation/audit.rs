//! Counting, from the state, what should never happen.

use std::borrow::Borrow;

use super::facade::Simulation;
use crate::behaviour::{FAILURE_MEMORY, FailureRecord, Failures, Flag, Resting, SHORT_REST};
use crate::bodies::Footing;
use crate::intents::{AwaitsTurn, Body, Intent, Phase, Requester, Slots, count_holders};
use crate::movement::{Journey, NeedsPath, Pursuing, Stride, Walking};
use crate::prelude::*;
use crate::sites::{Claims, Queues, Sites, Spots, Ticket, TicketState};

/// Fewer failures in a row are bad luck.
const FAILURES_IN_A_LOOP: u32 = 3;

/// What [`Simulation::audit`] found. `stuck`, `looping`, `starved` and `jobs_waiting` point to the
/// game's rules or its map. The other counts are 0 unless the library has a bug.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// Requests that have made no progress for the given time: waiting for slots or for a path, or
    /// held up by other agents.
    pub stuck: u64,
    /// Agents whose plans have all failed for the given time, other than for want of room at a site,
    /// or that have found none. Falling back in between is no success.
    pub looping: u64,
    /// Agents that have waited for room at a site for the given time, in its queue or by trying again.
    pub starved: u64,
    /// Jobs that were posted the given time ago or more, and have no worker.
    pub jobs_waiting: u64,
    /// The lowest id among the agents that are stuck, looping or starved, to
    /// [`explain`](Simulation::explain).
    pub example: Option<Uuid>,
    /// Sites that more intents hold than they have room for.
    pub sites_overbooked: u64,
    /// Claims that no living agent holds, by an active intent, a reservation or its turn in a queue, or
    /// the reverse.
    pub claims_leaked: u64,
    /// Active intents that hold a slot which another of the same agent holds too.
    pub slots_held_twice: u64,
    /// Items that are missing, in excess, in a wall, or held by an agent that is not on the map.
    pub items_lost: u64,
    /// Jobs that an agent still has after it left the map, or after the plan that took them ended.
    pub jobs_leaked: u64,
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// Goes through every intent and site. Call it right after a tick: what the game changes takes
    /// until the next one to settle.
    pub fn audit(&self, patience: Duration) -> Audit {
        let world = self.world();
        let (sites, claims): (&Sites, &Claims) = (world.resource(), world.resource());
        let (ticks, mut audit) = (self.clock().ticks_in(patience), Audit::default());
        let (mut stuck, mut looping, mut starved) = (Vec::new(), Vec::new(), Vec::new());
        for intent in world.query_filtered::<&Intent, Without<AwaitsTurn>>().iter() {
            let is_own = intent.requester != Requester::Partner;
            if is_own && self.ticks_stalled(intent).is_some_and(|it| it >= ticks) {
                stuck.push(intent.agent);
            }
            let is_void = |site| intent.status != Status::Active || sites.get(site).is_err();
            audit.claims_leaked += u64::from(intent.claim().is_some_and(is_void));
        }
        for (agent, record) in world.resource::<Failures>().iter() {
            if self.ticks().saturating_sub(record.first_at) >= ticks.into()
                && record.count >= FAILURES_IN_A_LOOP
                && self.is_still_failing(agent, record)
            {
                let is_full = record.failure == Some(Failure::Full);
                if is_full { &mut starved } else { &mut looping }.push(agent);
            }
        }
        let has_waited = |ticket: &&Ticket| {
            let waited = Duration::from_millis(self.clock().now().saturating_sub(ticket.issued_at));
            !matches!(ticket.state, TicketState::Away | TicketState::Served) && waited >= patience
        };
        let tickets = world.resource::<Queues>().tickets.iter();
        starved.extend(tickets.filter(has_waited).map(|ticket| ticket.holder.agent));
        starved.sort_unstable();
        starved.dedup();
        // An operator that finds no site free declines.
        looping.retain(|agent| starved.binary_search(agent).is_err());
        [audit.stuck, audit.looping, audit.starved] =
            [&stuck, &looping, &starved].map(|it| it.len() as u64);
        let troubled = stuck.into_iter().chain(looping).chain(starved);
        audit.example = troubled.filter_map(|agent| Some(world.get::<AgentId>(agent)?.0)).min();

        let holders = count_holders(world, |agent| world.contains(agent));
        for (id, site) in sites.iter() {
            let held = holders.get(&id).copied().unwrap_or(0);
            audit.sites_overbooked += u64::from(held > site.capacity);
            audit.claims_leaked += u64::from(held.abs_diff(claims.on(id)));
        }
        audit.claims_leaked += world.resource::<Spots>().count_leaked(claims);
        for (agent, body) in world.query::<(Entity, &Body)>().iter() {
            if body.entries().len() > 1 {
                let mut held = Slots::NONE;
                for (_, intent) in self.intents_of(agent).filter(|it| it.1.status == Status::Active)
                {
                    audit.slots_held_twice += u64::from(held.overlaps(intent.slots));
                    held |= intent.slots;
                }
            }
        }
        audit.items_lost = self.count_lost_items();
        audit.jobs_leaked = self.count_leaked_jobs();
        audit.jobs_waiting = self.count_waiting_jobs(patience);
        audit
    }

    /// Whether a run of failures goes on. One that has got to the task that failed, and has been at it
    /// for a while, has broken out.
    pub(super) fn is_still_failing(&self, agent: Entity, record: &FailureRecord) -> bool {
        let Some((task, plan)) = self.task_and_plan(agent) else { return false };
        let (domain, ago) =
            (self.rules().domain(task.kind), self.ticks().saturating_sub(record.last_at));
        let is_on_its_way =
            || plan.remaining().skip(1).any(|step| domain.name(step) == record.task);
        let is_about_to_try = || {
            plan.current().is_none_or(|step| domain.name(step) == record.task)
                && task.awaited.is_none_or(|request| request.age(self.ticks()) <= SHORT_REST)
                && !self.has_got_going(agent)
        };
        // A fallback that lasts far longer than those before it has broken out too.
        let is_falling_back = || {
            let period =
                record.last_at.saturating_sub(record.first_at) / u64::from(record.count.max(2) - 1);
            record.has_learnt
                && task.last_failure.is_some()
                && plan.steps().all(|step| domain.name(step) != record.task)
                && ago <= period.saturating_add(SHORT_REST.into()).saturating_mul(2)
        };
        task.is(Flag::IsFailing)
            && ago <= FAILURE_MEMORY.into()
            && (self.world().is_enabled::<Resting>(agent)
                || is_on_its_way()
                || is_about_to_try()
                || is_falling_back())
    }

    fn has_got_going(&self, agent: Entity) -> bool {
        let goes_well = |it: &Intent| it.is_acting() || it.claim().is_some();
        self.intents_of(agent).any(|(_, it)| it.requester == Requester::Task && goes_well(it))
    }

    /// `None` if the intent is making progress: its agent gets on, it is in a queue, or its action has
    /// started.
    fn ticks_stalled(&self, intent: &Intent) -> Option<u32> {
        let (world, agent) = (self.world(), intent.agent);
        let since = match intent.phase {
            _ if intent.status != Status::Active => intent.since,
            Phase::Running | Phase::Holding | Phase::Queueing => return None,
            Phase::Approaching
                if world.is_enabled::<Walking>(agent) && !world.is_enabled::<NeedsPath>(agent) =>
            {
                return Some(world.get::<Footing>(agent)?.ticks_stalled().into())
                    .filter(|&ticks| ticks > 0);
            }
            Phase::Approaching if world.get::<Stride>(agent)?.is_moving() => return None,
            Phase::Approaching if world.is_enabled::<NeedsPath>(agent) => {
                world.get::<Journey>(agent)?.waiting_since
            }
            Phase::Approaching if world.is_enabled::<Pursuing>(agent) => return None,
            _ => intent.since,
        };
        Some(self.clock().stamp().ticks_since(since))
    }
}

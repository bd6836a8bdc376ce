//! Saying in words what an agent does, why, and what it waits for.

mod intents;
mod work;

use std::borrow::Borrow;

use throng_htn::Planner;
use throng_nav::Sight;

use super::facade::Simulation;
use super::views::{Agent, PlanView};
use crate::behaviour::{FailureRecord, Failures, Flag, NeedsPlan, Resting, TaskState};
use crate::bodies::Footing;
use crate::intents::{Intent, Slots};
use crate::map::Keyring;
use crate::prelude::*;
use crate::sites::{
    Errand, Queues, Reservations, SiteChoice, SiteSelector, Term, Ticket, TicketState,
};

/// The most lines of one list.
const LONGEST_LIST: usize = 32;

/// The range of sight is the game's to choose at each look, so this is only for the reader.
const SIGHT_RANGE: u32 = 8;

/// What a part of an [explanation](Simulation::explain_in_parts) is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Topic {
    /// Where the agent is.
    Place,
    /// Its requests and its sequence, and what they wait for.
    Intents,
    /// Its plan, the reasons for it, and what failed.
    Plan,
    /// Its reservations, its job and its items.
    Holdings,
    /// Its places in queues.
    Queues,
    /// Whom it sees.
    Sight,
    /// Its needs and its facts.
    Facts,
    /// What the planner would try now.
    Outlook,
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// An account of an agent for a person to read: its intents and what they wait for, its sequence, its plan and
    /// the methods behind it, its reservations and places in queues, whom it sees, the task that failed and why, and
    /// which conditions hold or fail now. Long lists are cut short. The wording may change.
    pub fn explain(&self, id: Uuid) -> Result<String, Error> {
        let parts = self.explain_in_parts(id)?.into_iter();
        Ok(join(parts.flat_map(|(_, lines)| lines), "\n"))
    }

    /// The lines of [`explain`](Self::explain) by topic, for a tool that lays them out. A topic with
    /// nothing to say is left out.
    pub fn explain_in_parts(&self, id: Uuid) -> Result<Vec<(Topic, Vec<String>)>, Error> {
        let (entity, agent, rules) = (self.entity_of(id)?, self.agent(id)?, self.rules());
        let kind = rules.kind_name(agent.kind).unwrap_or("agent");
        let place = match (agent.cell, agent.link) {
            (Some(cell), _) => cell.to_string(),
            (None, Some(link)) => link.to_string(),
            (None, None) => {
                let line = format!("The {kind} {id} is off the map, and waits to be placed.");
                return Ok(vec![(Topic::Place, vec![line])]);
            }
        };
        let animation = rules.animation_name(agent.animation).unwrap_or("unnamed");
        let mut intents = self.describe_intents(entity, &agent);
        let stalled = self.world().get::<Footing>(entity).map_or(0, Footing::ticks_stalled);
        intents
            .extend((stalled > 0).then(|| format!("Others have held it up for {stalled} ticks.")));
        let waiting = self.sequence_of(entity).skip(1);
        intents.extend(abridged(waiting, "orders in its sequence", |it| self.describe_waiting(it)));
        let mut holdings = Vec::from_iter(self.describe_reservations(entity));
        holdings.extend(abridged(self.describe_work(entity, &agent), "items", |line| line));
        let tickets = self.resource::<Queues>().tickets.of(entity);
        let tickets = tickets.filter(|ticket| ticket.state != TicketState::Served);
        let queues =
            abridged(tickets, "places in queues", |it| self.describe_ticket(it, agent.kind));
        let sight = agent.cell.map(|_| self.describe_sight(&agent)).transpose()?;
        let mut parts = vec![
            (Topic::Place, vec![format!("The {kind} {id} is on {place}; animation: {animation}.")]),
            (Topic::Intents, intents),
            (Topic::Plan, self.describe_plan(entity, &self.plan(id)?)),
            (Topic::Holdings, holdings),
            (Topic::Queues, queues),
            (Topic::Sight, Vec::from_iter(sight)),
            (Topic::Facts, self.describe_facts(&agent)),
            (Topic::Outlook, self.describe_outlook(&agent)),
        ];
        parts.retain(|(_, lines)| !lines.is_empty());
        Ok(parts)
    }

    fn describe_facts(&self, agent: &Agent<G::Facts>) -> Vec<String> {
        let (rules, mut lines) = (self.rules(), Vec::new());
        if !rules.needs.is_empty() {
            let percent = |need| agent.need(need) / (Need::FULL / 100);
            let levels =
                rules.needs.iter().map(|&(need, name)| format!("{name} {}%", percent(need)));
            lines.push(format!("Needs: {}.", join(levels, ", ")));
        }
        if size_of::<G::Facts>() > 0 {
            lines.push(format!("Facts: {:?}", agent.facts));
        }
        lines
    }

    fn describe_outlook(&self, agent: &Agent<G::Facts>) -> Vec<String> {
        let rules = self.rules();
        let mut planner = Planner::with_limits(rules.plan_limits);
        let mut explanation = planner.explain(rules.domain(agent.kind), &agent.facts, 0);
        let attempts = abridged(std::mem::take(&mut explanation.attempts), "attempts", |attempt| {
            format!("{}{attempt}", "  ".repeat(attempt.depth.into()))
        });
        let mut lines = vec!["If it planned now:".to_owned()];
        lines.extend(
            attempts.into_iter().chain([explanation.to_string()]).map(|line| format!("  {line}")),
        );
        lines
    }

    fn describe_intents(&self, entity: Entity, agent: &Agent<G::Facts>) -> Vec<String> {
        let holds_slots = |it: &&Intent| it.status == Status::Active && it.slots != Slots::NONE;
        let holders: Vec<_> = self.intents_of(entity).map(|it| it.1).filter(holds_slots).collect();
        // Those that run matter most, and must not be among those left out.
        let mut intents: Vec<_> = self.intents_of(entity).collect();
        intents.sort_by_key(|it| it.1.status != Status::Active);
        abridged(intents, "intents", |intent| self.describe_intent(intent, agent, &holders))
    }

    fn describe_sight(&self, agent: &Agent<G::Facts>) -> Result<String, Error> {
        let mut seen = self.agents_seen_by(agent.id, Sight::new(SIGHT_RANGE))?;
        let others = seen.next().map_or("nobody".to_owned(), |nearest| match seen.count() {
            0 => nearest.id.to_string(),
            more => format!("{} and {more} more", nearest.id),
        });
        let facing = agent.facing;
        Ok(format!(
            "It faces {facing:?}. In its line of sight within {SIGHT_RANGE} cells: {others}."
        ))
    }

    fn describe_plan(&self, agent: Entity, plan: &PlanView<'_>) -> Vec<String> {
        let world = self.world();
        let Some(task) = world.get::<TaskState>(agent) else { return Vec::new() };
        let mut lines = Vec::new();
        if let remaining @ [_, ..] = &plan.steps[plan.steps_done..] {
            let steps = remaining.iter().map(|step| format!("`{step}`"));
            let more = if plan.has_more { "; more follows" } else { "" };
            lines.push(format!("Plan: {}{more}.", join(steps, ", then ")));
            let reasons = plan.reasons.iter().filter(|reason| reason.is_current);
            lines.extend(
                reasons.map(|it| format!("Why: for `{}` it chose `{}`.", it.task, it.method)),
            );
        }
        if task.is(Flag::HasStarted) && task.awaited.is_none() {
            lines.push("Its task waits for its facts to change.".to_owned());
        }
        let record = world.resource::<Failures>().of(agent).filter(|_| task.is(Flag::IsFailing));
        let goes_on = record.is_some_and(|record| self.is_still_failing(agent, record));
        let failure = task.last_failure.filter(|_| goes_on || !task.is(Flag::HasStarted));
        lines.extend(failure.map(|failure| format!("Its last task failed: {failure}.")));
        lines.extend(record.map(|record| self.describe_failures(record, goes_on)));
        if world.is_enabled::<Resting>(agent) {
            let ticks = task.rest_left(self.clock().stamp());
            lines.push(format!(
                "It has no plan, and tries again in {ticks} ticks or after a change."
            ));
        } else if world.is_enabled::<NeedsPlan>(agent) {
            lines.push("It waits for the planner.".to_owned());
        }
        lines
    }

    fn describe_failures(&self, record: &FailureRecord, goes_on: bool) -> String {
        let (count, tick) = (record.count, record.last_at);
        if record.had_no_plan {
            let run = goes_on.then(|| format!(" Tries that failed in a row: {count}."));
            let run = run.unwrap_or_default();
            return format!("The planner found no plan for it in tick {tick}.{run}");
        }
        let target = record.target.map(|target| self.describe_target(target, record.site));
        let step = match &*record.task {
            "" => "the steps after a pause".to_owned(),
            task => format!("the task `{task}`{}", target.unwrap_or_default()),
        };
        let reason =
            record.failure.map_or("a condition did not hold".to_owned(), |it| it.to_string());
        if !goes_on {
            return format!("An earlier plan failed in tick {tick}, on {step}: {reason}.");
        }
        format!(
            "Plans that failed in a row: {count}. The latest did in tick {tick}, on {step}: {reason}."
        )
    }

    fn describe_reservations(&self, agent: Entity) -> impl Iterator<Item = String> {
        self.resource::<Reservations>().of(agent).iter().filter_map(|reservation| {
            let term = match reservation.term {
                Term::Plan | Term::UsedBy(_) => "until its plan ends",
                Term::NextStep => "for its next task",
                Term::PassedTo(_) | Term::Expired => return None,
            };
            Some(format!("It has reserved {} {term}.", self.describe_site(reservation.site)))
        })
    }

    fn describe_ticket(&self, ticket: &Ticket, kind: AgentKind) -> String {
        let errand = match ticket.holder.errand {
            Errand::Order(request) => request.to_string(),
            Errand::Task(index) => {
                let task = self.rules().domain(kind).actions().nth(index.into());
                format!("`{}`", task.map_or("unknown", |(name, _)| name))
            }
        };
        let (world, site) = (self.world(), self.describe_site(ticket.site));
        let wanted = match ticket.choice {
            SiteChoice::This(_) => String::new(),
            choice => format!(" It would take {}.", self.describe_choice(choice)),
        };
        let seconds = self.clock().now().saturating_sub(ticket.issued_at) / 1000;
        match (ticket.state, self.site(ticket.site)) {
            (TicketState::InLine, Ok(found)) => {
                let (map, sites, claims) = (self.map(), world.resource(), world.resource());
                let can_use = |&Ticket { holder, from, choice, .. }: &Ticket| {
                    let map = map.view(Keyring::keys_of(world.get(holder.agent)));
                    SiteSelector { from, map, sites, claims }.suits(choice, ticket.site)
                };
                let place =
                    1 + world.resource::<Queues>().tickets.count_ahead(ticket, found, can_use);
                format!(
                    "For {errand} it is number {place} in the queue of {site}, after {seconds} s.{wanted}"
                )
            }
            (TicketState::Offered(_), _) => {
                format!("Its turn has come: {site} is kept for {errand}.")
            }
            _ => format!("If {errand} asks again, it has its old place in the queue of {site}."),
        }
    }
}

/// A line for each of the first items, and one that counts the rest as `what`.
fn abridged<T>(
    items: impl IntoIterator<Item = T>,
    what: &str,
    describe: impl FnMut(T) -> String,
) -> Vec<String> {
    let mut items = items.into_iter().fuse();
    let mut lines: Vec<_> = items.by_ref().take(LONGEST_LIST).map(describe).collect();
    if let rest @ 1.. = items.count() {
        lines.push(format!("Further {what}: {rest}."));
    }
    lines
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

//! Saying in words what an agent does, why, and what it waits for.

use std::borrow::Borrow;

use throng::prelude::*;
use throng_htn::Planner;
use uuid::Uuid;

use crate::actions::Payload;
use crate::agent::AgentId;
use crate::behaviour::{NeedsPlan, Resting, Task};
use crate::intents::{Intent, Phase, Requester, Target};
use crate::movement::Journey;
use crate::{Agent, Error, Game, Need, PlanView, Simulation, SiteChoice, Status, Talk};

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// An account of an agent for a person to read: its intents and what they wait for, its plan and
    /// the methods behind it, and which conditions hold or fail now. The wording may change.
    ///
    /// # Errors
    /// Refuses an unknown id.
    pub fn explain(&self, id: Uuid) -> Result<String, Error> {
        let (entity, agent, rules) = (self.entity_of(id)?, self.agent(id)?, self.rules());
        let kind = rules.kind_name(agent.kind).unwrap_or("agent");
        let Some(cell) = agent.cell else {
            return Ok(format!("The {kind} {id} is off the map, and waits to be placed."));
        };
        let animation = rules.animation_name(agent.animation).unwrap_or("unnamed");
        let mut lines = vec![format!("The {kind} {id} is on {cell}; animation: {animation}.")];
        let intents = self.intents_of(entity);
        lines.extend(intents.map(|intent| self.describe_intent(intent, &agent)));
        lines.extend(self.describe_plan(entity, &self.plan(id)?));
        if !rules.needs.is_empty() {
            let percent = |need| agent.need(need) / (Need::FULL / 100);
            let levels =
                rules.needs.iter().map(|&(need, name)| format!("{name} {}%", percent(need)));
            lines.push(format!("Needs: {}.", join(levels, ", ")));
        }
        if size_of::<G::Facts>() > 0 {
            lines.push(format!("Facts: {:?}", agent.facts));
        }
        let explanation = Planner::new().explain(rules.domain(agent.kind), &agent.facts, 0);
        lines.push("If it planned now:".to_owned());
        lines.extend(explanation.to_string().lines().map(|line| format!("  {line}")));
        Ok(lines.join("\n"))
    }

    fn describe_intent(
        &self,
        (entity, intent): (Entity, &Intent),
        agent: &Agent<G::Facts>,
    ) -> String {
        let action = |intent: &Intent| self.rules().action_name(intent.action).unwrap_or("unknown");
        let origin = match intent.requester {
            Requester::Task => "from its plan".to_owned(),
            Requester::Game => intent.request.to_string(),
            Requester::Partner => "by invitation".to_owned(),
        };
        let is_rival =
            |other: &&Intent| other.status == Status::Active && other.slots.overlaps(intent.slots);
        let rival = self.intents_of(intent.agent).map(|it| it.1).find(is_rival);
        let slots = match rival {
            Some(rival) => {
                let slots = intent.slots.shared_with(rival.slots);
                format!("waits for its {slots}, which `{}` holds", action(rival))
            }
            None => "waits for its turn".to_owned(),
        };
        let state = match (intent.status, intent.phase) {
            (Status::Pending, _) => slots,
            (Status::Suspended, _) => format!("was pre-empted, and {slots}"),
            (Status::Ended(_), _) => "is ending".to_owned(),
            (_, Phase::Approaching) if agent.awaits_path => {
                let since = self.world().get::<Journey>(intent.agent).map(|it| it.waiting_since);
                let ticks = since.map_or(0, |since| self.clock().stamp().ticks_since(since));
                format!("has waited {ticks} ticks for a path")
            }
            (_, Phase::Claiming | Phase::Approaching) => "is on its way".to_owned(),
            _ => {
                let talk = self.world().get::<Payload<G, Talk>>(entity);
                talk.map_or("is under way", |talk| talk.0.stage_in_words()).to_owned()
            }
        };
        let (target, priority) = (self.describe_target(intent), intent.priority.0);
        format!("Intent `{}`{target} ({origin}, priority {priority}) {state}.", action(intent))
    }

    fn describe_target(&self, intent: &Intent) -> String {
        if let Some(spot) = intent.spot {
            let kind = self.site(spot.site).map_or("site".to_owned(), |site| site.kind.to_string());
            return format!(" at the {kind} on {} ({})", spot.cell, spot.site);
        }
        let name = |other| {
            self.world()
                .get::<AgentId>(other)
                .map_or("an agent that is gone".to_owned(), |id| id.0.to_string())
        };
        match intent.target {
            Target::Here | Target::Site => String::new(),
            Target::Cell(cell) => format!(" at {cell}"),
            Target::Nearest(kind) => format!(" at the nearest {kind}"),
            Target::Agent(other) => format!(" next to {}", name(other)),
            Target::Partner(other) => format!(" with {}", name(other)),
            Target::Claim(SiteChoice::This(site)) => format!(" at {site}"),
            Target::Claim(SiteChoice::AnyIn(kind, place)) => format!(" at any {kind} in {place}"),
            Target::Claim(SiteChoice::AnyNear(kind, _)) => format!(" at any {kind} nearby"),
        }
    }

    fn describe_plan(&self, agent: Entity, plan: &PlanView<'_>) -> Vec<String> {
        let world = self.world();
        let Some(task) = world.get::<Task>(agent) else { return Vec::new() };
        let mut lines = Vec::new();
        if let remaining @ [_, ..] = &plan.steps[plan.steps_done..] {
            let steps = remaining.iter().map(|step| format!("`{step}`"));
            lines.push(format!("Plan: {}.", join(steps, ", then ")));
            let reasons = plan.reasons.iter().filter(|reason| reason.is_current);
            lines.extend(
                reasons.map(|it| format!("Why: for `{}` it chose `{}`.", it.task, it.method)),
            );
        }
        if task.has_started && task.awaited.is_none() {
            lines.push("Its task waits for its facts to change.".to_owned());
        }
        lines.extend(task.last_failure.map(|failure| format!("Its last task failed: {failure}.")));
        if world.is_enabled::<Resting>(agent) {
            let ticks = task.rest_left(self.clock().stamp());
            lines.push(format!(
                "Its last plan came to nothing, so it waits {ticks} ticks or for a change."
            ));
        } else if world.is_enabled::<NeedsPlan>(agent) {
            lines.push("It waits for the planner.".to_owned());
        }
        lines
    }
}

fn join(parts: impl Iterator<Item = String>, separator: &str) -> String {
    parts.collect::<Vec<_>>().join(separator)
}

//! The lines of an explanation that are about intents and their targets.

use std::borrow::Borrow;

use crate::actions::{Payload, Talk};
use crate::intents::{Intent, Phase, Requester, Target};
use crate::movement::{Journey, PathSource};
use crate::prelude::*;
use crate::simulation::facade::Simulation;
use crate::simulation::views::Agent;
use crate::sites::SiteChoice;

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    pub(super) fn describe_intent(
        &self,
        (entity, intent): (Entity, &Intent),
        agent: &Agent<G::Facts>,
        holders: &[&Intent],
    ) -> String {
        let action = |intent: &Intent| self.rules().action_name(intent.action).unwrap_or("unknown");
        let origin = match intent.requester {
            Requester::Task => "from its plan".to_owned(),
            Requester::Game => intent.request.to_string(),
            Requester::Partner => "by invitation".to_owned(),
        };
        let rival = holders.iter().find(|holder| holder.slots.overlaps(intent.slots));
        let slots = match rival {
            Some(rival) => {
                let slots = intent.slots.shared_with(rival.slots);
                format!("waits for its {slots}, which `{}` holds", action(rival))
            }
            None => "waits for its turn".to_owned(),
        };
        let party = self.party_of((entity, intent));
        let state = match (intent.status, intent.phase) {
            (Status::Pending, _) => slots,
            (Status::Suspended, _) => format!("was pre-empted, and {slots}"),
            (Status::Ended(_), _) => "is ending".to_owned(),
            _ if party.as_ref().is_some_and(|it| it.has_begun) => "is under way".to_owned(),
            (_, Phase::Approaching) if agent.awaits_path => {
                let journey = self.world().get::<Journey>(intent.agent);
                let ticks =
                    journey.map_or(0, |it| self.clock().stamp().ticks_since(it.waiting_since));
                let is_at_link = journey.is_some_and(|it| it.source == PathSource::Link);
                format!(
                    "has waited {ticks} ticks for {}",
                    if is_at_link { "room on a link" } else { "a path" }
                )
            }
            (_, Phase::Queueing) => "waits in a queue".to_owned(),
            (_, Phase::Claiming) => "waits for its claim to be settled".to_owned(),
            (_, Phase::Approaching) => "is on its way".to_owned(),
            _ if party.is_some() => "waits for all to meet".to_owned(),
            _ => {
                let talk = self.world().get::<Payload<G, Talk>>(entity);
                talk.map_or("is under way", |talk| talk.0.stage_in_words()).to_owned()
            }
        };
        let target = self.describe_target(intent.target, intent.site_cell.map(|it| it.site));
        let priority = intent.priority.0;
        let cast = party.map_or(String::new(), |party| {
            let partners =
                party.partners.iter().map(|(role, id)| format!("{id} as `{}`", role.name()));
            format!(
                " It is a joint action of {} with {}.",
                party.asker,
                Vec::from_iter(partners).join(" and ")
            )
        });
        format!(
            "Intent `{}`{target} ({origin}, priority {priority}) {state}.{cast}",
            action(intent)
        )
    }

    /// For an order in a sequence whose turn has not come.
    pub(super) fn describe_waiting(&self, order: &Intent) -> String {
        let action = self.rules().action_name(order.action).unwrap_or("unknown");
        let target = self.describe_target(order.target, order.site_cell.map(|it| it.site));
        let verb = if order.status == Status::Suspended { "resumes" } else { "begins" };
        format!("Then in its sequence, `{action}`{target} ({}) {verb}.", order.request)
    }

    /// With a space before it, unless it is empty. `site` is the one that the target has come to.
    pub(super) fn describe_target(&self, target: Target, site: Option<SiteId>) -> String {
        if let Some(site) = site {
            return format!(" at {}", self.describe_site(site));
        }
        let name = |other| {
            let id = self.world().get::<AgentId>(other);
            id.map_or("an agent that is gone".to_owned(), |id| id.0.to_string())
        };
        match target {
            Target::Here | Target::Site => String::new(),
            Target::Cell(cell) => format!(" at {cell}"),
            Target::Nearest(kind) => format!(" at the nearest {kind}"),
            Target::Agent(other) => format!(" next to {}", name(other)),
            Target::Partner(other) => format!(" with {}", name(other)),
            Target::Claim(choice) => format!(" at {}", self.describe_choice(choice)),
        }
    }

    pub(super) fn describe_choice(&self, choice: SiteChoice) -> String {
        match choice {
            SiteChoice::This(site) => self.describe_site(site),
            SiteChoice::AnyIn(kind, place) => {
                format!("any {kind} in {}", self.describe_site(place))
            }
            SiteChoice::AnyNear(kind, radius) => format!("any {kind} within {radius} cells"),
            SiteChoice::AnyVisible(kind, radius) => {
                format!("any {kind} in sight within {radius} cells")
            }
        }
    }

    pub(super) fn describe_site(&self, id: SiteId) -> String {
        match self.site(id) {
            Ok(site) => format!("the {} on {} ({id})", site.kind, site.cell),
            Err(_) => format!("the former {id}"),
        }
    }
}

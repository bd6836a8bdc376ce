//! Sites that are kept for an agent between the requests of its plan.

use std::collections::BTreeMap;

use crate::prelude::*;

/// By agent. No list is empty between ticks.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Reservations")]
pub(crate) struct Reservations(BTreeMap<Entity, Vec<Reservation>>);

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Reservation {
    pub(crate) site: SiteId,
    pub(crate) term: Term,
    pub(crate) pause: Pause,
}

/// Whether a claim that passes from step to step has come to a pause in the plan. It passes over one
/// only, or a plan that loops would never let others have a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Pause {
    None,
    Reached,
    Passed,
}

/// How long a reservation lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Term {
    /// Until the plan ends.
    Plan,
    /// The same, while this intent has it as its claim.
    UsedBy(Entity),
    /// Until the plan's next request has had the chance to claim it.
    NextStep,
    /// This intent has taken it over as its claim, after a pause.
    PassedTo(Entity),
    /// It is over. The agent is still drawn at the site, as its next task may claim that anew.
    Expired,
}

impl Reservation {
    /// Whether it counts among its site's claims.
    pub(crate) fn takes_room(&self) -> bool {
        matches!(self.term, Term::Plan | Term::NextStep)
    }
}

impl Reservations {
    pub(crate) fn of(&self, agent: Entity) -> &[Reservation] {
        self.0.get(&agent).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Entity, &Reservation)> {
        self.0.iter().flat_map(|(&agent, list)| list.iter().map(move |it| (agent, it)))
    }

    pub(crate) fn find(
        &mut self,
        agent: Entity,
        is_it: impl Fn(&Reservation) -> bool,
    ) -> Option<&mut Reservation> {
        self.0.get_mut(&agent)?.iter_mut().find(|it| is_it(it))
    }

    /// Returns whether the agent had a reservation with the term `from`.
    pub(crate) fn change_term(&mut self, agent: Entity, from: Term, to: Term) -> bool {
        self.find(agent, |it| it.term == from).map(|it| it.term = to).is_some()
    }

    pub(crate) fn add(&mut self, agent: Entity, site: SiteId, term: Term) {
        self.0.entry(agent).or_default().push(Reservation { site, term, pause: Pause::None });
    }

    /// In the order of agents, and then of adding.
    pub(crate) fn retain(&mut self, mut keeps: impl FnMut(Entity, &mut Reservation) -> bool) {
        self.0.retain(|&agent, list| {
            list.retain_mut(|reservation| keeps(agent, reservation));
            !list.is_empty()
        });
    }
}

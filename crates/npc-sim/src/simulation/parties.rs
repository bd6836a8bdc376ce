//! Looking at joint actions.

use std::borrow::Borrow;

use super::facade::Simulation;
use crate::actions::{Party, Role};
use crate::intents::Intent;
use crate::prelude::*;

/// The agents of a [joint action](crate::Action::ROLES), from [`Simulation::party`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PartyView {
    /// The request that brings them together.
    pub request: RequestId,
    /// What they do.
    pub action: ActionKind,
    /// The agent whose request it is.
    pub asker: Uuid,
    /// The others, in the order of the action's roles.
    pub partners: Vec<(Role, Uuid)>,
    /// Whether the action runs, or else they have yet to meet.
    pub has_begun: bool,
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// The joint action that an agent has asked for or takes part in, while that holds its slots. It is
    /// `None` too once one of the agents has been removed.
    pub fn party(&self, id: Uuid) -> Result<Option<PartyView>, Error> {
        let mut active =
            self.intents_of(self.entity_of(id)?).filter(|it| it.1.status == Status::Active);
        Ok(active.find_map(|intent| self.party_of(intent)))
    }

    pub(super) fn party_of(&self, (entity, intent): (Entity, &Intent)) -> Option<PartyView> {
        let (party, _) = Party::of(self.world(), entity)?;
        let roles = self.rules().actions.get(intent.action)?.roles;
        let mut ids = party.members.iter().map(|it| Some(self.world().get::<AgentId>(it.agent)?.0));
        let asker = ids.next()??;
        let partners = roles.iter().zip(ids).map(|(&role, id)| Some((role, id?)));
        Some(PartyView {
            request: intent.request,
            action: intent.action,
            asker,
            partners: partners.collect::<Option<_>>()?,
            has_begun: party.has_begun(),
        })
    }
}

//! What the steps of settling claims work on.

use crate::agents::{OnMap, Position};
use crate::behaviour::{Brain, BrainData};
use crate::intents::{Awake, Body, Intent, Patience};
use crate::map::Keyring;
use crate::movement::WalkerData;
use crate::prelude::*;
use crate::sites::{
    Claims, Floor, Holder, Queues, Reservations, SiteChoice, SiteSelector, Sites, Spots,
};

pub(super) type Intents<'w> =
    Query<'w, (&'static mut Intent, Option<&'static Patience>, Toggle<'static, Awake>)>;
pub(super) type Agents<'w, G> =
    Query<'w, (&'static Position, &'static Body, WalkerData, BrainData<G>), With<OnMap>>;

pub(super) struct Allocator<'a, 'i, 'w, 'k, G: Game> {
    pub(super) intents: Intents<'i>,
    pub(super) agents: Agents<'w, G>,
    pub(super) keyrings: Query<'k, &'static Keyring>,
    pub(super) sites: &'a Sites,
    pub(super) map: &'a NavMap,
    pub(super) clock: &'a Clock,
    pub(super) ghosts: AgentKinds,
    pub(super) claims: &'a mut Claims,
    pub(super) spots: &'a mut Spots,
    pub(super) queues: &'a mut Queues,
    pub(super) reservations: &'a mut Reservations,
}

impl<G: Game> Allocator<'_, '_, '_, '_, G> {
    pub(super) fn selector(&self, agent: Entity, from: Cell) -> SiteSelector<'_> {
        let map = self.map.view(Keyring::keys_of(self.keyrings.get(agent).ok()));
        SiteSelector { from, map, sites: self.sites, claims: self.claims }
    }

    pub(super) fn intent(&mut self, entity: Entity) -> Option<Intent> {
        self.intents.get_mut(entity).ok().map(|(intent, ..)| *intent)
    }

    /// `None` if the agent is gone or off the map.
    pub(super) fn agent(&mut self, agent: Entity) -> Option<(Cell, &Body, Brain<'_, G>)> {
        let (position, body, _, brain) = self.agents.get_mut(agent).ok()?;
        Some((position.0, body, Brain::of(brain)))
    }

    /// The cell of an agent that is on the map and no ghost.
    pub(super) fn solid_at(&mut self, agent: Entity) -> Option<Cell> {
        let ghosts = Some(self.ghosts).filter(|&ghosts| ghosts != AgentKinds::ALL)?;
        self.agent(agent).filter(|it| !ghosts.contains(it.2.task.kind)).map(|it| it.0)
    }

    /// Counts a claim, with a spot if the agent is solid. If there is none, the site has no room from
    /// now on, and this returns false.
    pub(super) fn take_room(&mut self, site: SiteId, agent: Entity) -> bool {
        let has_room =
            self.solid_at(agent).is_none_or(|here| self.take_spot(site, agent, here).is_some());
        if has_room {
            self.claims.add(site, 1, self.sites);
        } else {
            self.claims.limit(site, self.sites);
        }
        has_room
    }

    pub(super) fn take_spot(&mut self, site: SiteId, agent: Entity, here: Cell) -> Option<Cell> {
        let floor = Floor { map: self.map, sites: self.sites };
        self.spots.take((site, self.claims.on(site)), (agent, here), floor)
    }

    pub(super) fn free(&mut self, site: SiteId, agent: Entity) {
        self.claims.add(site, -1, self.sites);
        self.spots.release((site, self.claims.on(site)), agent);
        self.queues.to_serve.push(site);
    }

    pub(super) fn fail(&mut self, entity: Entity, failure: Failure) {
        if let Ok((intent, _, mut awake)) = self.intents.get_mut(entity) {
            intent.end(Outcome::Failed(failure));
            awake.set_enabled(true);
        }
    }
}

/// An intent that asks for a site.
#[derive(Clone, Copy)]
pub(super) struct Claimant {
    pub(super) entity: Entity,
    pub(super) holder: Holder,
    pub(super) priority: Priority,
    pub(super) choice: SiteChoice,
    pub(super) from: Cell,
}

//! What the steps of settling claims work on.

use crate::agents::{OnMap, Position};
use crate::behaviour::{Brain, BrainData};
use crate::intents::{Awake, Body, Intent, Patience};
use crate::movement::WalkerData;
use crate::prelude::*;
use crate::sites::{Claims, Holder, Queues, Reservations, SiteChoice, SiteSelector, Sites};

pub(super) type Intents<'w> =
    Query<'w, (&'static mut Intent, Option<&'static Patience>, Toggle<'static, Awake>)>;
pub(super) type Agents<'w, G> =
    Query<'w, (&'static Position, &'static Body, WalkerData, BrainData<G>), With<OnMap>>;

pub(super) struct Allocator<'a, 'i, 'w, G: Game> {
    pub(super) intents: Intents<'i>,
    pub(super) agents: Agents<'w, G>,
    pub(super) sites: &'a Sites,
    pub(super) map: &'a NavMap,
    pub(super) clock: &'a Clock,
    pub(super) claims: &'a mut Claims,
    pub(super) queues: &'a mut Queues,
    pub(super) reservations: &'a mut Reservations,
}

impl<G: Game> Allocator<'_, '_, '_, G> {
    pub(super) fn selector(&self, from: Cell) -> SiteSelector<'_> {
        SiteSelector { from, map: self.map, sites: self.sites, claims: self.claims }
    }

    pub(super) fn intent(&mut self, entity: Entity) -> Option<Intent> {
        self.intents.get_mut(entity).ok().map(|(intent, ..)| *intent)
    }

    /// `None` if the agent is gone or off the map.
    pub(super) fn agent(&mut self, agent: Entity) -> Option<(Cell, &Body, Brain<'_, G>)> {
        let (position, body, _, brain) = self.agents.get_mut(agent).ok()?;
        Some((position.0, body, Brain::of(brain)))
    }

    pub(super) fn free(&mut self, site: SiteId) {
        self.claims.add(site, -1, self.sites);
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

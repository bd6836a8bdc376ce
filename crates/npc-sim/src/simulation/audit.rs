//! Counting, from the state, what should never happen.

use std::borrow::Borrow;
use std::time::Duration;

use throng::prelude::*;

use crate::intents::{Body, Intent, Phase, Requester};
use crate::movement::{Journey, NeedsPath, Pursuing, Walking};
use crate::sites::{Claims, Sites};
use crate::{Game, Simulation, Slots, Status};

/// What [`Simulation::audit`] found. All but `stuck` are 0 unless the library has a bug.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Audit {
    /// Requests that have made no progress for the given time: waiting for slots or for a path.
    pub stuck: u64,
    /// Sites that more intents hold than they have room for.
    pub sites_overbooked: u64,
    /// Claims that no active intent of a living agent holds, or the reverse.
    pub claims_leaked: u64,
    /// Active intents that hold a slot which another of the same agent holds too.
    pub slots_held_twice: u64,
}

impl<G: Game, H: Borrow<World>> Simulation<G, H> {
    /// Goes through every intent and site. Call it right after a tick: what the game changes takes
    /// until the next one to settle.
    pub fn audit(&self, patience: Duration) -> Audit {
        let world = self.world();
        let (sites, claims): (&Sites, &Claims) = (world.resource(), world.resource());
        let patience = self.clock().ticks_in(patience);
        let mut audit = Audit::default();
        let mut holders = Claims::default();
        for intent in world.query::<&Intent>().iter() {
            let is_own = intent.requester != Requester::Partner;
            audit.stuck +=
                u64::from(is_own && self.ticks_stalled(intent).is_some_and(|it| it >= patience));
            let Some(site) = intent.claim() else { continue };
            if intent.status == Status::Active
                && world.contains(intent.agent)
                && sites.get(site).is_ok()
            {
                holders.set(site, holders.on(site) + 1);
            } else {
                audit.claims_leaked += 1;
            }
        }
        for (id, site) in sites.iter() {
            audit.sites_overbooked += u64::from(holders.on(id) > site.capacity);
            audit.claims_leaked += u64::from(holders.on(id).abs_diff(claims.on(id)));
        }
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
        audit
    }

    /// `None` if the intent is making progress: its agent walks, or its action has started.
    fn ticks_stalled(&self, intent: &Intent) -> Option<u32> {
        let (world, agent) = (self.world(), intent.agent);
        let since = if intent.is_acting() {
            return None;
        } else if !intent.is_in(Phase::Approaching) {
            intent.since
        } else if world.is_enabled::<Walking>(agent) {
            return None;
        } else if world.is_enabled::<NeedsPath>(agent) {
            world.get::<Journey>(agent)?.waiting_since
        } else if world.is_enabled::<Pursuing>(agent) {
            return None;
        } else {
            intent.since
        };
        Some(self.clock().stamp().ticks_since(since))
    }
}

//! Sharing sites: claims, reservations and queues meet intents and plans.
//!
//! Contests need one order over the whole crowd, so this stage is serial. It looks over every
//! reservation and ticket in each tick, so none outlives its cause, however that went away.
//!
//! Invariant: after the stage, no site has room while someone who could use it is in its queue.

mod granting;
mod holders;
mod keeping;
mod moved_sites;
mod waiting;

use std::cmp::Reverse;

use throng::prelude::*;
use throng_nav::{Cell, NavMap};

pub(crate) use self::holders::count_holders;
pub(crate) use self::moved_sites::follow_moved_sites;
use crate::agent::OnMap;
use crate::behaviour::{Brain, BrainData};
use crate::clock::Clock;
use crate::intents::{Awake, Body, ClaimChange, Intent, Patience};
use crate::movement::{LegsData, Position};
use crate::sites::{Chooser, Claims, Queues, Reservations, Sites};
use crate::terrain::Terrain;
use crate::{Game, Settings, SiteId};

type Intents<'w> =
    Query<'w, (&'static mut Intent, Option<&'static Patience>, Toggle<'static, Awake>)>;
type Agents<'w, G> =
    Query<'w, (&'static Position, &'static Body, LegsData, BrainData<G>), With<OnMap>>;

/// What the parts of the stage work on.
struct Sharing<'a, 'i, 'w, G: Game> {
    intents: Intents<'i>,
    agents: Agents<'w, G>,
    sites: &'a Sites,
    map: &'a NavMap,
    clock: &'a Clock,
    claims: &'a mut Claims,
    queues: &'a mut Queues,
    reservations: &'a mut Reservations,
}

/// All of a tick's releases come before its claims.
pub(crate) fn settle_claims<G: Game>(
    mut changes: EventReader<ClaimChange>,
    (intents, agents): (Intents<'_>, Agents<'_, G>),
    (sites, terrain): (Res<Sites>, Res<Terrain>),
    (clock, settings): (Res<Clock>, Res<Settings>),
    (mut claims, mut queues): (ResMut<Claims>, ResMut<Queues>),
    mut reservations: ResMut<Reservations>,
) {
    let mut sharing = Sharing::<G> {
        intents,
        agents,
        sites: &sites,
        map: &terrain.0,
        clock: &clock,
        claims: &mut claims,
        queues: &mut queues,
        reservations: &mut reservations,
    };
    let displaced = sharing.displaced();
    sharing.end_reservations();
    let mut asking = Vec::new();
    for change in changes.read() {
        match **change {
            ClaimChange::Release { site, intent } => sharing.end_claim(site, intent),
            ClaimChange::Want { priority, request, intent } => {
                asking.push((Reverse(priority), request, intent));
            }
            ClaimChange::Watch { agent, task, choice, site } => {
                sharing.watch(agent, task, choice, site);
            }
        }
    }
    asking.sort_unstable();
    for (Reverse(priority), _, intent) in asking {
        if !sharing.grant_kept_site(intent) {
            sharing.queues.unanswered.push((priority, intent));
        }
    }
    sharing.end_hand_overs();
    let impatient = sharing.review_tickets();
    sharing.answer(settings.budget.searches);
    impatient.into_iter().for_each(|holder| sharing.give_up(holder));
    sharing.settle_poses(&displaced);
}

impl<G: Game> Sharing<'_, '_, '_, G> {
    fn chooser(&self, from: Cell) -> Chooser<'_> {
        Chooser { from, map: self.map, sites: self.sites, claims: self.claims }
    }

    fn intent(&mut self, entity: Entity) -> Option<Intent> {
        self.intents.get_mut(entity).ok().map(|(intent, ..)| *intent)
    }

    /// `None` if the agent is gone or off the map.
    fn agent(&mut self, agent: Entity) -> Option<(Cell, &Body, Brain<'_, G>)> {
        let (position, body, _, brain) = self.agents.get_mut(agent).ok()?;
        Some((position.0, body, Brain::of(brain)))
    }

    fn free(&mut self, site: SiteId) {
        self.claims.add(site, -1, self.sites);
        self.queues.to_serve.push(site);
    }
}

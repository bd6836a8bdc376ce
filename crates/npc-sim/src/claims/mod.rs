//! Settling claims: who gets a site, who keeps it and who waits, by agents' intents and plans.
//!
//! Contests need one order over the whole crowd, so this stage is serial. It looks over every
//! reservation and ticket in each tick, so none outlives its cause, however that went away.
//!
//! Invariant: after the stage, no site has room while someone who could use it is in its queue.

mod allocator;
mod following;
mod granting;
mod keeping;
mod lining_up;
mod waiting;

use std::cmp::Reverse;

use self::allocator::{Agents, Allocator, Intents};
use crate::intents::ClaimChange;
use crate::map::{Keyring, Terrain};
use crate::prelude::*;
use crate::sites::{Claims, Queues, Reservations, Sites, Spots};

pub(crate) struct ClaimsPlugin;

impl Plugin for ClaimsPlugin {
    fn build(&self, registry: &mut Registry) {
        add_systems!(registry, First: following::follow_moved_sites);
    }

    fn build_for<G: Game>(&self, registry: &mut Registry) {
        add_systems!(registry, Conclude: self::settle_claims::<G>);
    }
}

/// All of a tick's releases come before its claims.
fn settle_claims<G: Game>(
    mut changes: EventReader<ClaimChange>,
    (intents, agents, keyrings): (Intents<'_>, Agents<'_, G>, Query<&'static Keyring>),
    (sites, terrain): (Res<Sites>, Res<Terrain>),
    (clock, settings): (Res<Clock>, Res<Settings>),
    (mut claims, mut queues): (ResMut<Claims>, ResMut<Queues>),
    (mut reservations, mut spots): (ResMut<Reservations>, ResMut<Spots>),
) {
    let (claims, queues, reservations) = (&mut *claims, &mut *queues, &mut *reservations);
    let (sites, map, clock) = (&*sites, &*terrain.0, &*clock);
    let (ghosts, spots) = (settings.ghosts, &mut *spots);
    let mut allocator = Allocator::<G> {
        intents,
        agents,
        keyrings,
        sites,
        map,
        clock,
        ghosts,
        claims,
        spots,
        queues,
        reservations,
    };
    let displaced = allocator.displaced();
    allocator.end_reservations();
    let mut asking = Vec::new();
    for change in changes.read() {
        match **change {
            ClaimChange::Release { site, intent } => allocator.end_claim(site, intent),
            ClaimChange::Want { priority, request, intent } => {
                asking.push((Reverse(priority), request, intent));
            }
            ClaimChange::Watch { agent, task, choice, site } => {
                allocator.watch(agent, task, choice, site);
            }
        }
    }
    asking.sort_unstable();
    for (Reverse(priority), _, intent) in asking {
        if !allocator.grant_kept_site(intent) {
            allocator.queues.unanswered.push((priority, intent));
        }
    }
    allocator.end_hand_overs();
    let impatient = allocator.review_tickets();
    allocator.answer(settings.budget.searches);
    impatient.into_iter().for_each(|holder| allocator.give_up(holder));
    allocator.settle_poses(&displaced);
}

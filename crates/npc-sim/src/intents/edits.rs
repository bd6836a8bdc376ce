//! What the game's edits to agents, sites and the map mean for intents.

use super::arbitration::{NeedsArbitration, NewIntent};
use super::body::{Body, Interrupt};
use super::intent::{Awake, Intent, Phase, Target};
use crate::agents::{Directory, OnMap, Position, RemovedAgents};
use crate::map::Terrain;
use crate::movement::{MapEdits, NewWalls, Walker, WalkerData};
use crate::prelude::*;
use crate::sites::{Queues, SiteChoice, Sites};

/// It goes by the ECS's removal events, so an engine may despawn an agent like any entity.
pub(crate) fn forget_removed_agents(
    (mut ids, mut bodies): (EventReader<Removed<AgentId>>, EventReader<Removed<Body>>),
    new_intents: Query<(Entity, &Intent), With<NewIntent>>,
    (mut directory, mut gone): (ResMut<Directory>, ResMut<RemovedAgents>),
    mut notices: EventWriter<Notice>,
) {
    if !gone.update(ids.read().map(|it| (it.entity, it.value.0)), &mut directory) {
        return bodies.clear();
    }
    let known = bodies.read().flat_map(|removed| removed.value.intents());
    let new = new_intents.iter().filter(|(_, intent)| gone.id_of(intent.agent).is_some());
    for intent in known.chain(new.map(|(entity, _)| entity)) {
        notices.send_to(intent, Notice::Ended(Outcome::Failed(Failure::Removed)));
    }
}

/// Fails the intents whose site is gone, and sends the agents of a moved one after it.
pub(crate) fn follow_moved_sites(
    mut intents: Query<(Entity, &mut Intent, Toggle<Awake>)>,
    mut agents: Query<(&Position, &mut Body, WalkerData, Toggle<NeedsArbitration>)>,
    (sites, changes): (Res<Sites>, Res<Changes>),
    mut queues: ResMut<Queues>,
) {
    if changes.has_joined_regions && queues.tickets.iter().next().is_some() {
        queues.to_serve.extend(sites.iter().map(|(id, _)| id));
    }
    if !changes.has_moved_or_removed_site {
        return;
    }
    intents.for_each(|(entity, intent, mut awake)| {
        let interrupt = match (intent.site().map(|site| sites.get(site)), intent.target) {
            (Some(Ok(site)), _) => match &mut intent.site_cell {
                Some(site_cell) if site.cell != site_cell.cell => {
                    site_cell.cell = site.cell;
                    Interrupt::Restart
                }
                _ => return,
            },
            // It chooses anew later in this tick, and walks on meanwhile.
            (Some(Err(_)), Target::Claim(SiteChoice::AnyIn(..) | SiteChoice::AnyNear(..)))
                if intent.is_in(Phase::Approaching) =>
            {
                intent.phase = Phase::Claiming;
                return awake.set_enabled(true);
            }
            (Some(Err(_)), _) => {
                intent.end(Outcome::Failed(Failure::SiteGone));
                awake.set_enabled(true);
                Interrupt::Cancel
            }
            // Any site of the kind will do, so one that has lost its own goes to the next.
            (None, Target::Nearest(kind)) if intent.is_acting() => {
                let here = agents.get_mut(intent.agent).map(|(position, ..)| position.0);
                if here.is_ok_and(|here| sites.is_any_near(kind, here, 0)) {
                    return;
                }
                Interrupt::Restart
            }
            (None, _) => return,
        };
        if let Ok((_, body, walker, mut needs_arbitration)) = agents.get_mut(intent.agent) {
            let mut walker = Walker::of(walker);
            if intent.is_in(Phase::Approaching) && walker.journey.intent == Some(entity) {
                return walker.pursue_site();
            }
            body.interrupt(interrupt, |entry| entry.intent == entity);
            needs_arbitration.set_enabled(true);
        }
    });
}

pub(crate) fn avoid_new_walls(
    mut agents: Query<
        (&mut Position, WalkerData, &mut Body, Toggle<NeedsArbitration>),
        With<OnMap>,
    >,
    (terrain, changes, clock): (Res<Terrain>, Res<Changes>, Res<Clock>),
    mut edits: ResMut<MapEdits>,
) {
    if changes.has_closed_cell() {
        let (walls, now) = (NewWalls::new(&terrain.0, &changes, &mut edits), clock.stamp());
        agents.par_for_each(|(position, walker, body, mut needs_arbitration)| {
            if walls.avoid(position, &mut Walker::of(walker), now) {
                body.restart_walks();
                needs_arbitration.set_enabled(true);
            }
        });
    }
    edits.clear();
}

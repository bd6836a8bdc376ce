//! What the game's edits to agents and the map mean for intents.

use super::arbitration::{NeedsArbitration, NewIntent};
use super::body::Body;
use super::intent::Intent;
use crate::agents::{Directory, OnMap, Position, RemovedAgents};
use crate::map::Terrain;
use crate::movement::{MapEdits, NewWalls, Walker, WalkerData};
use crate::prelude::*;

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

//! What the game's edits to agents and the map mean for intents.

use super::arbitration::{NeedsArbitration, NewIntent};
use super::body::Body;
use super::intent::Intent;
use super::sequence::Sequence;
use crate::agents::{Directory, OnMap, Position, RemovedAgents};
use crate::map::Terrain;
use crate::movement::{Disturbed, MapEdits, NewWalls, Upset, Walker, WalkerData};
use crate::prelude::*;

/// It goes by the ECS's removal events, so an engine may despawn an agent like any entity.
pub(crate) fn forget_removed_agents(
    (mut ids, mut bodies): (EventReader<Removed<AgentId>>, EventReader<Removed<Body>>),
    new_intents: Query<(Entity, &Intent), With<NewIntent>>,
    sequences: Query<&Sequence>,
    (mut directory, mut gone): (ResMut<Directory>, ResMut<RemovedAgents>),
    mut notices: EventWriter<Notice>,
) {
    if !gone.update(ids.read().map(|it| (it.entity, it.value.0)), &mut directory) {
        return bodies.clear();
    }
    let known = bodies.read().flat_map(|removed| removed.value.intents());
    let later = |order| sequences.get(order).into_iter().flat_map(|it| &it.later).map(|it| it.1);
    let known = known.flat_map(|intent| std::iter::once(intent).chain(later(intent)));
    let new = new_intents.iter().filter(|(_, intent)| gone.id_of(intent.agent).is_some());
    for intent in known.chain(new.map(|(entity, _)| entity)) {
        notices.send_to(intent, Notice::Ended(Outcome::Failed(Failure::Removed)));
    }
}

pub(crate) fn avoid_new_walls(
    mut agents: Query<
        (Entity, &mut Position, WalkerData, &mut Body, Toggle<NeedsArbitration>),
        With<OnMap>,
    >,
    (terrain, changes, clock): (Res<Terrain>, Res<Changes>, Res<Clock>),
    (mut edits, mut disturbed): (ResMut<MapEdits>, ResMut<Disturbed>),
) {
    if changes.has_closed_cell() {
        let (walls, now) = (NewWalls::new(&terrain.0, &changes, &mut edits), clock.stamp());
        let mut solids = Reduction::new(Vec::new());
        agents.par_for_each_with(
            &mut solids,
            |solids, (agent, position, walker, body, mut needs_arbitration)| {
                let mut walker = Walker::of(walker);
                let Some(upset) = walls.avoid(position, &mut walker, now) else { return };
                solids.extend(walker.stride.flags.is_solid().then_some(agent));
                if upset == Upset::Displaced {
                    body.restart_walks();
                    needs_arbitration.set_enabled(true);
                }
            },
        );
        disturbed.0.extend(solids.finish(|earlier, later| [earlier, later].concat()));
    }
    edits.clear();
}

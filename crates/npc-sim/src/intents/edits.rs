//! What the game's edits to agents and the map mean for intents.

use super::arbitration::NewIntent;
use super::body::Body;
use super::intent::Intent;
use super::sequence::Sequence;
use crate::agents::{Directory, RemovedAgents};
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

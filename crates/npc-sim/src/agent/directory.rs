//! Finding agents by id, and clearing up after those that are gone.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use uuid::Uuid;

use super::AgentId;
use super::id_list::IdList;
use crate::intents::{Body, Intent, NewIntent, Notice};
use crate::unhashed::Unhashed;
use crate::{Error, Failure, Outcome};

/// It follows from the agents, so it is not saved. Snapshots share it until it changes.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Directory")]
pub(crate) struct Directory {
    #[serde(skip)]
    entities: Unhashed<Arc<IdList>>,
}

impl Directory {
    pub(crate) fn of(world: &World) -> Self {
        let (agents, mut directory) = (world.query::<(Entity, &AgentId)>(), Self::default());
        directory.add(Vec::from_iter(agents.iter().map(|(entity, id)| (id.0, entity))).into_iter());
        directory
    }

    pub(crate) fn entity_of(&self, id: Uuid) -> Result<Entity, Error> {
        self.entities.get(id).ok_or(Error::UnknownAgent(id))
    }

    pub(crate) fn len(&self) -> usize {
        self.entities.len()
    }

    /// By ascending id, after the first `skip`.
    pub(crate) fn entities_after(&self, skip: usize) -> impl Iterator<Item = Entity> {
        self.entities.entries_after(skip).map(|(_, entity)| entity)
    }

    pub(crate) fn add(&mut self, agents: impl ExactSizeIterator<Item = (Uuid, Entity)>) {
        Arc::make_mut(&mut self.entities).extend(agents);
    }

    /// Does nothing if the id has gone to another entity since.
    pub(crate) fn remove(&mut self, id: Uuid, entity: Entity) {
        if self.entities.get(id) == Some(entity) {
            Arc::make_mut(&mut self.entities).remove(id);
        }
    }
}

/// The agents that were removed before this tick, sorted, for the events of their last requests.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.RemovedAgents")]
pub(crate) struct RemovedAgents(pub(crate) Vec<(Entity, Uuid)>);

impl RemovedAgents {
    pub(crate) fn id_of(&self, agent: Entity) -> Option<Uuid> {
        let index = self.0.binary_search_by_key(&agent, |&(entity, _)| entity).ok()?;
        Some(self.0[index].1)
    }
}

/// It goes by the ECS's removal events, so an engine may despawn an agent like any entity.
pub(crate) fn forget_removed_agents(
    (mut ids, mut bodies): (EventReader<Removed<AgentId>>, EventReader<Removed<Body>>),
    new_intents: Query<(Entity, &Intent), With<NewIntent>>,
    (mut directory, mut gone): (ResMut<Directory>, ResMut<RemovedAgents>),
    mut notices: EventWriter<Notice>,
) {
    gone.0.clear();
    gone.0.extend(ids.read().map(|removed| (removed.entity, removed.value.0)));
    if gone.0.is_empty() {
        return bodies.clear();
    }
    gone.0.sort_unstable();
    for &(entity, id) in &gone.0 {
        directory.remove(id, entity);
    }
    let known = bodies.read().flat_map(|removed| removed.value.intents());
    let new = new_intents.iter().filter(|(_, intent)| gone.id_of(intent.agent).is_some());
    for intent in known.chain(new.map(|(entity, _)| entity)) {
        notices.send_to(intent, Notice::Ended(Outcome::Failed(Failure::Removed)));
    }
}

//! Finding agents by id, also those that were just removed.

use super::id_list::IdList;
use crate::prelude::*;

/// It follows from the agents, so it is not saved. Snapshots share it until it changes.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Directory")]
pub(crate) struct Directory {
    #[serde(skip)]
    pub(crate) entities: Unhashed<Arc<IdList>>,
}

impl Directory {
    pub(crate) fn entity_of(&self, id: Uuid) -> Result<Entity, Error> {
        self.entities.get(id).ok_or(Error::UnknownAgent(id))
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
pub(crate) struct RemovedAgents(Vec<(Entity, Uuid)>);

impl RemovedAgents {
    /// Takes in the removals since the tick before, and returns whether there were any.
    pub(crate) fn update(
        &mut self,
        removals: impl Iterator<Item = (Entity, Uuid)>,
        directory: &mut Directory,
    ) -> bool {
        self.0.clear();
        self.0.extend(removals);
        self.0.sort_unstable();
        self.0.iter().for_each(|&(entity, id)| directory.remove(id, entity));
        !self.0.is_empty()
    }

    pub(crate) fn id_of(&self, agent: Entity) -> Option<Uuid> {
        let index = self.0.binary_search_by_key(&agent, |&(entity, _)| entity).ok()?;
        Some(self.0[index].1)
    }
}

pub(super) fn rebuild_directory(world: &mut World) -> LoadResult {
    let agents =
        Vec::from_iter(world.query::<(&AgentId, Entity)>().iter().map(|(id, it)| (id.0, it)));
    let (count, directory) = (agents.len(), world.resource_mut::<Directory>());
    *directory = Directory::default();
    directory.add(agents.into_iter());
    require(directory.entities.len() == count, "two agents have one id")
}

//! What searches leave from tick to tick: those that are not done, the paths that are `kept` for
//! agents, and their coarse `routes`.

mod kept;
mod routes;

use std::collections::BTreeMap;

use throng_nav::{Keys, PathSearch, RouteSearch};

use self::kept::Ground;
use self::kept::RestOfPath;
pub(super) use self::kept::Way;
use self::routes::Routes;
use super::fields::FieldKey;
use super::path::Path;
use crate::prelude::*;

/// It bounds their memory. There are several only if more urgent requests have overtaken one.
pub(super) const MAX_SUSPENDED: usize = 4;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.LongSearches")]
pub(crate) struct LongSearches {
    pub(super) suspended: Vec<SuspendedSearch>,
    /// By agent. One that its agent has given up is harmless, and is cleared out in time.
    paths: BTreeMap<Entity, RestOfPath>,
    #[serde(default)]
    pub(super) routes: Routes,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct SuspendedSearch {
    pub(super) agent: Entity,
    pub(super) goal: FieldKey,
    #[serde(default)]
    pub(super) keys: Keys,
    /// Snapshots share it while it does not change.
    pub(super) search: Arc<PathSearch>,
    /// It runs in place of `search`.
    #[serde(default)]
    pub(super) route_search: Option<Arc<RouteSearch>>,
    /// So far.
    pub(super) work: u64,
}

impl LongSearches {
    /// About what the way costs beyond the end of `path`, if any of it is known.
    #[inline]
    pub(crate) fn cost_beyond(&self, agent: Entity, path: &Path) -> Option<u64> {
        let kept = self.paths.get(&agent).filter(|rest| rest.continues(path)).map(RestOfPath::cost);
        let coarse = self.routes.cost(agent, path.goal);
        kept.into_iter().chain(coarse).reduce(u64::saturating_add)
    }

    /// Call it right after each edit of a cell, and for each stop of a link that has changed.
    pub(crate) fn note_edit(&mut self, map: &NavMap, cell: Cell) {
        self.routes.note_edit(map, cell);
    }

    pub(super) fn keeps_ways(&self) -> bool {
        !self.paths.is_empty() || !self.routes.is_empty()
    }

    /// The part that follows `walked`, unless none is kept or a wall has cut the rest.
    pub(super) fn next_part(
        &mut self,
        agent: Entity,
        walked: &Path,
        ground: Ground<'_>,
    ) -> Option<Path> {
        let rest = self.paths.get_mut(&agent)?;
        if !rest.continues(walked) && rest.is_beside(walked, ground.1) {
            return None;
        }
        let part = rest.continues(walked).then(|| rest.next_part(ground)).flatten();
        if part.is_none() || rest.is_used_up() {
            self.paths.remove(&agent);
        }
        part
    }

    /// Where an agent for which [`LongSearches::next_part`] had nothing is to search a way to, if not
    /// to its goal: back to its kept path, or along its route.
    pub(super) fn aim(&mut self, agent: Entity, start: Cell, map: &NavMap) -> Option<Cell> {
        let rejoin = self.paths.get(&agent).map(RestOfPath::start);
        rejoin.or_else(|| self.routes.aim(agent, start, map))
    }

    /// No short way leads back to the agent's kept path. Returns whether it had one.
    pub(super) fn drop_path(&mut self, agent: Entity) -> bool {
        self.paths.remove(&agent).is_some()
    }

    /// Returns the first part of a way that was just found to the agent's aim or to `goal`, and keeps
    /// the rest. `None` if it shows the agent's route to be wrong.
    pub(super) fn split(
        &mut self,
        agent: Entity,
        mut way: Way,
        goal: Cell,
        ground: Ground<'_>,
    ) -> Option<Path> {
        if let Some(rest) = self.paths.remove(&agent) {
            way.append(&rest);
        } else {
            self.routes.follow(agent, &mut way, ground.0)?;
        }
        let mut rest = RestOfPath::new(way, goal, ground.1);
        let part = rest.next_part(ground)?;
        if !rest.is_used_up() {
            self.paths.insert(agent, rest);
        }
        Some(part)
    }

    /// `goal_of` gives the goal of an agent that has one.
    pub(super) fn drop_abandoned_ways(&mut self, mut goal_of: impl FnMut(Entity) -> Option<Cell>) {
        self.paths.retain(|&agent, rest| goal_of(agent) == Some(rest.goal()));
        self.routes.retain(|agent, goal| goal_of(agent) == Some(goal));
    }
}

//! The coarse routes of agents with far goals, and the atlases that they are found in.

use std::collections::BTreeMap;

use throng_nav::{Atlas, Keys, Route};

use super::kept::Way;
use crate::map::chebyshev_distance;
use crate::prelude::*;

/// The oldest makes room for another.
const MAX_ATLASES: usize = 16;

/// An agent that asks from further than this from where it was sent has been put elsewhere.
const MOST_STRAYING: u16 = 208;

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(in crate::movement) struct Routes {
    /// By agent. One that its agent has given up is harmless, and is cleared out in time.
    routes: BTreeMap<Entity, FarWalk>,
    /// One for each view of the map. Snapshots share it while it does not change.
    atlases: Vec<(Keys, Arc<Atlas>)>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
struct FarWalk {
    route: Route,
    /// Those of its atlas.
    keys: Keys,
    /// Where the latest stage ends.
    end: Cell,
}

impl Routes {
    pub(in crate::movement) fn has(&self, agent: Entity) -> bool {
        self.routes.contains_key(&agent)
    }

    pub(in crate::movement) fn insert(
        &mut self,
        agent: Entity,
        start: Cell,
        keys: Keys,
        route: Route,
    ) {
        self.routes.insert(agent, FarWalk { route, keys, end: start });
    }

    pub(in crate::movement) fn atlas(&mut self, keys: Keys) -> &mut Atlas {
        let index = self.atlases.iter().position(|atlas| atlas.0 == keys).unwrap_or_else(|| {
            self.atlases.drain(..self.atlases.len().saturating_sub(MAX_ATLASES - 1));
            self.atlases.push((keys, Arc::default()));
            self.atlases.len() - 1
        });
        Arc::make_mut(&mut self.atlases[index].1)
    }

    /// Drops the agent's route unless it serves a walk from `start` to the cell `goal`.
    pub(in crate::movement) fn check(&mut self, agent: Entity, start: Cell, goal: Option<Cell>) {
        let serves = |walk: &FarWalk| {
            Some(walk.route.goal()) == goal && chebyshev_distance(walk.end, start) <= MOST_STRAYING
        };
        if self.routes.get(&agent).is_some_and(|walk| !serves(walk)) {
            self.routes.remove(&agent);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.routes.is_empty()
    }

    #[inline]
    pub(super) fn cost(&self, agent: Entity, goal: Cell) -> Option<u64> {
        let route = &self.routes.get(&agent)?.route;
        (route.goal() == goal).then(|| route.cost())
    }

    pub(super) fn aim(&mut self, agent: Entity, start: Cell, map: &NavMap) -> Option<Cell> {
        Some(self.routes.get_mut(&agent)?.route.aim(map, start))
    }

    /// Cuts a way to the agent's aim down to the stage that it is to walk. `None` if the route has
    /// proved wrong, and is dropped.
    pub(super) fn follow(&mut self, agent: Entity, way: &mut Way, map: &NavMap) -> Option<()> {
        let Some(mut walk) = self.routes.remove(&agent) else { return Some(()) };
        if way.end != walk.route.goal() {
            let Some(stage) = walk.route.follow(way.cost) else {
                walk.route.discredit(self.atlas(walk.keys));
                return None;
            };
            way.cut(map, stage);
            self.routes.insert(agent, FarWalk { end: way.end, ..walk });
        }
        Some(())
    }

    pub(super) fn note_edit(&mut self, map: &NavMap, cell: Cell) {
        for (keys, atlas) in &mut self.atlases {
            Arc::make_mut(atlas).note_edit(map.view(*keys), cell);
        }
    }

    pub(super) fn retain(&mut self, mut is_wanted: impl FnMut(Entity, Cell) -> bool) {
        self.routes.retain(|&agent, walk| is_wanted(agent, walk.route.goal()));
    }
}

//! The index behind the game's searches for agents near a cell.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::Quadtree;

use super::OnMap;
use crate::movement::Position;
use crate::unhashed::Unhashed;

/// Built at the first search after anyone has moved. A copy starts empty, which also empties it on a
/// restore.
#[derive(Resource, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Nearby")]
pub(crate) struct Nearby {
    #[serde(skip)]
    tree: Unhashed<OnceLock<Quadtree<Entity>>>,
}

impl Nearby {
    pub(crate) fn of(world: &World) -> &Quadtree<Entity> {
        world.resource::<Self>().tree.get_or_init(|| {
            let agents = world.query_filtered::<(&Position, Entity), With<OnMap>>();
            let mut tree = Quadtree::new();
            tree.rebuild(agents.iter().map(|(position, entity)| (position.0, entity)));
            tree
        })
    }

    pub(crate) fn forget(&mut self) {
        self.tree.take();
    }
}

impl Clone for Nearby {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(crate) fn forget_nearby(mut nearby: ResMut<Nearby>) {
    nearby.forget();
}

//! Where agents are, and the index behind the game's searches for those near a cell.

use std::iter;
use std::sync::OnceLock;

use smallvec::SmallVec;
use throng_nav::Quadtree;

use crate::prelude::*;

/// The cell that the agent reached last.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Position")]
pub(crate) struct Position(pub(crate) Cell);

/// The agent stands on a cell. One that does not senses nothing, plans nothing and does nothing.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.OnMap", enableable)]
pub(crate) struct OnMap;

/// Built at the first search after a tick. A copy starts empty, which also empties it on a restore.
#[derive(Resource, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Nearby")]
pub(crate) struct Nearby {
    /// Each is over twice as large as the next, so there are few, and an agent is moved into a larger
    /// one only a few times. An agent that has left a cell may still be listed on it.
    #[serde(skip)]
    trees: Unhashed<OnceLock<Vec<Quadtree<Entity>>>>,
}

impl Nearby {
    /// In Morton order and then by entity, however the agents are spread over the trees: a restored
    /// game, which has one tree, must see them in the order of the original.
    pub(crate) fn within(world: &World, centre: Cell, radius: u32) -> impl Iterator<Item = Entity> {
        let trees = world.resource::<Self>().trees.get_or_init(|| {
            let agents = world.query_filtered::<(&Position, Entity), With<OnMap>>();
            vec![tree_of(agents.iter().map(|(position, agent)| (position.0, agent)).collect())]
        });
        let search = |tree| Quadtree::within_radius(tree, centre, radius).peekable();
        let mut searches: SmallVec<[_; 1]> = trees.iter().map(search).collect();
        let merged = iter::from_fn(move || {
            let heads = searches.iter_mut().filter_map(|search| search.peek().copied());
            let first = heads.min_by_key(|&(cell, agent)| (cell.morton_code(), agent))?;
            searches.iter_mut().for_each(|search| _ = search.next_if_eq(&first));
            Some(first)
        });
        merged.filter(|&(cell, agent)| cell_of(world, agent) == Some(cell)).map(|(_, agent)| agent)
    }

    /// Call it when agents were created or put on a cell between two ticks. Leaving needs no call.
    pub(crate) fn note_placed(world: &mut World, agents: &[Entity]) {
        let Some(mut trees) = world.resource_mut::<Self>().trees.take() else { return };
        let mut agents = agents.to_vec();
        while let Some(tree) = trees.pop_if(|tree| tree.len() <= 2 * agents.len()) {
            let all = tree.within_rectangle(Cell::new(0, 0), Cell::new(u16::MAX, u16::MAX));
            agents.extend(all.map(|(_, agent)| agent));
        }
        let placed = agents.into_iter().filter_map(|agent| Some((cell_of(world, agent)?, agent)));
        trees.push(tree_of(placed.collect()));
        *world.resource_mut::<Self>().trees = trees.into();
    }
}

impl Clone for Nearby {
    fn clone(&self) -> Self {
        Self::default()
    }
}

pub(crate) fn forget_nearby(mut nearby: ResMut<Nearby>) {
    nearby.trees.take();
}

fn cell_of(world: &World, agent: Entity) -> Option<Cell> {
    world.get::<Position>(agent).filter(|_| world.is_enabled::<OnMap>(agent)).map(|it| it.0)
}

fn tree_of(mut agents: Vec<(Cell, Entity)>) -> Quadtree<Entity> {
    agents.sort_unstable_by_key(|&(_, agent)| agent);
    agents.dedup();
    let mut tree = Quadtree::new();
    tree.rebuild(agents);
    tree
}

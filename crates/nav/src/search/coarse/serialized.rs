//! A route search in serde's terms, and the checks that keep a damaged one harmless.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::search::{RouteSearch, estimate};
use crate::geometry::Cell;
use crate::search::algorithms::Shortcuts;
use crate::search::algorithms::frontier::{Frontier, Node};
use crate::search::serialized::MAX_COST;

#[derive(Serialize, Deserialize)]
#[serde(rename = "RouteSearch")]
struct SerializedSearch {
    start: Cell,
    goal: Cell,
    debt: u32,
    entry_cost: u32,
    shortcuts: Shortcuts,
    nodes: Vec<Node>,
    /// Indices of nodes.
    queue: Vec<u32>,
}

impl Serialize for RouteSearch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { start, goal, debt, ref goals, ref frontier, .. } = *self;
        let (entry_cost, shortcuts) = (goals.entry_cost, goals.shortcuts.clone());
        let (nodes, queue) = (frontier.nodes.clone(), frontier.queued());
        SerializedSearch { start, goal, debt, entry_cost, shortcuts, nodes, queue }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for RouteSearch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let search = SerializedSearch::deserialize(deserializer)?.load();
        search
            .ok_or_else(|| D::Error::custom("a route search holds a node that no search leads to"))
    }
}

impl SerializedSearch {
    fn load(self) -> Option<RouteSearch> {
        let Self { start, goal, debt, entry_cost, shortcuts, nodes, queue } = self;
        let mut search = RouteSearch { debt, ..RouteSearch::new(start, goal) };
        search.goals.restore_aim(entry_cost, shortcuts)?;
        if !nodes.is_empty() {
            nodes.iter().all(|node| node.cost < MAX_COST).then_some(())?;
            search.frontier = Frontier::of(start, nodes, &queue, |it| estimate(&search.goals, it))?;
        }
        Some(search)
    }
}

//! A search in serde's terms, and the checks that keep a damaged one harmless.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::algorithms::frontier::{Frontier, Node};
use super::algorithms::{Goal, GoalSet, Jump, JumpSearch, WeightedSearch};
use super::resumable::{Algorithm, PathSearch, Progress};
use crate::geometry::Cell;
use crate::grid::Grid;

/// More than a step of the greatest cost into every cell of the largest map.
const MAX_COST: u64 = 1 << 48;

#[derive(Serialize, Deserialize)]
#[serde(rename = "PathSearch")]
struct SerializedSearch {
    start: Cell,
    goals: Vec<Cell>,
    has_restarted: bool,
    progress: Option<SerializedProgress>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Progress")]
struct SerializedProgress {
    width: u16,
    height: u16,
    algorithm: SerializedAlgorithm,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Algorithm")]
enum SerializedAlgorithm {
    Jump {
        shortest: u32,
        detour: u64,
        limit: u64,
        nodes: Vec<Node>,
        /// Indices of nodes.
        queue: Vec<u32>,
        unfinished: Vec<Jump>,
    },
    Weighted {
        tiles: Vec<SerializedTile>,
        /// A cell, its cost and the estimate of the rest.
        queue: Vec<(Cell, u64, u32)>,
    },
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SearchTile")]
struct SerializedTile {
    corner: Cell,
    /// Each plus 1, so that an unreached one is 0.
    nodes: Vec<u64>,
}

impl Serialize for PathSearch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let progress = self.progress.as_ref().map(|Progress { size, algorithm }| {
            SerializedProgress { width: size.0, height: size.1, algorithm: algorithm.into() }
        });
        let Self { start, has_restarted, .. } = *self;
        SerializedSearch { start, goals: self.goals.cells().into(), has_restarted, progress }
            .serialize(serializer)
    }
}

impl From<&Algorithm> for SerializedAlgorithm {
    fn from(algorithm: &Algorithm) -> Self {
        match algorithm {
            Algorithm::Jump(search) => Self::Jump {
                shortest: search.shortest,
                detour: search.detour,
                limit: search.limit,
                nodes: search.frontier.nodes.clone(),
                queue: search.frontier.queued(),
                unfinished: search.unfinished.clone(),
            },
            Algorithm::Weighted(search) => {
                let tiles = search.tiles().map(|(corner, nodes)| SerializedTile {
                    corner,
                    nodes: nodes.map(|node| node.wrapping_add(1)).into(),
                });
                Self::Weighted { tiles: tiles.collect(), queue: search.queued().collect() }
            }
        }
    }
}

/// Refuses whatever could cause a panic or an endless loop later. Other damage may give a path that
/// is not the cheapest, but never an illegal one.
impl<'de> Deserialize<'de> for PathSearch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SerializedSearch { start, goals: cells, has_restarted, progress } =
            SerializedSearch::deserialize(deserializer)?;
        let mut goals = GoalSet::default();
        goals.fill(cells);
        let damaged = || D::Error::custom("a path search holds a node that no search leads to");
        let progress = progress.map(|it| it.load(start, &goals).ok_or_else(damaged)).transpose()?;
        Ok(Self { start, goals, progress, has_restarted, legs: Vec::new(), work: 0 })
    }
}

impl SerializedProgress {
    fn load(self, start: Cell, goals: &GoalSet) -> Option<Progress> {
        let size = Grid::checked_size(self.width.into(), self.height.into()).ok()?;
        let is_possible = |cell: Cell, cost| cell.x < size.0 && cell.y < size.1 && cost < MAX_COST;
        let algorithm = match self.algorithm {
            SerializedAlgorithm::Jump { shortest, detour, limit, nodes, queue, unfinished } => {
                let (first, others) = nodes.split_first()?;
                let cost_of = |parent: u32| nodes.get(parent as usize).map(|it| it.cost);
                let is_sound = (first.cell, first.cost, first.arrival) == (start, 0, None)
                    && detour > 0
                    && nodes.iter().all(|node| is_possible(node.cell, node.cost))
                    && others.iter().all(|node| {
                        node.arrival.is_some()
                            && cost_of(node.parent).is_some_and(|cost| cost < node.cost)
                    })
                    && unfinished.iter().all(|jump| {
                        is_possible(jump.cell, jump.cost)
                            && cost_of(jump.parent).is_some_and(|cost| cost <= jump.cost)
                    })
                    && queue.iter().all(|&index| cost_of(index).is_some());
                let frontier =
                    is_sound.then(|| Frontier::of(nodes, &queue, |cell| goals.estimate(cell)))?;
                Algorithm::Jump(JumpSearch { frontier, shortest, detour, limit, unfinished })
            }
            SerializedAlgorithm::Weighted { tiles, queue } => {
                let mut search = WeightedSearch::default();
                search.clear(size.0, size.1);
                for SerializedTile { corner, nodes } in tiles {
                    let nodes: [u64; _] = nodes.try_into().ok()?;
                    let tile = is_possible(corner, 0).then(|| search.tile(corner))?;
                    *tile = nodes.map(|node| node.wrapping_sub(1));
                }
                for (cell, cost, remaining) in queue {
                    is_possible(cell, cost).then(|| search.push(cell, cost, remaining))?;
                }
                Algorithm::Weighted(search)
            }
        };
        Some(Progress { size, algorithm })
    }
}

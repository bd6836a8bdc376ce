//! A search in serde's terms, and the checks that keep a damaged one harmless.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::algorithms::batch::Visit;
use super::algorithms::frontier::{Frontier, Node};
use super::algorithms::{ExactSearch, Goal, GoalSet, Jump, JumpSearch, Shortcuts, Trace, nodes};
use super::resumable::{PathSearch, Progress};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::map::TILE_AREA;

/// More than a step of the greatest cost into every cell of the largest map.
pub(super) const MAX_COST: u64 = 1 << 48;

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
    #[serde(default)]
    entry_cost: u32,
    #[serde(default)]
    shortcuts: Shortcuts,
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
        #[serde(default)]
        patience: Option<u32>,
    },
    Weighted {
        #[serde(default)]
        node_tiles: Vec<SerializedTile>,
        /// A key, a cell and its node.
        #[serde(default)]
        buckets: Vec<(u64, Cell, u64)>,
        #[serde(default)]
        best: Option<Cell>,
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
        let progress = self.progress.as_ref().map(|Progress { size, search }| SerializedProgress {
            width: size.0,
            height: size.1,
            algorithm: search.into(),
            entry_cost: self.goals.entry_cost,
            shortcuts: self.goals.shortcuts.clone(),
        });
        let Self { start, has_restarted, .. } = *self;
        SerializedSearch { start, goals: self.goals.cells().into(), has_restarted, progress }
            .serialize(serializer)
    }
}

impl From<&ExactSearch> for SerializedAlgorithm {
    fn from(ExactSearch { jump, weighted, is_weighted }: &ExactSearch) -> Self {
        if *is_weighted {
            let tiles = weighted.nodes.tiles().map(|(corner, nodes)| SerializedTile {
                corner,
                nodes: nodes.iter().map(|it| it.0.wrapping_add(1)).collect(),
            });
            let buckets = weighted
                .queue
                .entries()
                .map(|(key, it)| (key, Cell::from_bits(it.cell), it.node.0))
                .collect();
            return Self::Weighted { node_tiles: tiles.collect(), buckets, best: weighted.best };
        }
        Self::Jump {
            shortest: jump.shortest,
            detour: jump.detour,
            limit: jump.limit,
            nodes: jump.frontier.nodes.clone(),
            queue: jump.frontier.queued(),
            unfinished: jump.unfinished.clone(),
            patience: jump.patience,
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
        let progress =
            progress.map(|it| it.load(start, &mut goals).ok_or_else(damaged)).transpose()?;
        Ok(Self { start, goals, progress, has_restarted, trace: Trace::default(), work: 0 })
    }
}

impl SerializedProgress {
    fn load(self, start: Cell, goals: &mut GoalSet) -> Option<Progress> {
        let size = Grid::checked_size(self.width.into(), self.height.into()).ok()?;
        let is_possible = |cell: Cell, cost| cell.x < size.0 && cell.y < size.1 && cost < MAX_COST;
        goals.restore_aim(self.entry_cost, self.shortcuts)?;
        let mut search = ExactSearch::with_capacity(0);
        match self.algorithm {
            SerializedAlgorithm::Jump {
                shortest,
                detour,
                limit,
                nodes,
                queue,
                unfinished,
                patience,
            } => {
                let is_sound = detour > 0
                    && nodes.iter().all(|node| is_possible(node.cell, node.cost))
                    && unfinished.iter().all(|jump| {
                        is_possible(jump.cell, jump.cost)
                            && nodes
                                .get(jump.parent as usize)
                                .is_some_and(|it| it.cost <= jump.cost)
                    });
                is_sound.then_some(())?;
                let frontier = Frontier::of(start, nodes, &queue, |cell| (&*goals).estimate(cell))?;
                search.jump =
                    JumpSearch { frontier, shortest, detour, limit, unfinished, patience };
            }
            SerializedAlgorithm::Weighted { node_tiles, buckets, best } => {
                search.is_weighted = true;
                let search = &mut search.weighted;
                search.nodes.reset(size.0, size.1);
                for SerializedTile { corner, nodes } in node_tiles {
                    let nodes: [u64; TILE_AREA] = nodes.try_into().ok()?;
                    let index = is_possible(corner, 0).then(|| search.nodes.index(corner))?;
                    let tile = &mut search.nodes.nodes[index - index % TILE_AREA..][..TILE_AREA];
                    tile.copy_from_slice(&nodes.map(|node| nodes::Node(node.wrapping_sub(1))));
                }
                search.queue.reset(buckets.first().map_or(0, |entry| entry.0));
                for (key, cell, node) in buckets {
                    let node = nodes::Node(node);
                    let is_sound = is_possible(cell, key.max(node.cost()));
                    let index = is_sound.then(|| search.nodes.index(cell))? as u32;
                    search.queue.push(key, Visit { node, cell: cell.to_bits(), index });
                }
                search.best = best.iter().all(|&cell| is_possible(cell, 0)).then_some(best)?;
            }
        }
        Some(Progress { size, search })
    }
}

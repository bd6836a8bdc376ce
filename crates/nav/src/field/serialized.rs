//! A field in serde's terms, and the checks that need no map.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::flow_field::FlowField;
use super::state::{AREA, LAST_BUCKET, Node, Nodes, SIDE, Tiles};
use super::update::local_repair::MAX_WORK_PER_EDIT;
use crate::geometry::Cell;
use crate::grid::Grid;

/// Generic, so that saving can borrow what loading must own.
#[derive(Serialize, Deserialize)]
#[serde(rename = "FlowField")]
struct SerializedField<G, S, F> {
    width: u16,
    height: u16,
    goals: G,
    sweep: S,
    local_repair: F,
    tiles: Vec<SerializedTile>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Tile")]
struct SerializedTile {
    corner: Cell,
    nodes: Vec<u64>,
    #[serde(with = "serde_bytes")]
    steps: Vec<u8>,
}

impl Serialize for FlowField {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { goals, tiles, sweep, local_repair } = self;
        let (width, height) = (tiles.width, tiles.height);
        let tiles = tiles.iter().map(|(corner, tile)| SerializedTile {
            corner,
            nodes: tile.nodes().map(Node::to_bits).into(),
            steps: tile.step_codes().into(),
        });
        SerializedField { width, height, goals, sweep, local_repair, tiles: tiles.collect() }
            .serialize(serializer)
    }
}

/// Refuses whatever could cause a panic later. [`FlowField::fits`] checks the rest.
impl<'de> Deserialize<'de> for FlowField {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let SerializedField { width, height, goals, sweep, local_repair, tiles } =
            SerializedField::deserialize(deserializer)?;
        Grid::checked_size(width.into(), height.into()).map_err(D::Error::custom)?;
        let mut field = Self { goals, tiles: Tiles::new(width, height), sweep, local_repair };
        field
            .load_tiles(&tiles)
            .and_then(|()| field.validate())
            .map_err(|fault| D::Error::custom(format_args!("a flow field has {fault}")))?;
        Ok(field)
    }
}

impl FlowField {
    fn load_tiles(&mut self, tiles: &[SerializedTile]) -> Result<(), &'static str> {
        require(tiles.is_sorted_by(|a, b| a.corner < b.corner), "tiles out of order")?;
        for SerializedTile { corner, nodes, steps } in tiles {
            let is_aligned = corner.x % SIDE == 0 && corner.y % SIDE == 0;
            require(is_aligned && self.tiles.contains(*corner), "a misplaced tile")?;
            require(nodes.len() == AREA && steps.len() == AREA, "a tile of the wrong size")?;
            require(steps.iter().all(|&code| code <= 8), "an unknown direction")?;
            let nodes = nodes.iter().map(|&bits| Node::from_bits(bits));
            self.tiles.own_tile(*corner).fill(nodes, steps.iter().copied());
        }
        Ok(())
    }

    fn validate(&self) -> Result<(), &'static str> {
        let Self { goals, tiles, sweep, local_repair } = self;
        let queue = &sweep.queue;
        require(goals.cells.is_sorted_by(|a, b| a < b), "goals out of order")?;
        require(goals.seeded <= goals.cells.len(), "more goals in use than it holds")?;
        require(
            queue.cursor <= sweep.horizon && sweep.horizon < LAST_BUCKET,
            "an impossible horizon",
        )?;
        require(
            queue.sifted_count <= u32::MAX.into() && local_repair.work < MAX_WORK_PER_EDIT,
            "an impossible count",
        )?;
        require(queue.entries().all(|(bucket, _)| bucket >= queue.cursor), "a queue out of order")?;
        let queued = queue.entries().chain(local_repair.queue.iter().map(|entry| entry.0));
        let listed = sweep.lists().into_iter().flatten().chain(&local_repair.edits).copied();
        let mut cells = queued.map(|(_, cell)| cell).chain(listed);
        require(cells.all(|cell| tiles.has_tile_for(cell)), "a queued cell outside its tiles")
    }
}

fn require(holds: bool, fault: &'static str) -> Result<(), &'static str> {
    if holds { Ok(()) } else { Err(fault) }
}

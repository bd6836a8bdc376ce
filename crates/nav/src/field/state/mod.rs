//! What a field knows: its goals, a node for each cell, and a queue of cells.

mod goals;
mod guidance;
mod node;
mod queue;
mod tile;
mod tiles;

pub(crate) use goals::Goals;
pub use guidance::Guidance;
pub(crate) use guidance::{guide, hop_from, open_hops};
pub(crate) use node::{Flag, LAST_BUCKET, Node, UNREACHED};
pub(crate) use queue::{Heap, Queue};
#[cfg(feature = "serde")]
pub(crate) use tile::AREA;
pub(crate) use tile::{Nodes, OwnTile, SIDE, Tile, TileRow, is_inner};
pub(crate) use tiles::Tiles;

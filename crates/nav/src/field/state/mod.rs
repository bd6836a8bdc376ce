//! What a field knows: its goals, a node for each cell, and a queue of cells.

mod goals;
mod guidance;
mod node;
mod queue;
pub(crate) mod tiles;

pub(crate) use goals::Goals;
pub use guidance::Guidance;
pub(crate) use guidance::guide;
pub(crate) use node::{Flag, LAST_BUCKET, Node, UNREACHED};
pub(crate) use queue::{Heap, Queue};
pub(crate) use tiles::Tiles;

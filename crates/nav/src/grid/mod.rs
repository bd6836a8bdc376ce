//! Which `cells` are open and what they cost, and the `steps` that this allows.

mod bit_lines;
mod cells;
mod nearest;
#[cfg(feature = "serde")]
mod serialized;
mod steps;
mod successors;
mod terrain;

pub(crate) use bit_lines::{BitLines, LineReader, WINDOW_REACH, runs, select};
pub use cells::{Grid, OffMap, SizeError};
pub(crate) use successors::Surroundings;

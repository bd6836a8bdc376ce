//! Save files: the world's state by stable name, for another run or a later version of the game.

pub(crate) mod compare;
pub(crate) mod contents;
mod coverage;
pub(crate) mod file;
pub(crate) mod footprint;
mod format;
mod format_1;
pub(crate) mod frame;
mod marks;
mod parse;
mod read;
mod rows;
pub(crate) mod schema;
pub(crate) mod systems;
mod write;
mod write_rows;

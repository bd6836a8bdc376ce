//! From a file to numbered lines, and the errors that name them.

mod error;
pub(crate) mod files;
pub(crate) mod text;
mod tiled_fault;

pub use error::{ReadCause, ReadError};
pub(crate) use error::{Result, excerpt};
pub(crate) use text::Line;
pub use tiled_fault::TiledFault;

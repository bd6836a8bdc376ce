//! Scenes: chosen entities outside any world, as bytes or as text, to be merged into any world.

mod binary;
mod checks;
pub(crate) mod definition;
pub(crate) mod error;
pub(crate) mod merge;
#[cfg(feature = "toml")]
mod text;

//! Scenes: chosen entities outside any world, as bytes or as text, to be merged into any world.

mod binary;
mod checks;
pub(crate) mod definition;
pub(crate) mod error;
pub(crate) mod merge;
#[cfg(feature = "toml")]
mod text;

#[cfg(all(doctest, feature = "toml"))]
#[doc = include_str!("../../../../../docs/scenes.md")]
struct Guide;

//! What is built on a world: prefabs, scenes, saves, the diff and inspection.

mod debug;
pub(crate) mod diff;
pub(crate) mod inspect;
pub(crate) mod prefab;
#[cfg(feature = "serde")]
pub(crate) mod reflect;
#[cfg(feature = "serde")]
pub(crate) mod save;
#[cfg(feature = "serde")]
pub(crate) mod scene;
mod template;
pub(crate) mod tracker;

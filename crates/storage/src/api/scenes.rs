//! Exports.

#[cfg(feature = "serde")]
pub use crate::tools::scene::{definition::Scene, error::SceneError, merge::Merged};

//! Hooks and required components.

mod hooks;
#[cfg(feature = "serde")]
mod model;
mod requirements;

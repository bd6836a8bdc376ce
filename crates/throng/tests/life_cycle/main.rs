//! Hooks and required components.

#[cfg(feature = "serde")]
mod counted;
mod hooks;
#[cfg(feature = "serde")]
mod model;
mod requirements;

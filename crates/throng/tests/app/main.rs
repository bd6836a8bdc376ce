//! Tuples and sets of systems, plugins, and states.

#[cfg(feature = "serde")]
mod keys;
#[cfg(feature = "serde")]
mod model;
mod plugins;
#[cfg(feature = "serde")]
mod schema;
mod states;
#[allow(dead_code)]
#[path = "../systems/support.rs"]
mod support;
mod tuples;

//! The leaves: small tools that know neither the user's types nor a world.

pub(crate) mod bounds;
pub(crate) mod entity;
pub(crate) mod erased;
pub(crate) mod error;
pub(crate) mod hasher;
pub(crate) mod ids;
pub(crate) mod kernel;
#[cfg(feature = "serde")]
pub(crate) mod link_form;
pub(crate) mod memory;
pub(crate) mod panics;
pub(crate) mod seal;
pub(crate) mod stopwatch;
mod tuples;
pub(crate) mod type_key;
pub(crate) mod type_map;

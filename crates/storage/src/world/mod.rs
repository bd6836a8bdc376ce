//! The world: all state of a simulation, and what its owner can do with it between ticks.

pub(crate) mod batch;
pub(crate) mod borrows;
pub(crate) mod cosmetic;
pub(crate) mod definition;
mod entities;
pub(crate) mod events;
pub(crate) mod hash;
pub(crate) mod hooks;
pub(crate) mod internals;
mod journal;
mod queries;
pub(crate) mod query_state;
mod relations;
pub(crate) mod resource_changes;
mod resources;
pub(crate) mod selection;
pub(crate) mod snapshot;
mod systems;
mod watching;

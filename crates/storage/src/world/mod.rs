//! The world: all state of a simulation, and what its owner can do with it between ticks.

pub(crate) mod batch;
pub(crate) mod borrows;
pub(crate) mod definition;
mod entities;
pub(crate) mod events;
pub(crate) mod hash;
mod hierarchy;
mod journal;
mod queries;
mod resources;
pub(crate) mod selection;
pub(crate) mod snapshot;
pub(crate) mod systems;
pub(crate) mod tick;

//! The traits that an engine implements to take part, and the input that they are given.

mod changes;
mod ecs;
mod features;
pub(crate) mod game;
mod owners;
mod passes;
pub(crate) mod script;
pub(crate) mod trees;

pub(crate) use self::changes::{Batch, Changes, Marks};
pub(crate) use self::ecs::Ecs;
pub(crate) use self::features::{Features, Groups, Tally, Walked, Writes};
pub(crate) use self::owners::{Owners, Spawned};
pub(crate) use self::passes::{Lookups, Passes, RunCount, Total};

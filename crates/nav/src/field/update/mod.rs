//! Growth and repair: a `visit` to a cell, made by a `round` of the sweep or by `local_repair`.

pub(crate) mod local_repair;
mod round;
mod sweep;
mod visit;

pub(crate) use local_repair::{LocalRepair, block_around};
pub(crate) use sweep::Sweep;
pub(crate) use visit::is_supported;

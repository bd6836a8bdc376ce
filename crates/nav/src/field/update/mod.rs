//! Growth and repair: a `visit` to a cell, made by a `round` of the sweep or by `local_repair`.

mod jobs;
pub(crate) mod local_repair;
mod round;
mod sweep;
mod visit;

pub use jobs::FieldJob;
pub(crate) use local_repair::{LocalRepair, block_around};
pub(crate) use sweep::Sweep;
pub(crate) use visit::is_supported;

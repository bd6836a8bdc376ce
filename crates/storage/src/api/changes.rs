//! Exports.

pub use crate::tools::tracker::{Changes, Tracker};

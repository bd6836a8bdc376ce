//! Batches: how entities are created, changed in shape, and destroyed.
//!
//! A batch has two phases. While it is open, each operation takes effect *logically* and in order:
//! ids are handed out, logs are written, and values that leave are moved to the pending drops. All
//! operations on one entity fold into one edit. Committing then moves each edited entity at most
//! once and runs none of the user's code, so it always finishes, also after a panic.

pub(crate) mod open;
mod operations;
mod relabel;
mod relations;
mod requirements;
mod series;
pub(crate) mod short_cuts;
mod transitions;
mod values;

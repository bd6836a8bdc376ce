//! Saying where systems go in the tick, and when they run.

pub(crate) mod label;
pub(crate) mod set;
pub(crate) mod system;
pub(crate) mod tree;

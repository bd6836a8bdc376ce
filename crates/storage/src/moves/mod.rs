//! Moving rows: committing a batch, changing one entity directly, and mirroring a storage.
//!
//! It runs no reaction, and knows nothing of the hierarchy, of events or of the journal.

pub(crate) mod commit;
pub(crate) mod copy;
pub(crate) mod direct;
pub(crate) mod edits;
mod holes;
pub(crate) mod mirror;
mod runs;
mod writes;

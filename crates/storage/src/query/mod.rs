//! Queries.
//!
//! Invariant: a `Query` has a current cache, and holds the borrows that its terms declare on the
//! chunks that it matches. Its methods lend those borrows on under Rust's usual rules.
//!
//! *Query order* is by the chunk's rank, then by row. It follows from the world's history alone.

pub(crate) mod access;
pub(crate) mod cache;
mod compose;
pub(crate) mod data;
pub(crate) mod filter;
pub(crate) mod handles;
pub(crate) mod iter;
pub(crate) mod pass;
pub(crate) mod term;
pub(crate) mod view;
mod visit;

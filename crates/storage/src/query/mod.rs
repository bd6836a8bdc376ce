//! Queries. Terms select rows, a pass finds them, and a `Query` holds the borrow that lets its data
//! be fetched. Only `data`, `borrow` and `dynamic_borrow` have unsafe code.
//!
//! *Query order* is by the chunk's rank, then by row. It follows from the world's history alone.

pub(crate) mod access;
pub(crate) mod borrow;
pub(crate) mod cache;
mod combinations;
pub(crate) mod data;
mod delivery;
#[cfg(feature = "serde")]
pub(crate) mod dynamic;
#[cfg(feature = "serde")]
pub(crate) mod dynamic_borrow;
#[cfg(feature = "serde")]
pub(crate) mod dynamic_columns;
pub(crate) mod filter;
pub(crate) mod handles;
pub(crate) mod pass;
pub(crate) mod relations;
#[doc(hidden)]
pub(crate) mod term;
mod top_down;
mod visit;

//! Changes by entity, and trackers.
#![cfg(feature = "serde")]

mod filter;
mod model;
mod saves;
mod support;
mod tracker;

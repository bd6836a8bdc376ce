//! Reflection, run-time components, and bundles and queries that are built at run time.
#![cfg(feature = "serde")]

mod components;
#[path = "../life_cycle/counted.rs"]
mod counted;
mod model;
mod queries;
mod support;
mod values;

//! Paths over doors, links and costs together, and coarse routes.

#[path = "../common/mod.rs"]
mod common;
mod estate;
mod exact;
mod routes;

//! Scenes: what they carry, where their links lead, and how their bytes and text are refused.
#![cfg(feature = "serde")]

mod bytes;
#[path = "../life_cycle/counted.rs"]
mod counted;
mod game;
mod merging;
mod model;
#[cfg(feature = "toml")]
mod text;

//! Save files: what they keep, how they outlive changes to a game, and how they fail.
#![cfg(feature = "serde")]

mod damage;
mod evolution;
mod files;
mod fixture;
mod frame;
mod game;
mod handmade;
mod hashing;
mod layout;
mod patches;
mod resources;
mod round_trip;
mod serde_types;
mod sizes;
mod streams;
mod support;
mod transient;
mod trial;

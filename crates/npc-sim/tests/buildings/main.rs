//! Doors, keys, links and floors, for solid agents and for ghosts.

mod doors;
mod edits;
#[path = "../sim/harness.rs"]
#[allow(dead_code, reason = "each test target uses its own part")]
mod harness;
mod house;
mod links;
mod random_play;

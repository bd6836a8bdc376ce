//! Snapshots, restores and forks.

mod copying;
mod diff;
mod game;
mod replay;
#[path = "../world/support.rs"]
#[expect(dead_code, reason = "it is shared with the tests of the world")]
mod support;
mod systems;
mod transient;
mod whole_ticks;

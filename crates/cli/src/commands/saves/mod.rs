//! The commands that read the saves of any game.

pub(super) mod diff;
pub(super) mod inspect;
mod open;
mod outline;

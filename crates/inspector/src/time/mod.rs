//! Playing a game, forwards and back. Nothing here draws.

mod checkpoints;
mod player;
mod profile;
mod timeline;
mod timer;
mod trace;

pub(crate) use self::player::{Command, Player};
pub(crate) use self::profile::Profile;
pub(crate) use self::timeline::{Inputs, JOURNAL_ENTRIES};

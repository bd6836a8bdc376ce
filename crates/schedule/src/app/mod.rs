//! A whole game, built from plugins: its world, its schedules, its schema and its states.

pub(crate) mod definition;
pub(crate) mod labels;
mod plugins;
#[cfg(feature = "serde")]
mod saves;
pub(crate) mod states;
mod transitions;

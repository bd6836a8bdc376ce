//! Drawing. `view` is what every panel is given, and `layout` arranges them.

#[cfg(feature = "npc-sim")]
mod agent;
mod archetypes;
mod commands;
mod entities;
mod entity;
mod globals;
mod keys;
mod layout;
#[cfg(feature = "npc-sim")]
mod map;
mod saves;
mod systems;
mod transport;
mod value;
mod view;

pub(crate) use self::layout::Panels;

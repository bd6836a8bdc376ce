//! Passages: doors that open, links that carry agents, and what edits of the map do to those under way.
//!
//! Who may pass is not decided here. Each agent walks on the view of the map that its keys give, where
//! a door that it cannot open is a wall.

mod doors;
mod edits;
mod links;
mod tick;

use crate::prelude::*;

pub(crate) struct PassagesPlugin;

impl Plugin for PassagesPlugin {
    fn build(&self, registry: &mut Registry) {
        add_systems!(registry, First: edits::avoid_new_walls);
        add_systems!(registry, Move: tick::use_passages);
    }
}

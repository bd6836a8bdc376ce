//! Bodies: solid agents, of whom no two are on one cell.
//!
//! An agent claims a cell as it begins a step there. It may follow one who is leaving, but never ends its
//! step before that one does. `traffic` settles who gets which cell.

mod checks;
mod crowd_search;
mod detours;
mod flood;
mod footing;
mod gaps;
mod gathering;
mod mark;
mod occupancy;
mod placing;
mod reached;
mod roster;
mod shut_in;
mod solid;
mod spreading;
mod standing;
mod stepping;
mod tick;
mod traffic;
mod wishes;

pub(crate) use self::footing::Footing;
pub(crate) use self::occupancy::OccupancyCache;
pub(crate) use self::roster::{
    check_room, check_room_without, match_settings, note_created, note_moved, solid_bundle,
};
pub(crate) use self::shut_in::ShutIn;
pub(crate) use self::spreading::Stacked;
pub(crate) use self::standing::Standing;
use crate::prelude::*;

pub(crate) struct BodiesPlugin;

impl Plugin for BodiesPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.component::<Footing>().optional_resource::<OccupancyCache>();
        registry.optional_resource::<Stacked>().optional_resource::<ShutIn>();
        registry.on_load(LoadStep::Entities, checks::check_footings);
        registry.on_load(LoadStep::Last, |world| {
            roster::match_settings(world);
            Ok(())
        });
        add_systems!(registry, Move: tick::move_bodies);
    }
}

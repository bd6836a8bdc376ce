//! The map, who may pass its doors, and distances on it.

mod distances;
mod keyring;
mod open_doors;
mod spares;
mod terrain;

pub(crate) use self::distances::{
    FINDER, are_adjacent, chebyshev_distance, direction_to, is_within_steps,
};
pub(crate) use self::keyring::Keyring;
pub(crate) use self::open_doors::{OpenDoors, Swing};
pub(crate) use self::spares::map_mut;
pub(crate) use self::terrain::Terrain;
use crate::prelude::*;

pub(crate) struct MapPlugin;

impl Plugin for MapPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.component::<Keyring>().optional_resource::<OpenDoors>();
        registry.resource::<Terrain>().on_load(LoadStep::Resources, |world| {
            Ok(world.resource::<Terrain>().check_any_open()?)
        });
    }
}

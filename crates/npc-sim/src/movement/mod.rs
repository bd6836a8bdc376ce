//! Movement: the hot data of the intent that has an agent's legs, and the stages that act on it.

mod ahead;
mod displacement;
mod fields;
mod journey;
mod legs;
mod long_searches;
mod path;
mod pursuit;
mod requests;
mod rows;
mod searches;
mod stride;
mod walking;
mod walls;

use throng::World;

pub(crate) use self::ahead::cells_ahead;
pub(crate) use self::fields::{FieldKey, FieldRequest, FlowFields, grow_fields, note_site_change};
pub(crate) use self::journey::{Attempt, Goal, Journey, PathSource};
pub(crate) use self::legs::{Legs, LegsData, NeedsPath, Pursuing, Walking};
pub(crate) use self::long_searches::LongSearches;
pub(crate) use self::path::Path;
pub(crate) use self::pursuit::{are_adjacent, pursue};
pub(crate) use self::requests::{PathRequest, find_paths};
pub(crate) use self::searches::run_searches;
pub(crate) use self::stride::{Gait, Position, Speeds, Stride};
pub(crate) use self::walking::walk;
pub(crate) use self::walls::{MapEdits, avoid_new_walls, relocate};

pub(crate) fn install(world: &mut World) {
    world.insert_resource(FlowFields::default());
    world.insert_resource(LongSearches::default());
    world.insert_resource(MapEdits::default());
}

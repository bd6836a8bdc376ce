//! Movement: the hot data of the intent that has an agent's legs, and the stages that act on it.

mod ahead;
mod fields;
mod legs;
mod paths;
mod pursuit;
mod route;
mod rows;
mod searches;
mod stride;
mod walking;
mod walls;

pub(crate) use self::ahead::cells_ahead;
pub(crate) use self::fields::{FieldKey, FieldWanted, Fields, grow_fields};
pub(crate) use self::legs::{Goal, Guide, Journey, Legs, LegsData, NeedsPath, Pursuing, Walking};
pub(crate) use self::paths::find_paths;
pub(crate) use self::pursuit::{are_adjacent, pursue};
pub(crate) use self::route::Route;
pub(crate) use self::searches::{SearchWanted, run_searches};
pub(crate) use self::stride::{Gait, Position, Speeds, Stride};
pub(crate) use self::walking::walk;
pub(crate) use self::walls::{avoid_new_walls, relocate};

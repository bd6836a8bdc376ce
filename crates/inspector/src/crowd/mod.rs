//! A simulation of any game, as plain data.

mod details;
mod erased;
mod scenery;

pub(crate) use self::details::{Details, name_of};
pub use self::erased::Crowd;
pub use self::scenery::Room;
pub(crate) use self::scenery::{Scenery, centre_of, corner_of};

//! What a map has besides its cells: doors, links between cells, and floors.

mod door;
mod error;
mod floor;
mod hops;
mod keys;
mod link;
mod parts;

pub use door::Door;
pub use error::BuildingError;
pub use floor::Floor;
pub use hops::{Hop, Hops};
pub use keys::Keys;
pub use link::{Link, LinkId, LinkKind};
pub use parts::Building;

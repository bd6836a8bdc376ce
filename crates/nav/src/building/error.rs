//! Why a door, a link or a floor is refused.

use super::link::{Link, LinkId};
use crate::geometry::Cell;
use crate::grid::OffMap;

/// Why a door, a link or a floor is refused. The map is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildingError {
    /// A cell is outside the map.
    #[error(transparent)]
    OffMap(#[from] OffMap),
    /// A new door or a new link's stop is on a blocked cell.
    #[error("cell {0} is blocked; open it before it gets a door or a link")]
    Blocked(Cell),
    /// The cell has no door.
    #[error("cell {0} has no door")]
    NoDoor(Cell),
    /// The link was removed, or is one of another map.
    #[error("the map has no {0}")]
    UnknownLink(LinkId),
    /// A link has so many stops.
    #[error("a link needs from 2 to {most} stops, but has {0}", most = Link::MAX_STOPS)]
    StopCount(usize),
    /// A link stops twice on this cell.
    #[error("a link stops twice on cell {0}")]
    RepeatedStop(Cell),
    /// A link has a cost or a capacity of 0.
    #[error("the cost and the capacity of a link must be at least 1")]
    ZeroCostOrCapacity,
    /// Every id for a link has been used.
    #[error("the map has had 2³² links, and can get no more")]
    TooManyLinks,
    /// The floor with this index has no cell.
    #[error("the first corner of floor {0} must be its top left one")]
    EmptyFloor(usize),
    /// The floors with these indices share a cell.
    #[error("floors {0} and {1} overlap; lay them side by side")]
    FloorsOverlap(usize, usize),
    /// A map has so many floors.
    #[error("a map has at most {MAX_FLOORS} floors, not {0}")]
    FloorCount(usize),
}

pub(super) const MAX_FLOORS: usize = 256;

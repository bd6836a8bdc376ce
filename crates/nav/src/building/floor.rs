//! A named area of the grid.

use crate::geometry::Cell;

/// One storey: a rectangle of the grid. Floors lie side by side, with blocked cells between them,
/// and [links](crate::Link) join them. They decide how a map is shown, and not where agents go.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Floor {
    /// It may be empty.
    pub name: String,
    /// The top left cell. Those of all floors are above each other in the building.
    pub min: Cell,
    /// The bottom right cell.
    pub max: Cell,
}

impl Floor {
    /// The floor from `min` to `max`, both included.
    pub fn new(name: impl Into<String>, min: Cell, max: Cell) -> Self {
        Self { name: name.into(), min, max }
    }

    /// Whether `cell` lies on this floor.
    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (self.min.x..=self.max.x).contains(&cell.x) && (self.min.y..=self.max.y).contains(&cell.y)
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.min.x.max(other.min.x) <= self.max.x.min(other.max.x)
            && self.min.y.max(other.min.y) <= self.max.y.min(other.max.y)
    }
}

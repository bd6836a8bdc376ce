//! Items as the game sees them.

use crate::prelude::*;

/// A thing that lies on a cell or is carried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Item {
    /// Its id.
    pub id: ItemId,
    /// Its type.
    pub kind: ItemKind,
    /// Where it lies, or where its carrier stands.
    pub cell: Cell,
    /// Who carries it.
    pub carrier: Option<Uuid>,
    /// For whom it is kept while it lies on the ground.
    pub reserved_by: Option<Uuid>,
}

/// How many items there have been. `made` is always the sum of the other two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ItemTotals {
    /// Those that the game added or agents made.
    pub made: u64,
    /// Those that the game removed or agents used up.
    pub used_up: u64,
    /// Those that lie on the map or are carried.
    pub present: u64,
}

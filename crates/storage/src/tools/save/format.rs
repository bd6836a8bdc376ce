//! The body of a save in format 2: the shapes of its values, a `Body`, and the saved parts of the
//! state, in postcard's encoding.
//!
//! These types, with those that they hold, *are* the format. Changing one takes a new version, and
//! a way to read this one.

use serde::{Deserialize, Serialize};

use crate::Entity;
use crate::encoding::values::Run;
use crate::layout::anchors::Anchor;
use crate::types::input::SavedType;

#[derive(Serialize, Deserialize)]
pub(crate) struct Body {
    pub(crate) tick: u64,
    /// Greater than every other change version in the save.
    pub(crate) change_version: u64,
    pub(crate) ids: SavedIds,
    /// The component types, which columns refer to by position.
    pub(crate) components: Vec<SavedType>,
    /// Each group's chunks are in that group's order.
    pub(crate) chunks: Vec<SavedChunk>,
    /// The index of every child, with siblings in order.
    pub(crate) children: Vec<u32>,
    /// The entities that prefabs link to.
    pub(crate) anchors: Vec<Anchor>,
}

/// The entity ids that are in no chunk.
#[derive(Serialize, Deserialize)]
pub(crate) struct SavedIds {
    /// Each index below this is alive, free or retired.
    pub(crate) indices: u32,
    /// The stack of free ids from the bottom up, in runs of one generation: the first of each, and
    /// by how much the index then counts up or down.
    pub(crate) free: Vec<(Entity, i64)>,
    /// The indices that have used up their generations.
    pub(crate) retired: Vec<u32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedChunk {
    /// Its place in query order.
    pub(crate) rank: u32,
    pub(crate) rows_version: u64,
    pub(crate) entities: Vec<Entity>,
    pub(crate) columns: Vec<SavedColumn>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedColumn {
    pub(crate) component: u32,
    pub(crate) change_version: u64,
    /// A bit for each row.
    pub(crate) disabled: [u64; 4],
    pub(crate) values: SavedValues,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum SavedValues {
    /// The component is transient, or a chunk component with no value.
    Absent,
    EachRow(Run),
    /// A shared or a chunk component, or one that takes no room.
    One(Run),
}

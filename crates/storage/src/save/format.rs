//! The body of a save in format 2: the shapes of its values, a `Body`, and a list of bytes that only
//! pads it (see the `footprint` module), in postcard's encoding.
//!
//! These types *are* the format. Changing one takes a new version, and a way to read this one.

use std::any::type_name;

use serde::{Deserialize, Serialize};

use crate::encoding::values::{Run, ValueWriter, decode, encode};
use crate::events::envelope::Header;
use crate::layout::anchors::Anchor;
use crate::{Description, Entity, SaveError};

/// No counter of a real world comes near this, and none that starts below it can overflow.
pub(crate) const MAX_COUNT: u64 = 1 << 62;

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
    pub(crate) resources: Vec<SavedValue>,
    /// The names of the resources that were removed from the world at some time.
    pub(crate) removed_resources: Vec<String>,
    pub(crate) queues: Vec<SavedQueue>,
    pub(crate) last_runs: Vec<(String, u64)>,
    pub(crate) locals: Vec<(String, SavedValue)>,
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
pub(crate) struct SavedType {
    pub(crate) name: String,
    pub(crate) version: u32,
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

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedValue {
    pub(crate) of_type: SavedType,
    pub(crate) bytes: Run,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedQueue {
    pub(crate) of_type: SavedType,
    pub(crate) first: u64,
    pub(crate) fresh_from: u64,
    pub(crate) sent_before_tick: u64,
    pub(crate) backlog: u64,
    /// Each reader's key, the number of its next event, and how many it has missed.
    pub(crate) readers: Vec<(String, u64, u64)>,
    pub(crate) headers: Vec<Header>,
    pub(crate) bytes: Run,
}

impl<T: 'static> Description<T> {
    pub(crate) fn saved_type(&self) -> SavedType {
        SavedType { name: (self.name)(), version: self.version }
    }

    /// Adds the value to the writer's run. Refuses one that could be written but not read back.
    #[inline]
    pub(crate) fn save(&self, value: &T, writer: &mut ValueWriter) -> Result<(), SaveError> {
        match (self.unit, self.encode, self.decode) {
            (Some(_), ..) => writer.write(&(), encode, decode),
            (_, Some(encode), Some(decode)) => writer.write(value, encode, decode),
            _ => return Err(SaveError::NotSerializable(type_name::<T>())),
        }
        .map_err(|cause| SaveError::Value(type_name::<T>(), cause.to_string()))
    }

    pub(crate) fn saved(&self, value: &T, writer: &mut ValueWriter) -> Result<Run, SaveError> {
        self.save(value, writer).map(|()| writer.end_run())
    }
}

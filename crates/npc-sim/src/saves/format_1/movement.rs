//! Where agents are, and how they find their way.

use serde::{Serialize, Serializer};
use throng::{Entity, Schema};

use super::intents::Gait;
use super::nav::{Cell, Direction, FlowField};
use crate::agents::Position;
use crate::movement::{self, Attempt, PathSource};

frozen! {
    struct Stride {
        progress: u32,
        length: u32,
        pace: u32,
        steps: u16,
        direction: Direction,
        #[serde(serialize_with = "flags")]
        flags: bool,
    }
    struct Path { legs: [u16; 12], end: Cell, goal: Cell }
    struct Journey {
        intent: Option<Entity>,
        goal: Option<Goal>,
        #[serde(serialize_with = "source")]
        source: Guide,
        priority: u8,
        gait: Gait,
        speeds: [u32; 2],
        waiting_since: u32,
        #[serde(serialize_with = "attempt")]
        attempt: bool,
        #[serde(skip_deserializing)]
        stopped_at: u32,
    }
    enum Goal { Cell, Nearest(u16), Moving }
    enum Guide { Stored { tries: u8 }, FieldIfAny, FieldOnly }

    struct Fields {
        cached: Vec<CachedField>,
        #[serde(skip_deserializing)]
        too_large: Vec<()>,
    }
    enum FieldKey { Cell(Cell), Nearest(u16) }
    struct CachedField {
        key: FieldKey,
        field: FlowField,
        last_used: u64,
        #[serde(skip_serializing)]
        _is_needed: bool,
        work: u64,
        ready_since: Option<u64>,
    }
}

pub(super) fn add_to_schema(schema: Schema) -> Schema {
    read!(schema:
        Cell => Position;
        Stride => movement::Stride;
        Path => movement::Path;
        Journey => movement::Journey;
        Fields => movement::FlowFields;
    )
    .rename("npc.Route", "npc.Path")
    .rename("npc.Fields", "npc.FlowFields")
    // These were read in the tick that sent them, and an agent that still waits asks again.
    .discard("npc.SearchWanted")
    .discard("npc.FieldWanted")
}

fn flags<S: Serializer>(needs_check: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u8(if *needs_check { 1 << 4 } else { 0 })
}

fn source<S: Serializer>(guide: &Guide, serializer: S) -> Result<S::Ok, S::Error> {
    match guide {
        Guide::Stored { .. } => PathSource::Stored.serialize(serializer),
        Guide::FieldIfAny | Guide::FieldOnly => PathSource::Field.serialize(serializer),
    }
}

fn attempt<S: Serializer>(is_counted: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    if *is_counted { Attempt::Direct } else { Attempt::New }.serialize(serializer)
}

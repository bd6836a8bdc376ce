//! The body of a save in format 1, whose values have no names. It never changes.
//!
//! It shares the types that format 2 has kept. Whoever changes one of those copies it here first.

use std::num::NonZeroU32;

use hashbrown::HashSet;
use serde::Deserialize;

use super::format::{self, SavedColumn, SavedIds};
use crate::Entity;
use crate::parts::all::SavedParts;
use crate::parts::events::saved::SavedQueue;
use crate::types::input::{SavedType, SavedValue};

#[derive(Deserialize)]
pub(super) struct Body {
    tick: u64,
    change_version: u64,
    generations: Vec<NonZeroU32>,
    free: Vec<u32>,
    components: Vec<SavedType>,
    _pages: Vec<Vec<u32>>,
    chunks: Vec<SavedChunk>,
    children: Vec<u32>,
    resources: Vec<SavedValue>,
    queues: Vec<SavedQueue>,
    last_runs: Vec<(String, u64)>,
    locals: Vec<(String, SavedValue)>,
}

#[derive(Deserialize)]
struct SavedChunk {
    /// Its window, by which queries ordered it.
    id: u32,
    rows_version: u64,
    entities: Vec<u32>,
    columns: Vec<SavedColumn>,
}

impl From<Body> for (format::Body, SavedParts) {
    fn from(old: Body) -> Self {
        // The loader refuses an index that is out of range, whatever its generation.
        let entity = |&index: &u32| {
            let generation = old.generations.get(index as usize).copied();
            Entity { index, generation: generation.unwrap_or(NonZeroU32::MIN) }
        };
        let used_up = (0..).zip(&old.generations).filter(|it| *it.1 == NonZeroU32::MAX);
        let mut retired: HashSet<u32> = used_up.map(|(index, _)| index).collect();
        for index in old.chunks.iter().flat_map(|chunk| &chunk.entities).chain(&old.free) {
            retired.remove(index);
        }
        let chunks = old.chunks.into_iter().map(|chunk| format::SavedChunk {
            rank: chunk.id,
            rows_version: chunk.rows_version,
            entities: chunk.entities.iter().map(entity).collect(),
            columns: chunk.columns,
        });
        let body = format::Body {
            tick: old.tick,
            change_version: old.change_version,
            ids: SavedIds {
                indices: old.generations.len() as u32,
                free: old.free.iter().map(|index| (entity(index), 0)).collect(),
                retired: retired.into_iter().collect(),
            },
            components: old.components,
            chunks: chunks.collect(),
            children: old.children,
            anchors: Vec::new(),
        };
        let mut parts = SavedParts::default();
        (parts.resources.0, parts.events) = (old.resources, old.queues);
        parts.systems = (old.last_runs, old.locals);
        (body, parts)
    }
}

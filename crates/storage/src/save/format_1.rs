//! The body of a save in format 1, whose values have no names. It never changes.
//!
//! It shares the types that format 2 has kept. Whoever changes one of those copies it here first.

use std::num::NonZeroU32;

use serde::Deserialize;

use super::format::{self, SavedChunk, SavedQueue, SavedType, SavedValue};

#[derive(Deserialize)]
pub(super) struct Body {
    tick: u64,
    change_version: u64,
    generations: Vec<NonZeroU32>,
    free: Vec<u32>,
    components: Vec<SavedType>,
    pages: Vec<Vec<u32>>,
    chunks: Vec<SavedChunk>,
    children: Vec<u32>,
    resources: Vec<SavedValue>,
    queues: Vec<SavedQueue>,
    last_runs: Vec<(String, u64)>,
    locals: Vec<(String, SavedValue)>,
}

impl From<Body> for format::Body {
    fn from(old: Body) -> Self {
        Self {
            tick: old.tick,
            change_version: old.change_version,
            generations: old.generations,
            free: old.free,
            components: old.components,
            pages: old.pages,
            chunks: old.chunks,
            children: old.children,
            resources: old.resources,
            removed_resources: Vec::new(),
            queues: old.queues,
            last_runs: old.last_runs,
            locals: old.locals,
        }
    }
}

//! What the rows of a save take in memory, worked out before any is loaded.
//!
//! A few bytes can stand for a large row, so a forged file could ask for any amount. By default
//! `load` therefore allows memory in proportion to the file's length, and `save` pads a file that
//! would be too short for its rows. Both measure with a `Footprint`, so they agree.

use hashbrown::{HashMap, HashSet};

use crate::Entity;
use crate::layout::chunk::Chunk;
use crate::layout::ids::{CHUNK_ROWS, WINDOWS};
use crate::layout::page::Column;
use crate::layout::storage::Storage;
use crate::layout::table::PageShape;
use crate::types::registry::{ComponentId, Registry};

/// What any save may take, and what each of its bytes adds.
const FREE_BYTES: u64 = 256 << 20;
const BYTES_PER_BYTE: u64 = 1024;

/// A saved world may take this many times its memory where it is loaded, as under a wider word.
const HEADROOM: u64 = 2;

/// What an index takes in the entity table and in the free list.
const BYTES_PER_INDEX: u64 = 12;

/// The most bytes that a save with a body of this length may take, unless the schema says otherwise.
pub(crate) fn default_budget(length: u64) -> u64 {
    FREE_BYTES + BYTES_PER_BYTE * length
}

/// The length that the body of this storage's save needs, for its rows to be within the budget.
pub(super) fn least_length(storage: &Storage) -> u64 {
    let mut footprint = Footprint::new(&storage.registry, storage.entities.indices());
    for (_, header) in storage.live_chunks() {
        footprint.add_chunk(&storage.archetype_of(header.group).components, header.len());
    }
    (HEADROOM * footprint.bytes()).saturating_sub(FREE_BYTES).div_ceil(BYTES_PER_BYTE)
}

/// The memory of chunks that are packed into their tables' pages, as a load packs them.
pub(super) struct Footprint<'a> {
    registry: &'a Registry,
    indices: usize,
    /// By their columns.
    tables: HashMap<Vec<ComponentId>, TableFootprint>,
}

struct TableFootprint {
    shape: PageShape,
    chunks: usize,
    /// The rows that its chunks would have room for, each in a growing page of its own.
    rows_apart: u64,
    components: HashSet<ComponentId>,
}

impl<'a> Footprint<'a> {
    pub(super) fn new(registry: &'a Registry, indices: usize) -> Self {
        Self { registry, indices, tables: HashMap::new() }
    }

    /// `components` are sorted.
    pub(super) fn add_chunk(&mut self, components: &[ComponentId], rows: usize) {
        let registry = self.registry;
        let columns = components.iter().copied().filter(|&it| registry[it].stride() > 0).collect();
        let table = self.tables.entry(columns).or_insert_with_key(|columns| TableFootprint {
            shape: PageShape::of(columns, registry),
            chunks: 0,
            rows_apart: 0,
            components: HashSet::new(),
        });
        table.chunks += 1;
        table.rows_apart += table.shape.rows_for(rows, 1) as u64;
        table.components.extend(components);
    }

    pub(super) fn pages(&self) -> usize {
        self.tables.values().map(TableFootprint::pages).sum()
    }

    pub(super) fn bytes(&self) -> u64 {
        let tables = self.tables.values().map(|table| table.bytes(self.registry));
        tables.fold(self.indices as u64 * BYTES_PER_INDEX, u64::saturating_add)
    }
}

impl TableFootprint {
    fn pages(&self) -> usize {
        self.chunks.div_ceil(self.shape.windows)
    }

    fn bytes(&self, registry: &Registry) -> u64 {
        let (shape, pages) = (self.shape, self.pages() as u64);
        let rows = if self.chunks == 1 || shape.is_oversized() {
            self.rows_apart
        } else {
            pages * shape.rows_for(self.chunks * CHUNK_ROWS, self.pages()) as u64
        };
        let columns = self.components.iter().map(|&it| Column::bytes_for(&registry[it]) as u64);
        let page_bytes = (WINDOWS * size_of::<Chunk>()) as u64 + columns.sum::<u64>();
        let row_bytes = (shape.row_bytes + size_of::<Entity>()) as u64;
        rows.saturating_mul(row_bytes).saturating_add(pages.saturating_mul(page_bytes))
    }
}

//! Forgetting the pages, tables, archetypes and groups that hold no entity.
//!
//! The rest are numbered anew. Ranks, rows and change versions stay as they are, so it changes no
//! result, and may happen at any time between batches. It runs none of the user's code.

use super::archetype::SPARE_ARCHETYPES;
use super::entities::Place;
use super::ids::{CHUNK_ROWS, PageId, WINDOWS};
use super::mask::set_bits;
use super::storage::Storage;

/// Empty pages may have room for this many times the chunks that the world has held at once, so
/// that entities which go round a few tables find their memory waiting.
const IDLE_FACTOR: usize = 8;
/// Small worlds count as having held this many chunks.
const LEAST_PEAK: usize = 64;

impl Storage {
    /// Whether enough is unused to pay for compacting the rest.
    #[inline]
    pub(super) fn is_worth_compacting(&self) -> bool {
        let usage = &self.usage;
        let kept = self.archetypes.list.len().max(self.groups.list.len());
        kept > SPARE_ARCHETYPES + 2 * usage.chunks
            || usage.idle_rows > IDLE_FACTOR * CHUNK_ROWS * usage.peak_chunks.max(LEAST_PEAK)
    }

    /// Gives back all the memory that no row needs.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.usage.peak_chunks = 0;
        self.compact();
        for id in (0..self.pages.pages.len()).map(PageId::new) {
            let rows = self.rows_in_use(id);
            if rows < self.pages.pages[id].rows() {
                self.pages.resize(id, rows);
            }
        }
        self.entities.shrink_to_fit();
        self.drops = Default::default();
    }

    #[cold]
    pub(super) fn compact(&mut self) {
        self.remove_empty_pages();
        self.remove_empty_groups();
        self.recount_pages();
        self.compactions += 1;
        self.layout_version += 1;
    }

    fn remove_empty_pages(&mut self) {
        let mut kept = 0;
        for from in (0..self.pages.pages.len()).map(PageId::new) {
            if self.pages.pages[from].occupied != 0 {
                if from.index() != kept {
                    self.renumber_page(from, PageId::new(kept));
                }
                kept += 1;
            }
        }
        self.pages.keep_first(kept);
        self.chunks.truncate(kept * WINDOWS);
        self.chunks.shrink_to_fit();
    }

    /// Trades the ids of a page and an empty one. No row moves in memory.
    fn renumber_page(&mut self, from: PageId, to: PageId) {
        self.pages.pages.swap(from.index(), to.index());
        let page = &self.pages.pages[to];
        for window in set_bits(page.occupied) {
            let (chunk, header) =
                (to.chunk(window), std::mem::take(&mut self.chunks[from.chunk(window)]));
            self.chunks[chunk] = header;
            self.groups.list[header.group].chunks[header.position as usize] = chunk;
            let entities = &page.entities[window * CHUNK_ROWS..][..header.len()];
            for (row, &entity) in entities.iter().enumerate() {
                self.entities.set_place(entity, Place::Row(chunk.location(row)));
            }
        }
    }

    /// Makes archetypes, tables and groups afresh, for the groups that have chunks.
    fn remove_empty_groups(&mut self) {
        let archetypes = std::mem::take(&mut self.archetypes);
        let mut groups = std::mem::take(&mut self.groups);
        let value_ids = self.shared.renumber();
        self.sections = Default::default();
        self.add_empty_group();
        for old in groups.list.drain(..).filter(|group| !group.chunks.is_empty()) {
            let components = &archetypes.list[old.archetype].components;
            let archetype = self.archetypes.find_or_add(components, &self.registry);
            let values: Vec<_> = old.values.iter().map(|&value| value_ids[value]).collect();
            let group = self.find_or_add_group(archetype, &values);
            let table = self.archetypes.list[archetype].table;
            for &chunk in &old.chunks {
                let open = &mut self.archetypes.tables[table].open_sections;
                self.sections.take(open, self.chunks[chunk].rank);
                self.chunks[chunk].group = group;
                self.pages.pages[chunk.page()].table = table;
            }
            self.groups.list[group].chunks = old.chunks;
        }
        self.groups.suspects = Vec::new();
    }
}

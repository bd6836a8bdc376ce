//! Chunks: windows of rows in a page, handed to groups and taken back.
//!
//! Invariant: between batches, rows `0..len` of a chunk are initialized in every column, and no
//! other row is. A new chunk takes the lowest free window of its table, so the layout follows from
//! the history of changes alone.

use crate::Entity;
use crate::layout::Storage;
use crate::layout::archetype::Table;
use crate::layout::ids::{ChunkId, GroupId, PageId, Slot, TableId, WINDOWS};

#[derive(Clone, Copy, Default)]
pub(crate) struct Chunk {
    pub(crate) group: GroupId,
    /// In the group's list of chunks.
    pub(crate) position: u32,
    /// Zero while the window is free.
    pub(crate) len: u16,
    has_chunk_values: bool,
    /// While a batch is committed: one more than the number of the chunk's entry among the holes.
    pub(crate) holes: u32,
    /// When rows last entered or left. That counts as a change of every component.
    pub(crate) rows_version: u64,
}

impl Chunk {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        usize::from(self.len)
    }
}

impl Storage {
    /// Adds a row at the end of the group. The caller has to initialize its columns.
    #[inline(always)]
    pub(crate) fn push_row(&mut self, group: GroupId, entity: Entity) -> Slot {
        let (slot, _) = self.push_rows(group, 1);
        self.pages.pages[slot.page()].entities[slot.row_in_page()] = entity;
        slot
    }

    /// Adds as many of the `wanted` rows as fit in one chunk, at least one, at the end of the group.
    /// Returns the first and their number. The caller has to fill in entities and columns.
    #[inline(always)]
    pub(crate) fn push_rows(&mut self, group: GroupId, wanted: usize) -> (Slot, usize) {
        let owner = &self.groups.list[group];
        let chunk_rows = owner.chunk_rows;
        let chunk = match owner.chunks.last() {
            Some(&last) if self.chunks[last].len() < chunk_rows => last,
            _ => self.add_chunk(group),
        };
        let header = &mut self.chunks[chunk];
        let (first, len) = (chunk.slot(header.len()), wanted.min(chunk_rows - header.len()));
        header.len += len as u16;
        if self.pages.pages[chunk.page()].rows() < first.row_in_page() + len {
            self.grow(chunk.page(), first.row_in_page() + len);
        }
        self.mark_rows_changed(chunk);
        (first, len)
    }

    /// Takes the last row off a chunk that is the last of its group.
    #[inline]
    pub(crate) fn pop_row(&mut self, chunk: ChunkId) {
        self.chunks[chunk].len -= 1;
        if self.chunks[chunk].len == 0 {
            self.release_chunk(chunk);
        } else {
            self.mark_rows_changed(chunk);
        }
    }

    /// Makes room in the page of `chunk` for as many as fit of `rows` rows after those of the chunk.
    pub(crate) fn reserve_after(&mut self, chunk: ChunkId, rows: usize) {
        self.grow(chunk.page(), chunk.slot(self.chunks[chunk].len()).row_in_page() + rows);
    }

    /// Gives the page room for at least `rows` rows, or for all that it can have.
    #[cold]
    fn grow(&mut self, id: PageId, rows: usize) {
        let page = &self.pages.pages[id];
        let rows = self.archetypes.tables[page.table].rows_for(id, rows);
        if page.rows() < rows {
            self.pages.resize(id, rows);
        }
    }

    #[inline]
    pub(crate) fn mark_rows_changed(&mut self, chunk: ChunkId) {
        let header = &mut self.chunks[chunk];
        header.rows_version = *self.version.get_mut();
        if header.has_chunk_values {
            self.clear_chunk_values(chunk, false);
        }
    }

    /// Buries the chunk's values, except, if asked, those of components that it still has.
    fn clear_chunk_values(&mut self, chunk: ChunkId, keep_present: bool) {
        for &(_, track) in &self.pages.pages[chunk.page()].tracks {
            let track = &mut self.pages.tracks[track];
            let is_kept = keep_present && track.is_in(chunk);
            if !is_kept && let Some(values) = &mut track.chunk_values {
                values.clear(chunk.window(), &mut self.graveyard);
            }
        }
    }

    fn add_chunk(&mut self, group: GroupId) -> ChunkId {
        let archetype = self.groups.list[group].archetype;
        let chunk = self.claim_window(self.archetypes.list[archetype].table);
        self.join_group(chunk, group);
        chunk
    }

    fn claim_window(&mut self, table: TableId) -> ChunkId {
        let Table { pages, windows_per_page, .. } = &self.archetypes.tables[table];
        let first_free = |page: PageId| self.pages.pages[page].occupied.trailing_ones() as usize;
        let found = pages.iter().find(|&&page| first_free(page) < *windows_per_page);
        let chunk = match found {
            Some(&page) => page.chunk(first_free(page)),
            None => self.add_page(table).chunk(0),
        };
        self.occupy(chunk);
        chunk
    }

    pub(crate) fn add_page(&mut self, id: TableId) -> PageId {
        let table = &mut self.archetypes.tables[id];
        let page = self.pages.add_page(id, &table.columns, &self.registry);
        table.pages.push(page);
        self.chunks.resize(self.pages.pages.len() * WINDOWS, Chunk::default());
        page
    }

    /// Takes a free window. It gets memory as rows are pushed.
    pub(crate) fn occupy(&mut self, chunk: ChunkId) {
        self.pages.pages[chunk.page()].occupied |= 1 << chunk.window();
    }

    /// Frees the window of a chunk whose rows have all been moved out or retired.
    pub(crate) fn release_chunk(&mut self, chunk: ChunkId) {
        self.mark_rows_changed(chunk);
        self.leave_group(chunk);
        self.chunks[chunk] = Chunk::default();
        self.pages.pages[chunk.page()].occupied &= !(1 << chunk.window());
    }

    /// Hands a full chunk to another group of the same table, without touching its rows.
    pub(crate) fn relabel_chunk(&mut self, chunk: ChunkId, group: GroupId) {
        let had_chunk_values = self.chunks[chunk].has_chunk_values;
        self.leave_group(chunk);
        self.join_group(chunk, group);
        self.chunks[chunk].rows_version = *self.version.get_mut();
        if had_chunk_values {
            self.clear_chunk_values(chunk, true);
        }
        // The chunk that was last may be partly filled, so it has to stay last.
        let chunks = &mut self.groups.list[group].chunks;
        if let [.., before, last] = &mut chunks[..] {
            self.chunks[*before].position += 1;
            self.chunks[*last].position -= 1;
            std::mem::swap(before, last);
        }
    }

    pub(crate) fn join_group(&mut self, chunk: ChunkId, group: GroupId) {
        let owner = &mut self.groups.list[group];
        let archetype = &mut self.archetypes.list[owner.archetype];
        let header = &mut self.chunks[chunk];
        header.group = group;
        header.position = owner.chunks.len() as u32;
        header.has_chunk_values = false;
        owner.chunks.push(chunk);
        for &component in &archetype.components {
            let track = self.pages.ensure_track(chunk.page(), component, &self.registry[component]);
            track.present |= 1 << chunk.window();
            header.has_chunk_values |= track.chunk_values.is_some();
        }
        self.layout_version += 1;
        archetype.layout_version = self.layout_version;
    }

    fn leave_group(&mut self, chunk: ChunkId) {
        let Chunk { group, position, .. } = self.chunks[chunk];
        let owner = &mut self.groups.list[group];
        // The last chunk may be partly filled and has to stay last, so the one before fills the gap.
        let mut gap = position as usize;
        for from in owner.chunks.len().saturating_sub(2)..owner.chunks.len() {
            if from > gap {
                owner.chunks[gap] = owner.chunks[from];
                self.chunks[owner.chunks[gap]].position = gap as u32;
                gap = from;
            }
        }
        owner.chunks.pop();
        if owner.chunks.is_empty() {
            self.groups.suspects.push(group);
        }
        for &(_, track) in &self.pages.pages[chunk.page()].tracks {
            self.pages.tracks[track].present &= !(1 << chunk.window());
        }
        self.layout_version += 1;
        self.archetypes.list[owner.archetype].layout_version = self.layout_version;
    }

    /// Cuts every page down to its last chunk.
    pub(crate) fn shrink_pages(&mut self) {
        for table in self.archetypes.tables.iter() {
            for &page in &table.pages {
                let windows = WINDOWS - self.pages.pages[page].occupied.leading_zeros() as usize;
                if windows * table.chunk_rows < self.pages.pages[page].rows() {
                    self.pages.resize(page, windows * table.chunk_rows);
                }
            }
        }
    }
}

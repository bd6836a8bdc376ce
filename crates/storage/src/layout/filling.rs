//! Adding rows and chunks to groups, and taking them back.

use super::chunk::Chunk;
use super::ids::{CHUNK_ROWS, ChunkId, GroupId, Location, Rank};
use super::storage::Storage;
use crate::Entity;

impl Storage {
    /// Adds a row at the end of the group. The caller has to initialize its columns.
    #[inline(always)]
    pub(crate) fn push_row(&mut self, group: GroupId, entity: Entity) -> Location {
        let (location, _) = self.push_rows(group, 1);
        self.pages.pages[location.page()].entities[location.row_in_page()] = entity;
        location
    }

    /// Adds as many of the `wanted` rows as fit in one chunk, at least one, at the end of the group.
    /// Returns the first and their number. The caller has to fill in entities and columns.
    #[inline(always)]
    pub(crate) fn push_rows(&mut self, group: GroupId, wanted: usize) -> (Location, usize) {
        let chunk = match self.groups.list[group].chunks.last() {
            Some(&last) if self.chunks[last].len() < CHUNK_ROWS => last,
            _ => self.add_chunk(group),
        };
        let header = &mut self.chunks[chunk];
        let (first, len) = (chunk.location(header.len()), wanted.min(CHUNK_ROWS - header.len()));
        header.len += len as u16;
        if self.pages.pages[chunk.page()].rows() < first.row_in_page() + len {
            self.grow(chunk.page(), first.row_in_page() + len);
        }
        self.note_rows(chunk, |storage| storage.mark_entered(first, len));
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

    #[inline]
    pub(crate) fn mark_rows_changed(&mut self, chunk: ChunkId) {
        self.note_rows(chunk, |_| {});
    }

    /// Notes that rows have come to the chunk or gone. `mark` is called if there are row marks.
    #[inline(always)]
    pub(crate) fn note_rows(&mut self, chunk: ChunkId, mark: impl FnOnce(&Self)) {
        self.chunks[chunk].rows_version = *self.version.get_mut();
        if *self.follows_rows.get_mut() {
            std::hint::cold_path();
            if self.chunks[chunk].has_chunk_values {
                self.clear_chunk_values(chunk, false);
            }
            if self.is_watched() {
                mark(self);
            }
        }
    }

    /// Gives up the chunk's values, except, if asked, those of components that it still has.
    fn clear_chunk_values(&mut self, chunk: ChunkId, keep_present: bool) {
        for &(_, column) in &self.pages.pages[chunk.page()].columns {
            let column = &mut self.pages.columns[column];
            let is_kept = keep_present && column.is_in(chunk);
            if !is_kept && let Some(values) = &mut column.chunk_values {
                values.set(chunk.window(), None, &mut self.drops);
            }
        }
    }

    fn add_chunk(&mut self, group: GroupId) -> ChunkId {
        let table = self.archetype_of(group).table;
        let rank = self.sections.next_rank(&self.archetypes.tables[table].open_sections);
        let chunk = self.claim_window(table);
        self.begin_chunk(chunk, group, rank);
        chunk
    }

    /// Makes a claimed window the group's last chunk, at a free rank. The caller has to add a row.
    #[inline]
    pub(crate) fn begin_chunk(&mut self, chunk: ChunkId, group: GroupId, rank: Rank) {
        let table = self.pages.pages[chunk.page()].table;
        self.sections.take(&mut self.archetypes.tables[table].open_sections, rank);
        self.chunks[chunk].rank = rank;
        self.join_group(chunk, group);
    }

    /// Frees the window and the rank of a chunk whose rows have all been moved out or retired.
    pub(crate) fn release_chunk(&mut self, chunk: ChunkId) {
        self.mark_rows_changed(chunk);
        self.leave_group(chunk);
        let rank = std::mem::take(&mut self.chunks[chunk]).rank;
        let table = self.pages.pages[chunk.page()].table;
        self.sections.release(&mut self.archetypes.tables[table].open_sections, rank);
        self.free_window(chunk);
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
        if self.is_watched() {
            self.mark_entered(chunk.location(0), CHUNK_ROWS);
        }
        // The chunk that was last may be partly filled, so it has to stay last.
        let chunks = &mut self.groups.list[group].chunks;
        if let [.., before, last] = &mut chunks[..] {
            self.chunks[*before].position += 1;
            self.chunks[*last].position -= 1;
            std::mem::swap(before, last);
        }
    }

    fn join_group(&mut self, chunk: ChunkId, group: GroupId) {
        let owner = &mut self.groups.list[group];
        let archetype = &mut self.archetypes.list[owner.archetype];
        let header = &mut self.chunks[chunk];
        header.group = group;
        header.position = owner.chunks.len() as u32;
        header.has_chunk_values = false;
        owner.chunks.push(chunk);
        for &component in &archetype.components {
            let column =
                self.pages.ensure_column(chunk.page(), component, &self.registry[component]);
            column.present |= 1 << chunk.window();
            header.has_chunk_values |= column.chunk_values.is_some();
        }
        *self.follows_rows.get_mut() |= header.has_chunk_values;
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
        for &(_, column) in &self.pages.pages[chunk.page()].columns {
            self.pages.columns[column].present &= !(1 << chunk.window());
        }
        self.layout_version += 1;
        self.archetypes.list[owner.archetype].layout_version = self.layout_version;
    }
}

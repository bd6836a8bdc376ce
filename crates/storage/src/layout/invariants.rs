//! The storage's invariants, as a check that tests run after each change.

use super::ids::{CHUNK_ROWS, ChunkId, GroupId, WINDOWS};
use super::storage::Storage;

impl Storage {
    pub(crate) fn check_invariants(&self) {
        self.entities.check_invariants();
        let mut grouped = 0;
        for (id, archetype) in self.archetypes.list.entries() {
            for &group in &archetype.groups {
                assert_eq!(self.groups.list[group].archetype, id, "a group is misfiled");
                grouped += self.check_group(group);
            }
        }
        assert_eq!(grouped, self.live_chunks().count(), "a chunk belongs to no group");

        let rows: usize = self.live_chunks().map(|(_, header)| header.len()).sum();
        assert_eq!(rows, self.entities.alive(), "rows and living entities differ in number");
        for (chunk, header) in self.chunks.entries() {
            let page = &self.pages.pages[chunk.page()];
            let is_occupied = page.occupied >> chunk.window() & 1 == 1;
            assert_eq!(is_occupied, header.len > 0, "{chunk:?} is wrongly marked free or taken");
            assert_eq!(header.holes, 0, "{chunk:?} was left with holes");
            for &(component, column) in &page.columns {
                let expected = is_occupied && self.archetype_of(header.group).contains(component);
                assert_eq!(
                    self.pages.columns[column].is_in(chunk),
                    expected,
                    "{chunk:?}'s columns"
                );
            }
        }
        assert!(self.shared.iter().all(|value| !value.groups.is_empty()), "a shared value leaked");
        self.check_pages();
        self.check_ranks();
        self.check_marks();
    }

    fn check_pages(&self) {
        let (mut in_use, mut idle_rows) = (0, 0);
        for (id, page) in self.pages.pages.entries() {
            let table = &self.archetypes.tables[page.table];
            assert!(
                page.has_columns(&table.components, &self.registry),
                "{id:?} is another table's"
            );
            let is_open = table.open_pages.binary_search(&id).is_ok();
            assert_eq!(is_open, !table.shape.is_full(page.occupied), "{id:?} is wrongly listed");
            in_use += usize::from(page.occupied != 0);
            idle_rows += if page.occupied == 0 { page.rows() } else { 0 };
        }
        let usage = &self.usage;
        assert_eq!((usage.pages, usage.idle_rows), (in_use, idle_rows), "pages are miscounted");
        assert_eq!(usage.chunks, self.live_chunks().count(), "chunks are miscounted");
    }

    fn check_ranks(&self) {
        let chunks = self.ranked_chunks();
        let table_of = |chunk: ChunkId| self.pages.pages[chunk.page()].table;
        let sections =
            chunks.chunk_by(|a, b| a.1.rank.index() / WINDOWS == b.1.rank.index() / WINDOWS);
        assert_eq!(sections.clone().count(), self.sections.count(), "sections are miscounted");
        for section in sections {
            assert!(section.is_sorted_by(|a, b| a.1.rank < b.1.rank), "a rank is taken twice");
            for &(chunk, header) in section {
                assert_eq!(table_of(chunk), table_of(section[0].0), "tables share a section");
                let open = &self.archetypes.tables[table_of(chunk)].open_sections;
                assert!(!self.sections.is_free(open, header.rank), "{chunk:?}'s rank is free");
            }
        }
    }

    /// Returns the number of chunks in the group.
    fn check_group(&self, id: GroupId) -> usize {
        let group = &self.groups.list[id];
        assert!(group.values.is_empty() || !group.chunks.is_empty(), "an empty group was kept");
        for (&value, &position) in group.values.iter().zip(&group.value_positions) {
            assert_eq!(self.shared.get(value).groups[position], id, "a value forgot its group");
        }
        for (position, &chunk) in group.chunks.iter().enumerate() {
            let header = &self.chunks[chunk];
            assert_eq!((header.group, header.position as usize), (id, position), "{chunk:?}");
            let least = if position + 1 == group.chunks.len() { 1 } else { CHUNK_ROWS };
            assert!((least..=CHUNK_ROWS).contains(&header.len()), "{chunk:?} has gaps");
            self.check_rows(chunk);
        }
        group.chunks.len()
    }

    fn check_rows(&self, chunk: ChunkId) {
        let table = self.archetype_of(self.chunks[chunk].group).table;
        assert_eq!(
            self.pages.pages[chunk.page()].table,
            table,
            "{chunk:?} is in another table's page"
        );
        for (row, &entity) in self.entities_in(chunk).iter().enumerate() {
            assert_eq!(
                self.entities.location(entity),
                Some(chunk.location(row)),
                "{entity} is misplaced"
            );
        }
    }
}

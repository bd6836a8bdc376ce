//! The storage's invariants, as a check that tests run after each change.

use crate::layout::Storage;
use crate::layout::ids::{ChunkId, GroupId};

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
            for &(component, track) in &page.tracks {
                let expected = is_occupied && self.archetype_of(header.group).contains(component);
                assert_eq!(self.pages.tracks[track].is_in(chunk), expected, "{chunk:?}'s tracks");
            }
        }
        assert!(self.shared.iter().all(|value| !value.groups.is_empty()), "a shared value leaked");
    }

    /// Returns the number of chunks in the group.
    fn check_group(&self, id: GroupId) -> usize {
        let group = &self.groups.list[id];
        assert!(group.values.is_empty() || !group.chunks.is_empty(), "an empty group was kept");
        for &value in &group.values {
            assert!(self.shared.get(value).groups.contains(&id), "a value forgot its group");
        }
        for (position, &chunk) in group.chunks.iter().enumerate() {
            let header = &self.chunks[chunk];
            assert_eq!((header.group, header.position as usize), (id, position), "{chunk:?}");
            let least = if position + 1 == group.chunks.len() { 1 } else { group.chunk_rows };
            assert!((least..=group.chunk_rows).contains(&header.len()), "{chunk:?} has gaps");
            self.check_rows(chunk);
        }
        group.chunks.len()
    }

    fn check_rows(&self, chunk: ChunkId) {
        let table = &self.archetypes.tables[self.archetype_of(self.chunks[chunk].group).table];
        assert!(table.pages.contains(&chunk.page()), "{chunk:?} is in another table's page");
        for (row, &entity) in self.entities_in(chunk).iter().enumerate() {
            assert_eq!(self.entities.slot(entity), Some(chunk.slot(row)), "{entity} is misplaced");
        }
    }
}

//! Making one storage the image of another, down to its pages and the order of its rows.
//!
//! The target is either new or of the source's lineage, so once it has learnt the source's types
//! the two agree on the ids of components, archetypes and tables.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use super::staged::Staged;
use crate::SnapshotError;
use crate::batch::commit::AbortOnUnwind;
use crate::batch::graveyard::Graveyard;
use crate::events::Events;
use crate::layout::Storage;
use crate::layout::block::copy_bytes;
use crate::layout::chunk_values::ChunkValues;
use crate::layout::ids::{ChunkId, ComponentId, IdVec, PageId};
use crate::layout::mask::{RowMask, set_bits};
use crate::layout::page::{Page, Track};

/// The source's values that cannot be copied as bytes, in the order of `Storage::all_tracks`.
pub(super) struct Copies {
    rows: IdVec<ComponentId, Option<Box<dyn Staged>>>,
    chunk_values: VecDeque<Box<dyn ChunkValues>>,
}

impl Copies {
    /// Runs the user's code, and changes nothing.
    pub(super) fn make(source: &Storage, target: &Storage) -> Result<Self, SnapshotError> {
        let mut copies = Self { rows: IdVec::default(), chunk_values: VecDeque::new() };
        copies.rows.extend(source.registry.infos().map(|info| info.staging.map(|new| new())));
        for (page, track) in source.all_tracks() {
            if let Some(values) = &track.chunk_values {
                copies.chunk_values.push_back(values.duplicate()?);
            }
            let Some(staged) = &mut copies.rows[track.component] else { continue };
            for chunk in chunks_of(page, track) {
                if !(source.registry[track.component].transient
                    && target.has_rows_of(source, chunk))
                {
                    // SAFETY: The list is of the track's type, and the chunk's rows are initialized.
                    unsafe {
                        staged.push_copies(track.address(chunk.slot(0)), source.chunks[chunk].len())
                    }?;
                }
            }
        }
        Ok(copies)
    }

    /// Trades the defaults of transient components for the values that `present` has.
    pub(super) fn keep_transient_values(
        &mut self,
        source: &Storage,
        present: &mut Storage,
        is_target: bool,
    ) {
        let mut positions = vec![0; self.rows.len()];
        for (page, track) in
            source.all_tracks().filter(|it| source.registry[it.1.component].transient)
        {
            let Some(staged) = &mut self.rows[track.component] else { continue };
            let position = &mut positions[track.component.index()];
            for chunk in chunks_of(page, track) {
                if is_target && present.has_rows_of(source, chunk) {
                    continue;
                }
                for &entity in source.entities_in(chunk) {
                    staged.trade(*position, entity, present);
                    *position += 1;
                }
            }
        }
    }
}

fn chunks_of(page: PageId, track: &Track) -> impl Iterator<Item = ChunkId> + use<> {
    set_bits(track.present).map(move |window| page.chunk(window))
}

impl Storage {
    /// Adds the types and archetypes that the source has met since. Panics over a shared name.
    pub(super) fn learn_types(&mut self, source: &Self, events: &mut Events) {
        let known = self.registry.infos().len();
        for info in source.registry.infos().skip(known) {
            self.registry.add_component(info, events);
        }
        for archetype in source.archetypes.list.iter().skip(self.archetypes.list.len()) {
            self.archetypes.find_or_add(&archetype.components, &self.registry);
        }
    }

    fn all_tracks(&self) -> impl Iterator<Item = (PageId, &Track)> {
        let pages = self.pages.pages.entries();
        pages.flat_map(move |(id, page)| {
            page.tracks.iter().map(move |it| (id, &self.pages.tracks[it.1]))
        })
    }

    /// Whether a chunk has the same entities in the same rows and group here as in `source`. No
    /// version is ever used both before and after a snapshot, so equal versions prove that.
    fn has_rows_of(&self, source: &Self, chunk: ChunkId) -> bool {
        let header = |storage: &Self| {
            storage.chunks.get(chunk.index()).map(|it| (it.len, it.rows_version, it.group))
        };
        header(self) == header(source)
            && self.pages.pages[chunk.page()].table == source.pages.pages[chunk.page()].table
    }

    /// Runs none of the user's code. `copies` were made for this source and this target.
    pub(super) fn mirror(&mut self, source: &Self, copies: &mut Copies, graveyard: &mut Graveyard) {
        let guard = AbortOnUnwind;
        self.bury_rows(source, graveyard);
        for (id, page) in source.pages.pages.entries() {
            let same_rows =
                set_bits(page.occupied).filter(|&it| self.has_rows_of(source, id.chunk(it)));
            let same_rows = same_rows.fold(0, |bits, window| bits | 1 << window);
            self.prepare_page(id, page, graveyard);
            self.mirror_page(source, id, same_rows, copies);
        }
        for surplus in source.pages.pages.len()..self.pages.pages.len() {
            self.pages.erase(PageId::new(surplus), graveyard);
        }
        self.pages.pages.truncate(source.pages.pages.len());

        self.chunks.clone_from(&source.chunks);
        self.entities.copy_from(&source.entities);
        self.groups.copy_from(&source.groups);
        self.shared.copy_from(&source.shared, graveyard);
        for (index, archetype) in self.archetypes.list.iter_mut().enumerate() {
            archetype.groups.clear();
            archetype
                .groups
                .extend(source.archetypes.list.get(index).into_iter().flat_map(|it| &it.groups));
        }
        for (index, table) in self.archetypes.tables.iter_mut().enumerate() {
            table.pages.clear();
            table
                .pages
                .extend(source.archetypes.tables.get(index).into_iter().flat_map(|it| &it.pages));
        }
        let version = self.version.get_mut();
        *version = source.version.load(Relaxed).max(*version) + 1;
        std::mem::forget(guard);
    }

    /// Gives up every row value that has a `Drop`, except transient ones that stay where they are.
    fn bury_rows(&self, source: &Self, graveyard: &mut Graveyard) {
        for (chunk, header) in self.live_chunks() {
            for &component in &self.archetype_of(header.group).retiring {
                let info = &self.registry[component];
                let is_kept = info.transient && self.has_rows_of(source, chunk);
                let Some(drop) = info.drop.filter(|_| !is_kept) else { continue };
                let track = self.pages.track(chunk.page(), component);
                for row in 0..header.len() {
                    // SAFETY: The row is initialized, and `mirror` overwrites it or leaves it unused.
                    unsafe {
                        graveyard.bury_erased(track.address(chunk.slot(row)), info.layout, drop)
                    };
                }
            }
        }
    }

    /// Makes the page one of the original's table, with room for its chunks and no component present.
    fn prepare_page(&mut self, id: PageId, original: &Page, graveyard: &mut Graveyard) {
        let table = &self.archetypes.tables[original.table];
        if id == self.pages.pages.next_id() {
            self.pages.add_page(original.table, &table.columns, &self.registry);
        } else if self.pages.pages[id].table != original.table {
            self.pages.erase(id, graveyard);
            self.pages.assign(id, original.table, &table.columns, &self.registry);
        }
        if self.pages.pages[id].rows() < original.rows() {
            self.pages.resize(id, original.rows());
        }
        self.pages.pages[id].occupied = original.occupied;
        for &(_, track) in &self.pages.pages[id].tracks {
            let track = &mut self.pages.tracks[track];
            if let Some(values) = &mut track.chunk_values {
                set_bits(track.present).for_each(|window| values.clear(window, graveyard));
            }
            track.present = 0;
        }
    }

    /// `same_rows` has a bit for each window for which `has_rows_of` held.
    fn mirror_page(&mut self, source: &Self, page: PageId, same_rows: u64, copies: &mut Copies) {
        let original = &source.pages.pages[page];
        for chunk in set_bits(original.occupied & !same_rows).map(|window| page.chunk(window)) {
            let entities = source.entities_in(chunk);
            self.pages.pages[page].entities[chunk.slot(0).row_in_page()..][..entities.len()]
                .copy_from_slice(entities);
        }
        for &(component, from) in &original.tracks {
            let (from, info) = (&source.pages.tracks[from], &source.registry[component]);
            let to = self.pages.ensure_track(page, component, info);
            to.present = from.present;
            if from.chunk_values.is_some() {
                // What this replaces holds no value any more, so no `Drop` runs.
                to.chunk_values = copies.chunk_values.pop_front();
            }
            for chunk in chunks_of(page, from) {
                let has_same_rows = same_rows >> chunk.window() & 1 == 1;
                let version = from.version(chunk).load(Relaxed);
                let is_unchanged = has_same_rows && to.version(chunk).load(Relaxed) == version;
                to.mark_changed(chunk, version);
                if let Some(bits) = to.enable_bits.get(chunk.window()) {
                    bits.set_rows(RowMask::ALL, false);
                    bits.set_rows(from.enabled_rows(chunk), true);
                }
                let len = source.chunks[chunk].len();
                // SAFETY: Both pages have room for the chunk, in columns of one type. Ours holds no
                // value that needs a drop, unless it is transient and kept. Without a staged list
                // the type is plain or has no column, and an unchanged chunk has these bytes already.
                unsafe {
                    let (from, rows) = (from.address(chunk.slot(0)), to.address(chunk.slot(0)));
                    match &mut copies.rows[component] {
                        Some(_) if info.transient && has_same_rows => {}
                        Some(staged) => staged.move_to(rows, len),
                        None if is_unchanged => {}
                        None => copy_bytes(from, rows, len * to.stride),
                    }
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::any::TypeId;
    use std::sync::atomic::Ordering::Relaxed;

    use crate::{Component, Description, World};

    #[derive(Clone, Copy)]
    struct Gold(u32);

    impl Component for Gold {
        const DESCRIPTION: Description<Self> =
            crate::describe!(Self, || "Gold".to_owned(), false, 1, None);
    }

    #[test]
    fn a_refill_reuses_the_pages_and_copies_only_changed_chunks() {
        let mut world = World::new();
        let entities = world.spawn_batch([Gold(1); 512]);
        let (unchanged, changed) = (entities[0], entities[256]);
        let mut snapshot = world.snapshot().unwrap();

        // A value that is written without leaving a version behind shows whether a chunk is copied.
        let copy = &mut snapshot.0.storage;
        let (track, slot) = copy.find(unchanged, TypeId::of::<Gold>()).unwrap();
        let (version, column) = (track.version(slot.chunk()).load(Relaxed), track.data.0);
        *copy.get_mut(unchanged).unwrap() = Gold(99);
        copy.find(unchanged, TypeId::of::<Gold>()).unwrap().0.mark_changed(slot.chunk(), version);

        *world.get_mut(changed).unwrap() = Gold(2);
        world.snapshot_into(&mut snapshot).unwrap();
        let copy = &snapshot.0.storage;
        assert_eq!([unchanged, changed].map(|it| copy.get::<Gold>(it).unwrap().0), [99, 2]);
        assert_eq!(copy.find(unchanged, TypeId::of::<Gold>()).unwrap().0.data.0, column);
    }
}

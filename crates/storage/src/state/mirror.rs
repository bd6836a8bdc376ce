//! Making one storage the image of another, down to its pages and the order of its rows.
//!
//! The target is either new or of the source's lineage, so once it has learnt the source's types
//! the two agree on the ids of components. All other ids are the source's afterwards.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use super::staged::Staged;
use crate::batch::commit::AbortOnUnwind;
use crate::batch::graveyard::Graveyard;
use crate::events::Events;
use crate::layout::Storage;
use crate::layout::block::copy_bytes;
use crate::layout::chunk_values::ChunkValues;
use crate::layout::ids::{ChunkId, ComponentId, IdVec, PageId, WINDOWS};
use crate::layout::mask::{RowMask, set_bits};
use crate::layout::page::{Page, Track};
use crate::{Entity, SnapshotError};

/// Entities are compared this many at a time, which takes a few vector instructions.
const ROWS_COMPARED: usize = 16;

/// What a copy of a world is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It is only ever copied back, so it needs no table in which to look entities up.
    Snapshot,
    World,
}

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
    /// Adds the types that the source has met since. Panics over a shared name.
    pub(super) fn learn_types(&mut self, source: &Self, events: &mut Events) {
        let known = self.registry.infos().len();
        for info in source.registry.infos().skip(known) {
            self.registry.add_component(info, events);
        }
    }

    /// Of the pages that are in use.
    fn all_tracks(&self) -> impl Iterator<Item = (PageId, &Track)> {
        let pages = self.pages.pages.entries().filter(|(_, page)| page.occupied != 0);
        pages.flat_map(move |(id, page)| {
            page.tracks.iter().map(move |it| (id, &self.pages.tracks[it.1]))
        })
    }

    /// Whether a chunk has the same entities in the same rows and group here as in `source`. No
    /// version is ever used both before and after a snapshot, so an equal rank and version prove that.
    fn has_rows_of(&self, source: &Self, chunk: ChunkId) -> bool {
        let header = |storage: &Self| {
            storage.chunks.get(chunk.index()).map(|it| (it.len, it.rows_version, it.rank))
        };
        header(self) == header(source)
    }

    /// The entities that may not be alive in `source`, by ascending index.
    pub(super) fn entities_at_risk(&self, source: &Self) -> Vec<Entity> {
        let is_related = self.lineage == source.lineage;
        let chunks = self.live_chunks().filter(|it| !is_related || !self.has_rows_of(source, it.0));
        let mut entities: Vec<_> = chunks.flat_map(|it| self.entities_in(it.0)).copied().collect();
        entities.sort_unstable();
        entities
    }

    /// Runs none of the user's code. `copies` were made for this source and this target.
    pub(super) fn mirror(
        &mut self,
        source: &Self,
        purpose: Purpose,
        copies: &mut Copies,
        graveyard: &mut Graveyard,
    ) {
        let guard = AbortOnUnwind;
        self.bury_rows(source, graveyard);
        self.archetypes.copy_from(&source.archetypes, &self.registry);
        match purpose {
            Purpose::Snapshot => self.entities.outline_from(&source.entities),
            Purpose::World => self.entities.copy_from(&source.entities),
        }
        for surplus in source.pages.pages.len()..self.pages.pages.len() {
            self.pages.erase(PageId::new(surplus), graveyard);
        }
        self.pages.pages.resize_with(source.pages.pages.len(), Page::default);
        self.chunks.resize(source.chunks.len(), Default::default());

        for (id, page) in source.pages.pages.entries() {
            let is_empty = page.occupied | self.pages.pages[id].occupied == 0;
            if is_empty && purpose == Purpose::Snapshot {
                // Nothing reads the tracks of a snapshot's empty page, so it need not have any.
                self.pages.pages[id].table = page.table;
                continue;
            }
            let same_rows =
                set_bits(page.occupied).filter(|&it| self.has_rows_of(source, id.chunk(it)));
            let same_rows = same_rows.fold(0, |bits, window| bits | 1 << window);
            self.prepare_page(source, id, graveyard);
            for window in set_bits(page.occupied & !same_rows) {
                self.mirror_entities(source, id.chunk(window), purpose);
            }
            let headers = id.index() * WINDOWS..(id.index() + 1) * WINDOWS;
            self.chunks.as_mut_slice()[headers.clone()]
                .copy_from_slice(&source.chunks.as_slice()[headers]);
            if page.occupied != 0 {
                self.mirror_page(source, id, same_rows, copies);
            }
        }

        self.groups.copy_from(&source.groups);
        self.shared.copy_from(&source.shared, graveyard);
        self.sections.copy_from(&source.sections);
        self.recount_pages();
        self.copy_anchors(source);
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
    fn prepare_page(&mut self, source: &Self, id: PageId, graveyard: &mut Graveyard) {
        let original = &source.pages.pages[id];
        let columns = &source.archetypes.tables[original.table].columns;
        if !self.pages.pages[id].has_columns(columns, &self.registry) {
            self.pages.erase(id, graveyard);
            self.pages.assign(id, original.table, columns, &self.registry);
        }
        let needed = source.rows_in_use(id);
        if self.pages.pages[id].rows() < needed {
            self.pages.resize(id, needed.next_power_of_two().min(original.rows()));
        }
        let page = &mut self.pages.pages[id];
        (page.table, page.occupied) = (original.table, original.occupied);
        for &(_, track) in &self.pages.pages[id].tracks {
            let track = &mut self.pages.tracks[track];
            if let Some(values) = &mut track.chunk_values {
                set_bits(track.present).for_each(|window| values.clear(window, graveyard));
            }
            track.present = 0;
        }
    }

    /// Copies who is in the chunk's rows. Its header is still the old one.
    fn mirror_entities(&mut self, source: &Self, chunk: ChunkId, purpose: Purpose) {
        let (first, entities) = (chunk.slot(0), source.entities_in(chunk));
        let rows =
            &mut self.pages.pages[chunk.page()].entities[first.row_in_page()..][..entities.len()];
        if purpose == Purpose::World {
            // Whoever stays in a row has the right record, and writing it could miss the cache.
            let old_rows = &rows[..self.chunks[chunk].len().min(entities.len())];
            let old_blocks = old_rows.as_chunks::<ROWS_COMPARED>().0;
            for (nth, block) in entities.chunks(ROWS_COMPARED).enumerate() {
                let is_same = |(old, new): (&[Entity; ROWS_COMPARED], &[Entity; ROWS_COMPARED])| {
                    old.iter().zip(new).fold(true, |is_same, (old, new)| {
                        is_same & (old.to_bits() == new.to_bits())
                    })
                };
                if !old_blocks.get(nth).zip(block.as_array()).is_some_and(is_same) {
                    self.entities.put(first.offset(nth * ROWS_COMPARED), block);
                }
            }
        }
        rows.copy_from_slice(entities);
    }

    /// `same_rows` has a bit for each window for which `has_rows_of` held.
    fn mirror_page(&mut self, source: &Self, page: PageId, same_rows: u64, copies: &mut Copies) {
        for &(component, from) in &source.pages.pages[page].tracks {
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
        let (track, slot) = world.storage.find(unchanged, TypeId::of::<Gold>()).unwrap();
        let (component, version) = (track.component, track.version(slot.chunk()).load(Relaxed));
        let column = |copy: &World| copy.storage.pages.track(slot.page(), component).data.0;
        let before = column(&snapshot.copy);
        *world.get_mut(unchanged).unwrap() = Gold(99);
        world.storage.pages.track(slot.page(), component).mark_changed(slot.chunk(), version);

        *world.get_mut(changed).unwrap() = Gold(2);
        world.snapshot_into(&mut snapshot).unwrap();
        assert_eq!(column(&snapshot.copy), before);
        let mut copy = World::new();
        copy.restore(&snapshot).unwrap();
        assert_eq!([unchanged, changed].map(|it| copy.get::<Gold>(it).unwrap().0), [1, 2]);
    }
}

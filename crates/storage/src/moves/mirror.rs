//! Making one storage the image of another, down to its pages and the order of its rows.
//!
//! The target is either new or of the source's lineage, so once it has learnt the source's types
//! the two agree on the ids of components. All other ids are the source's afterwards.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::ptr::swap_nonoverlapping;
use std::sync::atomic::Ordering::Relaxed;

use crate::base::erased::{AnyBox, PendingDrops};
use crate::base::memory::copy_bytes;
use crate::base::panics::{AbortOnUnwind, DelayedPanic};
use crate::layout::ids::{ChunkId, PageId, WINDOWS};
use crate::layout::marks::RowMarks;
use crate::layout::mask::{RowMask, set_bits};
use crate::layout::page::{Column, Page};
use crate::layout::storage::Storage;
use crate::layout::watches::{Watched, Watcher};
use crate::types::chunk_values::ChunkValues;
use crate::types::info::{ComponentInfo, Kind};
use crate::types::reactions::Logs;
use crate::types::registry::ComponentId;
use crate::{Entity, SnapshotError};

/// Entities are compared this many at a time, which takes a few vector instructions.
const ROWS_COMPARED: usize = 16;

/// What a copy of a world is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// It is only ever copied back, so it needs no table in which to look entities up.
    Snapshot,
    World,
}

/// The source's values that cannot be copied as bytes, in the order of `Storage::all_columns`.
#[derive(Default)]
pub(crate) struct Copies {
    rows: VecDeque<(ComponentId, ChunkId, AnyBox)>,
    chunk_values: VecDeque<Box<ChunkValues>>,
}

/// Whether the component's rows get clones or defaults, and not just their bytes.
fn is_cloned(info: &ComponentInfo) -> bool {
    info.is_row() && (!info.descriptor.is_copy || info.transient)
}

impl Copies {
    /// Runs the user's code, and changes nothing.
    pub(crate) fn make(source: &Storage, target: &Storage) -> Result<Self, SnapshotError> {
        let mut copies = Self::default();
        for (page, &Column { component, present, .. }) in source.all_columns() {
            let info = &source.registry[component];
            let chunks = set_bits(present).map(|window| page.chunk(window));
            let clones = |chunk| {
                let values = source.values(chunk, 0..source.chunks[chunk].len(), component);
                values.map(|it| info.descriptor.duplicate(it)).transpose()
            };
            if let Kind::Chunk(new, _) = info.kind {
                let values = copies.chunk_values.push_back_mut(new(WINDOWS).into());
                for chunk in chunks.filter(|_| !info.transient) {
                    values.set(chunk.window(), clones(chunk)?, &mut PendingDrops::default());
                }
            } else if info.transient {
                for chunk in chunks.filter(|&it| !target.has_rows_of(source, it)) {
                    let defaults = info.descriptor.defaults(source.chunks[chunk].len())?;
                    copies.rows.push_back((component, chunk, defaults));
                }
            } else if is_cloned(info) {
                for chunk in chunks {
                    copies.rows.extend(clones(chunk)?.map(|it| (component, chunk, it)));
                }
            }
        }
        Ok(copies)
    }

    /// Trades the defaults of transient components for the values that `present` has.
    pub(crate) fn keep_transient_values(&mut self, source: &Storage, present: &mut Storage) {
        let version = *present.version.get_mut();
        for (component, chunk, defaults) in &mut self.rows {
            let info = &source.registry[*component];
            let entities = if info.transient { source.entities_in(*chunk) } else { &[] };
            for (row, &entity) in entities.iter().enumerate() {
                let Some((old, location)) = present.find(entity, info.type_id) else { continue };
                old.mark_changed(location.chunk(), version);
                let default = defaults.address_of(row).cast::<u8>();
                // SAFETY: A living entity's row and the box each own a value of `info`'s type, and
                // both are borrowed mutably.
                unsafe { swap_nonoverlapping(old.address(location).cast(), default, old.stride) };
            }
        }
    }
}

impl Storage {
    /// Adds the types that the source has met since. Panics over a shared name.
    pub(crate) fn learn_types(&mut self, source: &Self, logs: &mut dyn Logs) {
        let known = self.registry.infos().len();
        for info in source.registry.infos().skip(known) {
            self.registry.add_component(info, logs);
        }
    }

    /// Of the pages that are in use.
    fn all_columns(&self) -> impl Iterator<Item = (PageId, &Column)> {
        let pages = self.pages.pages.entries().filter(|(_, page)| page.occupied != 0);
        pages.flat_map(move |(id, page)| {
            page.columns.iter().map(move |it| (id, &self.pages.columns[it.1]))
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
    pub(crate) fn entities_at_risk(&self, source: &Self) -> Vec<Entity> {
        let is_related = self.lineage == source.lineage;
        let chunks = self.live_chunks().filter(|it| !is_related || !self.has_rows_of(source, it.0));
        let mut entities: Vec<_> = chunks.flat_map(|it| self.entities_in(it.0)).copied().collect();
        entities.sort_unstable();
        entities
    }

    /// Runs none of the user's code but the drops of the old rows. `copies` were made for this source
    /// and this target.
    pub(crate) fn mirror(
        &mut self,
        source: &Self,
        purpose: Purpose,
        copies: &mut Copies,
        drops: &mut PendingDrops,
        panic: &mut DelayedPanic,
    ) {
        let guard = AbortOnUnwind;
        self.drop_rows(source, panic);
        if source.follows_rows.load(Relaxed) || self.is_watched() {
            self.mirror_watches(source, purpose);
        }
        let is_renumbered = self.archetypes.copy_from(&source.archetypes, &self.registry);
        self.compactions += u64::from(is_renumbered);
        match purpose {
            Purpose::Snapshot => self.entities.outline_from(&source.entities),
            Purpose::World => self.entities.copy_from(&source.entities),
        }
        for surplus in source.pages.pages.len()..self.pages.pages.len() {
            self.pages.erase(PageId::new(surplus), drops);
        }
        self.pages.pages.resize_with(source.pages.pages.len(), Page::default);
        self.chunks.resize(source.chunks.len(), Default::default());

        for (id, page) in source.pages.pages.entries() {
            let occupied = page.occupied | self.pages.pages[id].occupied;
            if occupied == 0 && purpose == Purpose::Snapshot {
                // Nothing reads the columns of a snapshot's empty page, so it need not have any.
                self.pages.pages[id].table = page.table;
                continue;
            }
            let same_rows =
                set_bits(page.occupied).filter(|&it| self.has_rows_of(source, id.chunk(it)));
            let same_rows = same_rows.fold(0, |bits, window| bits | 1 << window);
            self.prepare_page(source, id, drops);
            for window in set_bits(page.occupied & !same_rows) {
                self.mirror_entities(source, id.chunk(window), purpose);
            }
            // The headers of windows that are free on both sides are blank.
            let windows = (u64::BITS - occupied.leading_zeros()) as usize;
            let headers = id.chunk(0).index()..id.chunk(windows).index();
            self.chunks.as_mut_slice()[headers.clone()]
                .copy_from_slice(&source.chunks.as_slice()[headers]);
            if page.occupied != 0 {
                self.mirror_page(source, id, same_rows, copies);
            }
        }

        self.groups.copy_from(&source.groups);
        self.shared.copy_from(&source.shared, drops);
        self.sections.copy_from(&source.sections);
        self.recount_pages();
        self.copy_anchors(source);
        let version = self.version.get_mut();
        *version = source.version.load(Relaxed).max(*version) + 1;
        std::mem::forget(guard);
    }

    /// A snapshot keeps all row marks, so that a tracker can tell what a restore changes. A world
    /// takes on the simulation's watches, and keeps its own readers.
    fn mirror_watches(&mut self, source: &Self, purpose: Purpose) {
        *self.follows_rows.get_mut() = true;
        let (theirs, ours) = (source.pages.watches.lock(), self.pages.watches.get_mut());
        if *theirs != *ours {
            let kept = ours.keys().filter(|_| purpose == Purpose::World);
            let taken = theirs.iter();
            let taken =
                taken.filter(|it| purpose == Purpose::Snapshot || *it.1 == Watcher::Simulation);
            let all = kept.map(|name| (name, &Watcher::Outside)).chain(taken);
            let mut watched = Watched::new();
            watched.extend(all.map(|(name, &watcher)| (name.clone(), watcher)));
            if watched != *ours {
                self.set_watched(watched);
            }
        }
    }

    /// Drops every row value, except transient ones that stay where they are. Setting them aside
    /// first would copy them all, and a `Drop` cannot see a storage that is borrowed mutably.
    fn drop_rows(&mut self, source: &Self, panic: &mut DelayedPanic) {
        for (chunk, header) in self.live_chunks() {
            for &component in &self.archetype_of(header.group).retiring {
                let info = &self.registry[component];
                let is_kept = info.transient && self.has_rows_of(source, chunk);
                let Some(drop) = info.reactions.drop.filter(|_| !is_kept) else { continue };
                let column = self.pages.column(chunk.page(), component);
                for row in 0..header.len() {
                    // SAFETY: The row is initialized, and `mirror` overwrites it or leaves it unused.
                    panic.catch(|| unsafe { drop(column.address(chunk.location(row))) });
                }
            }
        }
    }

    /// Makes the page one of the original's table, with room for its chunks and no component present.
    fn prepare_page(&mut self, source: &Self, id: PageId, drops: &mut PendingDrops) {
        let original = &source.pages.pages[id];
        let components = &source.archetypes.tables[original.table].components;
        if !self.pages.pages[id].has_columns(components, &self.registry) {
            self.pages.erase(id, drops);
            self.pages.assign(id, original.table, components, &self.registry);
        }
        let needed = source.rows_in_use(id);
        if self.pages.pages[id].rows() < needed {
            self.pages.resize(id, needed.next_power_of_two().min(original.rows()));
        }
        let page = &mut self.pages.pages[id];
        (page.table, page.occupied) = (original.table, original.occupied);
        for &(_, column) in &self.pages.pages[id].columns {
            let column = &mut self.pages.columns[column];
            if let Some(values) = &mut column.chunk_values {
                set_bits(column.present).for_each(|window| values.set(window, None, drops));
            }
            column.present = 0;
        }
    }

    /// Copies who is in the chunk's rows. Its header is still the old one.
    fn mirror_entities(&mut self, source: &Self, chunk: ChunkId, purpose: Purpose) {
        let (first, entities) = (chunk.location(0), source.entities_in(chunk));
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
        for &(component, from) in &source.pages.pages[page].columns {
            let (from, info) = (&source.pages.columns[from], &source.registry[component]);
            let to = self.pages.ensure_column(page, component, info);
            let is_cloned = is_cloned(info);
            to.present = from.present;
            if from.chunk_values.is_some() {
                // What this replaces holds no value any more, so no `Drop` runs.
                to.chunk_values = copies.chunk_values.pop_front();
            }
            if to.marks.get_mut().is_some() {
                mirror_marks(source, page, same_rows, from, to);
            }
            for chunk in set_bits(from.present).map(|window| page.chunk(window)) {
                let has_same_rows = same_rows >> chunk.window() & 1 == 1;
                let version = from.version(chunk).load(Relaxed);
                let is_unchanged = has_same_rows && to.version(chunk).load(Relaxed) == version;
                to.mark_changed(chunk, version);
                if let Some(bits) = to.enable_bits.get(chunk.window()) {
                    bits.set_rows(RowMask::ALL, false);
                    bits.set_rows(from.enabled_rows(chunk), true);
                }
                let len = source.chunks[chunk].len();
                let mut clones = None;
                let source_rows = match is_cloned {
                    true if info.transient && has_same_rows => continue,
                    true => clones
                        .insert(copies.rows.pop_front().expect("they were made").2)
                        .give_up(len),
                    false if is_unchanged => continue,
                    // SAFETY: The source's page has room for its chunk.
                    false => unsafe { from.address(chunk.location(0)) },
                };
                // SAFETY: So has ours, in a column of the same type, which holds no value that needs
                // a drop. The values are clones that we own, or their bytes are copies.
                unsafe { copy_bytes(source_rows, to.address(chunk.location(0)), len * to.stride) };
            }
        }
    }
}

/// Copies a column's row marks. `to` still has its old versions.
#[cold]
fn mirror_marks(source: &Storage, page: PageId, same_rows: u64, from: &Column, to: &mut Column) {
    for chunk in set_bits(from.present).map(|window| page.chunk(window)) {
        let is_unchanged =
            same_rows >> chunk.window() & 1 == 1 && to.written(chunk) == from.written(chunk);
        let Some(marks) = to.marks.get_mut().map(|it| &mut it[chunk.window()]) else { return };
        match from.row_marks(chunk) {
            Some(original) => marks.copy_from(original, source.chunks[chunk].len(), is_unchanged),
            None => *marks = RowMarks::all_at(source.chunk_version(from, chunk)),
        }
    }
}

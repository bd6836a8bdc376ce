//! Keeping the row marks of a storage: starting them, moving them with rows, and reading them.
//!
//! Invariant: a column has row marks if and only if its component is watched and is not a chunk
//! component. No row is newer than [`Storage::chunk_version`].

use std::array;
use std::collections::btree_map::Entry;
use std::sync::atomic::Ordering::Relaxed;

use super::ids::{ChunkId, Location, PageId};
use super::marks::RowMarks;
use super::mask::RowMask;
use super::page::Column;
use super::storage::Storage;
use super::watches::{Watched, Watcher};

impl Storage {
    /// When the component was last written in the chunk, or a row came or went. It is the same
    /// whether or not anyone watches.
    #[inline(always)]
    pub(crate) fn chunk_version(&self, column: &Column, chunk: ChunkId) -> u64 {
        column.written(chunk).max(self.chunks[chunk].rows_version)
    }

    /// When the row's value last changed or, if nobody watched then, a later version.
    #[inline]
    pub(crate) fn row_version(&self, column: &Column, location: Location) -> u64 {
        let chunk = location.chunk();
        match column.row_marks(chunk) {
            Some(marks) => marks.version_of(column.version(chunk), location.row()),
            None => self.chunk_version(column, chunk),
        }
    }

    /// The rows that have the component and are newer than `seen`, and any bits past the last row.
    #[inline]
    pub(crate) fn changed_rows(&self, column: &Column, chunk: ChunkId, seen: u64) -> RowMask {
        if !column.is_in(chunk) || self.chunk_version(column, chunk) <= seen {
            return RowMask::NONE;
        }
        let marks = column.row_marks(chunk);
        marks.map_or(RowMask::ALL, |marks| marks.newer_than(column.version(chunk), seen))
    }

    #[inline(always)]
    pub(crate) fn is_watched(&mut self) -> bool {
        *self.follows_rows.get_mut() && !self.pages.watches.get_mut().is_empty()
    }

    /// Starts the row marks of a component, for a reader outside the simulation.
    pub(crate) fn watch(&self, name: String) {
        let watched = &mut *self.pages.watches.lock();
        if let Entry::Vacant(entry) = watched.entry(name) {
            entry.insert(Watcher::Outside);
            self.add_row_marks(watched);
        }
    }

    /// Makes the row marks of a component state. If a system `may_look_back` before this moment,
    /// they start afresh: what was marked for readers outside must not reach it.
    pub(crate) fn watch_for_simulation(&mut self, name: String, may_look_back: bool) {
        if self.pages.watches.get_mut().get(&name) != Some(&Watcher::Simulation) {
            let mut watched = self.pages.watches.get_mut().clone();
            if may_look_back && watched.remove(&name).is_some() {
                self.set_watched(watched.clone());
            }
            watched.insert(name, Watcher::Simulation);
            self.set_watched(watched);
        }
    }

    pub(crate) fn set_watched(&mut self, watched: Watched) {
        for &(component, column) in self.pages.pages.iter().flat_map(|page| &page.columns) {
            if !watched.contains_key(self.registry.name(component)) {
                self.pages.columns[column].marks.take();
            }
        }
        self.add_row_marks(&watched);
        *self.pages.watches.get_mut() = watched;
    }

    fn add_row_marks(&self, watched: &Watched) {
        self.follows_rows.fetch_or(!watched.is_empty(), Relaxed);
        for page in (0..self.pages.pages.len()).map(PageId::new) {
            for column in self.columns_of(page).filter(|it| it.chunk_values.is_none()) {
                if watched.contains_key(self.registry.name(column.component)) {
                    let start = |it| RowMarks::all_at(self.chunk_version(column, page.chunk(it)));
                    column.marks.get_or_init(|| Box::new(array::from_fn(start)));
                }
            }
        }
    }

    /// Marks every component of the `len` rows from `first` on, which are the last of their chunk.
    #[inline(never)]
    pub(super) fn mark_entered(&self, first: Location, len: usize) {
        let (chunk, now) = (first.chunk(), self.version.load(Relaxed));
        for column in self.columns_of(chunk.page()) {
            if let Some(marks) = column.row_marks(chunk).filter(|_| column.is_in(chunk)) {
                marks.enter(column.version(chunk), first.row()..first.row() + len, now);
            }
        }
    }

    /// Moves the marks of rows that go to holes in their own group. The chunk that they come from
    /// may have just been released.
    #[inline(never)]
    pub(crate) fn carry_marks(&self, from: Location, to: Location, len: usize) {
        for column in self.columns_of(to.page()) {
            if column.marks.get().is_some() && column.is_in(to.chunk()) {
                let source = self.pages.column(from.page(), column.component);
                for nth in 0..len {
                    let version = self.row_version(source, from.offset(nth));
                    column.set_row_version(to.offset(nth), version);
                }
            }
        }
    }

    fn columns_of(&self, page: PageId) -> impl Iterator<Item = &Column> {
        self.pages.pages[page].columns.iter().map(|it| &self.pages.columns[it.1])
    }

    pub(super) fn check_marks(&self) {
        let watched = self.pages.watches.lock();
        for (chunk, header) in self.live_chunks() {
            for column in self.columns_of(chunk.page()) {
                let name = self.registry.name(column.component);
                let is_marked = watched.contains_key(name) && column.chunk_values.is_none();
                assert_eq!(column.marks.get().is_some(), is_marked, "the row marks of `{name}`");
                let rows = if is_marked && column.is_in(chunk) { header.len() } else { 0 };
                let versions = (0..rows).map(|row| self.row_version(column, chunk.location(row)));
                let possible = 1..=self.chunk_version(column, chunk);
                assert!({ versions }.all(|it| possible.contains(&it)), "`{name}` in {chunk:?}");
            }
        }
    }
}

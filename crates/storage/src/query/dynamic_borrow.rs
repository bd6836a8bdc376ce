//! A query that is built at run time, and how it lends its borrow of rows on.
//!
//! Invariant: a `DynamicQuery` holds the borrows that its terms declare on its chunks. Its chunks and
//! their columns lend them on under Rust's usual rules. Their fields are private to this file.
#![allow(unsafe_code)]

use std::ops::Range;

use super::dynamic::{DynamicTerm, Selector};
use super::term::Versions;
use crate::base::erased::{AnySlice, AnySliceMut};
use crate::base::kernel::{Loop, spread1};
use crate::layout::ids::{ChunkId, Location};
use crate::layout::page::Column;
use crate::layout::storage::Storage;
use crate::parallel::pace::{lane_count, lane_range};
use crate::parallel::sink::Lanes;
use crate::types::registry::ComponentId;
use crate::{ComponentType, DynamicQueryState, Entity, EntityError, Lane, Sink};

/// The entities that a [`DynamicQueryState`] selects, in chunks. See
/// [`QueryBuilder`](crate::QueryBuilder) for an example.
#[must_use = "a query does nothing until it is visited"]
pub struct DynamicQuery<'w> {
    storage: &'w Storage,
    state: &'w mut DynamicQueryState,
    versions: Versions,
}

/// Neighbouring entities of a [`DynamicQuery`], with a column for each `read` or `write` term.
pub struct DynamicChunk<'a> {
    storage: &'a Storage,
    terms: &'a [DynamicTerm],
    chunk: ChunkId,
    rows: Range<usize>,
    now: u64,
    /// The runs of a chunk share their marks, which are written without a lock.
    not_send: std::marker::PhantomData<*const ()>,
}

/// The values that the entities of a [`DynamicChunk`] have for one component.
///
/// A Rust component comes as a slice, and a run-time one field by field. Each method that can
/// write marks the values that it reaches as changed.
pub struct DynamicColumn<'a> {
    chunk: &'a DynamicChunk<'a>,
    term: &'a DynamicTerm,
    /// `None` if these entities lack it.
    column: Option<&'a Column>,
}

impl<'w> DynamicQuery<'w> {
    /// Panics if the query writes.
    #[track_caller]
    pub(crate) fn new(
        storage: &'w Storage,
        state: &'w mut DynamicQueryState,
        versions: Versions,
    ) -> Self {
        if let Some(component) = state.selector.written() {
            panic!(
                "the query writes `{component:?}`; use `query_mut`, which borrows the world mutably"
            );
        }
        // SAFETY: It only reads, and whoever writes through a shared storage rules out readers.
        unsafe { Self::new_unchecked(storage, state, versions) }
    }

    #[track_caller]
    pub(crate) fn new_mut(
        storage: &'w mut Storage,
        state: &'w mut DynamicQueryState,
        versions: Versions,
    ) -> Self {
        // SAFETY: The storage is borrowed mutably for `'w`.
        unsafe { Self::new_unchecked(storage, state, versions) }
    }

    /// # Safety
    /// For `'w`, nobody uses the components in a way that conflicts with the state's access.
    #[track_caller]
    pub(crate) unsafe fn new_unchecked(
        storage: &'w Storage,
        state: &'w mut DynamicQueryState,
        versions: Versions,
    ) -> Self {
        state.selector.update(storage);
        Self { storage, state, versions }
    }

    /// The number of matching entities.
    pub fn count(&self) -> usize {
        let selector = &self.state.selector;
        let rows = |&chunk| selector.rows(self.storage, chunk, self.versions.last_run)[0].count();
        selector.matches.chunks.iter().map(rows).sum()
    }

    /// The matching entities, in query order. Where a filter leaves gaps in a chunk, each run of
    /// neighbouring rows comes by itself.
    #[inline]
    pub fn chunks(&mut self) -> impl Iterator<Item = DynamicChunk<'_>> {
        let selector = &self.state.selector;
        runs(self.storage, selector, self.versions, &selector.matches.chunks)
    }

    /// Calls `visit` with each of the [`chunks`](Self::chunks). Its loops are also compiled for AVX2,
    /// as those of [`Query::for_each_chunk`](crate::Query::for_each_chunk) are.
    #[inline]
    pub fn for_each_chunk(&mut self, mut visit: impl FnMut(DynamicChunk<'_>)) {
        let kernel = self.storage.kernel;
        kernel.run(EachChunk(self.chunks(), |chunk, _| visit(chunk)));
    }

    /// A chunk of just this entity.
    pub fn get(&mut self, entity: Entity) -> Result<DynamicChunk<'_>, EntityError> {
        let (storage, selector) = (self.storage, &self.state.selector);
        let location = storage.entities.location(entity).ok_or(EntityError::NotAlive(entity))?;
        let (chunk, row) = (location.chunk(), location.row());
        let is_selected = selector.matches.contains(chunk)
            && selector.rows(storage, chunk, self.versions.last_run)[0].contains(row);
        let one = || DynamicChunk::new(storage, selector, self.versions, chunk, row..row + 1);
        is_selected.then(one).ok_or(EntityError::NotMatched(entity))
    }

    /// Visits the [`chunks`](Self::chunks) on the current rayon pool. The [`Sink`], which may be
    /// `()`, receives commands, events or a reduction as if the pass had run on one thread.
    pub fn par_for_each_chunk_with<S: Sink>(
        &mut self,
        sink: S,
        visit: impl Fn(Lane<'_, S>, DynamicChunk<'_>) + Sync,
    ) {
        let (storage, versions, selector) = (self.storage, self.versions, &self.state.selector);
        let chunks = &selector.matches.chunks;
        let lanes = lane_count(chunks.len());
        self.state.pace.run(sink, lanes, |index, lane| {
            // Each lane runs once, and the ranges of two lanes do not overlap.
            for chunk in
                runs(storage, selector, versions, &chunks[lane_range(index, lanes, chunks.len())])
            {
                visit(S::Lanes::lend(lane), chunk);
            }
        });
    }
}

struct EachChunk<Chunks, Body>(Chunks, Body);

impl<Chunks: Iterator, Body: FnMut(Chunks::Item, usize)> Loop for EachChunk<Chunks, Body> {
    #[inline(always)]
    fn run(mut self) {
        for chunk in self.0 {
            spread1(chunk, 1, &mut self.1);
        }
    }
}

/// Lends on the caller's borrow of distinct chunks, in runs that do not overlap.
#[inline]
fn runs<'a>(
    storage: &'a Storage,
    selector: &'a Selector,
    versions: Versions,
    chunks: &'a [ChunkId],
) -> impl Iterator<Item = DynamicChunk<'a>> {
    chunks.iter().flat_map(move |&chunk| {
        let runs = selector.runs(storage, chunk, versions.last_run);
        runs.map(move |rows| DynamicChunk::new(storage, selector, versions, chunk, rows))
    })
}

impl<'a> DynamicChunk<'a> {
    #[inline]
    fn new(
        storage: &'a Storage,
        selector: &'a Selector,
        versions: Versions,
        chunk: ChunkId,
        rows: Range<usize>,
    ) -> Self {
        let (terms, now) = (selector.columns(), versions.now);
        Self { storage, terms, chunk, rows, now, not_send: std::marker::PhantomData }
    }

    /// The entities, of which there is at least one.
    #[inline]
    pub fn entities(&self) -> &'a [Entity] {
        &self.storage.entities_in(self.chunk)[self.rows.clone()]
    }

    /// The columns, in the order of their terms.
    #[inline]
    pub fn columns(&mut self) -> impl ExactSizeIterator<Item = DynamicColumn<'_>> {
        let chunk = &*self;
        chunk.terms.iter().map(move |term| {
            let column = term.column(chunk.storage, chunk.chunk).filter(|it| {
                it.is_in(chunk.chunk)
                    && it
                        .enable_bits
                        .get(chunk.chunk.window())
                        .is_none_or(|bits| bits.get(chunk.rows.start))
            });
            DynamicColumn { chunk, term, column }
        })
    }
}

impl DynamicColumn<'_> {
    /// The component.
    #[inline]
    pub fn component(&self) -> ComponentType {
        self.term.component
    }

    /// False where the entities lack an optional component, or have it switched off.
    #[inline]
    pub fn is_present(&self) -> bool {
        self.column.is_some()
    }

    #[inline]
    pub(super) fn entities(&self) -> &[Entity] {
        self.chunk.entities()
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.chunk.rows.len()
    }

    #[inline]
    pub(super) fn is_writable(&self) -> bool {
        self.term.writes
    }

    /// Of some of its rows, or the one value that they share; `None` if there is none.
    #[inline]
    pub(super) fn values(&self, rows: Range<usize>) -> Option<AnySlice<'_>> {
        let DynamicChunk { storage, chunk, rows: own, .. } = self.chunk;
        assert!(rows.start < rows.end && rows.end <= own.len());
        let (column, info, first) = (self.column?, self.term.component.0, own.start + rows.start);
        if !info.is_row() {
            return storage.values(*chunk, first..first + rows.len(), column.component);
        }
        // SAFETY: The column is the term's, and is in this chunk. The assertion shows that the rows
        // are among the chunk's own, which are in use, and whose borrow it holds.
        Some(unsafe {
            let start = column.address(chunk.location(first));
            AnySlice::from_raw(info.descriptor.key(), start, rows.len())
        })
    }

    /// Marks the rows as changed. `None` unless the query writes the component and they have it.
    #[inline]
    pub(super) fn values_mut(&mut self, rows: Range<usize>) -> Option<AnySliceMut<'_>> {
        let DynamicChunk { chunk, rows: own, now, .. } = self.chunk;
        let values = self.values(rows.clone()).filter(|_| self.term.writes)?;
        self.column?.mark_rows(chunk.location(own.start + rows.start), rows.len(), *now);
        // SAFETY: A written component lies in rows. The chunk holds the query's borrow of these,
        // no other term borrows the component, and `&mut self` rules out our own readers.
        Some(unsafe { AnySliceMut::new(values) })
    }
}

/// One row's value of a mutable component, which it marks as changed.
pub(crate) fn value_mut(
    storage: &mut Storage,
    location: Location,
    component: ComponentId,
) -> AnySliceMut<'_> {
    let now = *storage.version.get_mut();
    let value =
        storage.value(location, component).filter(|_| storage.registry[component].is_mutable);
    storage.pages.column(location.page(), component).mark_row(location, now);
    // SAFETY: A mutable component lies in rows, and the storage is borrowed mutably.
    unsafe { AnySliceMut::new(value.expect("the component is mutable")) }
}

//! A query as an `Iterator`.
#![allow(unsafe_code)]

use std::iter::FusedIterator;
use std::marker::PhantomData;
use std::ops::Range;

use super::data::Run;
use super::pass::{Pass, Runs};
use super::term::Versions;
use super::{Held, SharedCache};
use crate::layout::Storage;
use crate::layout::ids::ChunkId;
use crate::{Query, QueryData, QueryFilter};

/// The items of a [`Query`], in query order.
#[must_use = "an iterator does nothing until it is consumed"]
pub struct QueryIter<'a, D: QueryData, F: QueryFilter> {
    storage: &'a Storage,
    cache: SharedCache<'a, D, F>,
    versions: Versions,
    /// Positions in the cache's list of the chunks that have not been begun.
    chunks: Range<usize>,
    runs: Runs,
    /// `Some`, with this many rows, whenever `rows_left` is not zero.
    cursor: Option<D::Cursor<'a>>,
    rows_left: usize,
}

impl<'a, D: QueryData, F: QueryFilter> QueryIter<'a, D, F> {
    /// The iterator takes over a query's borrow of the rows for `'a`.
    #[inline]
    fn new(
        storage: &'a Storage,
        cache: SharedCache<'a, D, F>,
        versions: Versions,
        chunks: Range<usize>,
    ) -> Self {
        Self { storage, cache, versions, chunks, runs: Runs::NONE, cursor: None, rows_left: 0 }
    }

    /// Points the cursor at the next run, if there is one.
    #[inline(always)]
    fn begin_run(&mut self) -> Option<()> {
        // Otherwise the loop would have to keep the lengths of its slices up to date.
        self.cursor = None;
        let (storage, columns, versions) = (self.storage, &self.cache.columns, self.versions);
        let pass = Pass::<D, F> { storage, columns, versions, terms: PhantomData };
        let chunks = &self.cache.matches.chunks[self.chunks.clone()];
        let (next, runs, chunks_left) = next_run(pass, self.runs, chunks);
        (self.runs, self.chunks.start) = (runs, self.chunks.end - chunks_left);
        let (columns, run) = next?;
        // SAFETY: The iterator holds the query's borrow, and visits each run once.
        self.cursor = Some(unsafe { D::cursor(columns, run) });
        self.rows_left = run.len;
        Some(())
    }
}

impl<'a, D: QueryData, F: QueryFilter> Iterator for QueryIter<'a, D, F> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rows_left == 0 {
            std::hint::cold_path();
            self.begin_run()?;
        }
        self.rows_left -= 1;
        // SAFETY: `rows_left` was not zero, so there is a cursor with a row.
        Some(unsafe { D::pop(self.cursor.as_mut().unwrap_unchecked()) })
    }

    /// A loop for each run can be vectorized, which one loop over `next` cannot.
    #[inline]
    fn fold<B, Add: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut add: Add) -> B {
        loop {
            if let Some(mut cursor) = self.cursor.take() {
                for _ in 0..self.rows_left {
                    // SAFETY: The cursor starts with `rows_left` rows.
                    total = add(total, unsafe { D::pop(&mut cursor) });
                }
            }
            if self.begin_run().is_none() {
                return total;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rows_left, None)
    }
}

/// The next run, with the runs and the number of chunks that are left after it. It is out of line and
/// takes no reference to the iterator, so that the caller's loop keeps its state in registers.
#[inline(never)]
fn next_run<'a, D: QueryData, F: QueryFilter>(
    pass: Pass<'a, '_, D, F>,
    mut runs: Runs,
    mut chunks: &[ChunkId],
) -> (Option<(D::Columns, Run<'a>)>, Runs, usize) {
    loop {
        if let Some(next) = pass.next_run(&mut runs) {
            return (Some(next), runs, chunks.len());
        }
        let before = chunks;
        let Some(more) = pass.take_span(&mut chunks) else { return (None, runs, 0) };
        pass.mark_rest_of_span(before[before.len() - chunks.len() - 1], chunks);
        runs = more;
    }
}

impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIter<'_, D, F> {}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// The matching entities' items, read-only.
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, D::ReadOnly, F> {
        QueryIter::new(
            self.storage,
            Held::Borrowed(&self.cache),
            self.versions,
            self.listed.clone(),
        )
    }

    /// The matching entities' items. [`for_each`](Self::for_each) is faster where it will do.
    ///
    /// One that is not run to its end may mark up to 64 chunks past its last item as changed.
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, D, F> {
        QueryIter::new(
            self.storage,
            Held::Borrowed(&self.cache),
            self.versions,
            self.listed.clone(),
        )
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        let cache = match self.cache {
            Held::Borrowed(cache) => Held::Borrowed(&*cache),
            Held::Owned(cache) => Held::Owned(cache),
        };
        QueryIter::new(self.storage, cache, self.versions, self.listed)
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'_, D, F> {
    type Item = <D::ReadOnly as QueryData>::Item<'a>;
    type IntoIter = QueryIter<'a, D::ReadOnly, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

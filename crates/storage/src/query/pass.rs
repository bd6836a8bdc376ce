//! Walking the matching chunks of a query, run by run.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::data::Run;
use super::term::{ChunkView, Term, Versions};
use crate::base::ids::IdVec;
use crate::base::kernel::{Loop, prefetch_value};
use crate::layout::ids::{CHUNK_ROWS, ChunkId, Location, PageId};
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;
use crate::{QueryData, QueryFilter};

pub(crate) type Columns<D, F> = (<D as Term>::Columns, <F as Term>::Columns);

/// The most runs of a chunk that are fetched ahead. The processor follows a denser one by itself.
const RUNS_AHEAD: usize = 12;

/// A chunk with no more rows than this is over before the processor has found the next one.
const SMALL_CHUNK_ROWS: usize = 64;
/// How far ahead of such a chunk another is fetched.
const CHUNKS_AHEAD: usize = 3;

/// What it takes to read a query's matching chunks. It owns no borrow of the rows.
pub(crate) struct Pass<'a, 'c, D: Term, F: Term> {
    pub(super) storage: &'a Storage,
    /// Current for `storage`.
    pub(super) columns: &'c IdVec<PageId, Columns<D, F>>,
    pub(super) versions: Versions,
    pub(super) terms: PhantomData<fn() -> (D, F)>,
}

impl<D: Term, F: Term> Clone for Pass<'_, '_, D, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: Term, F: Term> Copy for Pass<'_, '_, D, F> {}

/// The selected rows of one chunk that have not been visited yet. They are chosen up front.
#[derive(Clone, Copy)]
pub(super) struct Runs {
    chunk: ChunkId,
    /// In a masked query, the first and the last row of each run.
    ends: [RowMask; 2],
    /// In any other, the rows of its one run.
    len: usize,
}

impl Runs {
    pub(super) const NONE: Self = Self { chunk: ChunkId::new(0), ends: [RowMask::NONE; 2], len: 0 };
}

impl<'a, D: QueryData, F: QueryFilter> Pass<'a, '_, D, F> {
    const MASKED: bool = D::MASKED || F::MASKED;

    #[inline(always)]
    fn view(self, chunk: ChunkId) -> ChunkView<'a> {
        ChunkView { storage: self.storage, chunk, versions: self.versions }
    }

    /// The rows that the query selects in a matching chunk.
    #[inline(always)]
    pub(crate) fn rows(self, chunk: ChunkId) -> RowMask {
        RowMask::first(self.storage.chunks[chunk].len()) & self.mask(chunk)
    }

    #[inline(always)]
    fn mask(self, chunk: ChunkId) -> RowMask {
        if !Self::MASKED {
            return RowMask::ALL;
        }
        <(D, F)>::rows(self.columns[chunk.page()], self.view(chunk))
    }

    /// Whether the query selects a row that is in use in a matching chunk.
    #[inline(always)]
    pub(crate) fn selects(self, location: Location) -> bool {
        !Self::MASKED || self.mask(location.chunk()).contains(location.row())
    }

    #[inline(always)]
    fn runs(self, chunk: ChunkId) -> Runs {
        if !Self::MASKED {
            return Runs { chunk, len: self.storage.chunks[chunk].len(), ..Runs::NONE };
        }
        let breaks = D::breaks(self.columns[chunk.page()].0, self.view(chunk));
        Runs { chunk, ends: self.rows(chunk).run_ends(breaks), len: 0 }
    }

    /// Takes the first of `chunks`, for a cursor. Where the terms allow, it takes the whole span of
    /// chunks whose rows follow on in memory, because a loop loses time at each end.
    #[inline(always)]
    pub(super) fn take_span(self, chunks: &mut &[ChunkId]) -> Option<Runs> {
        let mut runs = self.take_chunk(chunks)?;
        if D::SPANS_CHUNKS && !Self::MASKED {
            let mut windows = 1;
            while let [next, rest @ ..] = *chunks
                && *next == runs.chunk.offset(windows)
                && next.window() != 0
                && self.is_continued(runs.chunk.offset(windows - 1), *next)
            {
                runs.len += self.storage.chunks[*next].len();
                (windows, *chunks) = (windows + 1, rest);
            }
        }
        Some(runs)
    }

    /// Whether a span may go on from one chunk to the next, wherever the two lie in memory.
    #[inline(always)]
    fn is_continued(self, chunk: ChunkId, next: ChunkId) -> bool {
        let header = &self.storage.chunks[chunk];
        header.len() == CHUNK_ROWS && header.rank.is_followed_by(self.storage.chunks[next].rank)
    }

    /// Marks the chunks that the span which ended at `last` would have gone on to, had they followed
    /// in memory. What an abandoned iterator has marked then does not depend on where chunks lie.
    #[inline(always)]
    pub(super) fn mark_rest_of_span(self, mut last: ChunkId, chunks: &[ChunkId]) {
        if D::SPANS_CHUNKS && !Self::MASKED {
            for &next in chunks {
                if !self.is_continued(last, next) {
                    break;
                }
                D::mark_changed(self.columns[next.page()].0, self.view(next));
                last = next;
            }
        }
    }

    /// Takes the first of `chunks`.
    #[inline(always)]
    fn take_chunk(self, chunks: &mut &[ChunkId]) -> Option<Runs> {
        let runs = self.runs(*chunks.split_off_first()?);

        if !Self::MASKED
            && runs.len <= SMALL_CHUNK_ROWS
            && let Some(&later) = chunks.get(CHUNKS_AHEAD)
        {
            prefetch_value(&self.storage.chunks[later]);
            self.prefetch(later.location(0));
        }
        Some(runs)
    }

    #[inline(always)]
    pub(super) fn next_run(self, runs: &mut Runs) -> Option<(D::Columns, Run<'a>)> {
        let (start, len) = if Self::MASKED {
            let start = runs.ends[0].pop_first()?;
            (start, runs.ends[1].pop_first()? + 1 - start)
        } else if runs.len > 0 {
            (0, std::mem::take(&mut runs.len))
        } else {
            return None;
        };
        Some((self.columns[runs.chunk.page()].0, Run { view: self.view(runs.chunk), start, len }))
    }

    /// Hints that a row of a matching chunk will be visited soon.
    #[inline(always)]
    pub(super) fn prefetch(self, location: Location) {
        D::prefetch(self.columns[location.page()].0, self.view(location.chunk()), location.row());
    }

    /// Takes chunks off `ahead` up to the first with a selected row. The processor cannot foresee
    /// where its runs begin, so those rows are fetched while the chunk before is visited.
    #[inline(always)]
    fn look_ahead(self, ahead: &mut &[ChunkId]) -> Option<Runs> {
        if ahead.is_empty() { None } else { self.fetch_next_chunk(ahead) }
    }

    #[inline(never)]
    fn fetch_next_chunk(self, ahead: &mut &[ChunkId]) -> Option<Runs> {
        let mut chunks = std::iter::from_fn(|| ahead.split_off_first());
        let chunk = *chunks.find(|&&chunk| self.mask(chunk) != RowMask::NONE)?;
        let (runs, columns) = (self.runs(chunk), self.columns[chunk.page()].0);
        let mut starts = runs.ends[0];
        for row in std::iter::from_fn(|| starts.pop_first()).take(RUNS_AHEAD) {
            D::prefetch(columns, self.view(chunk), row);
        }
        Some(runs)
    }

    /// # Safety
    /// The query matches the chunk and selects the row. For `'a`, nobody else borrows the row
    /// against what `D` declares.
    #[inline(always)]
    pub(crate) unsafe fn item(self, location: Location) -> D::Item<'a> {
        let run = Run { view: self.view(location.chunk()), start: location.row(), len: 1 };
        // SAFETY: The columns are current, and so cover the page of every matching chunk. A run of
        // one row has no break, and it has a row to pop.
        unsafe {
            D::pop(&mut D::cursor(self.columns.get_unchecked(location.page().index()).0, run))
        }
    }

    /// # Safety
    /// The query matches the chunks, which are distinct. During the call, nobody else borrows them
    /// against what `D` declares.
    #[inline]
    pub(super) unsafe fn for_each(self, chunks: &[ChunkId], mut visit: impl FnMut(D::Item<'a>)) {
        let body = |mut cursor: D::Cursor<'a>, len: usize| {
            for _ in 0..len {
                // SAFETY: The cursor starts with `len` rows.
                visit(unsafe { D::pop(&mut cursor) });
            }
        };
        self.storage.kernel.run(EachRow(Walk { pass: self, chunks }, body));
    }

    /// # Safety
    /// As for `for_each`.
    #[inline]
    pub(super) unsafe fn for_each_chunk(
        self,
        chunks: &[ChunkId],
        mut visit: impl FnMut(D::Slices<'_>),
    ) {
        let body = |slices: D::Slices<'a>, _len: usize| visit(slices);
        self.storage.kernel.run(EachRun(Walk { pass: self, chunks }, body));
    }
}

/// Only made by the two functions above, and so backed by their callers' promises.
struct Walk<'a, 'c, D: Term, F: Term> {
    pass: Pass<'a, 'c, D, F>,
    chunks: &'c [ChunkId],
}

macro_rules! walk {
    ($($name:ident: $borrowed:ident by $take:ident, $fetch:ident and $spread:ident;)*) => {$(
        struct $name<'a, 'c, D: Term, F: Term, Body>(Walk<'a, 'c, D, F>, Body);

        impl<'a, D: QueryData, F: QueryFilter, Body> Loop for $name<'a, '_, D, F, Body>
        where
            Body: FnMut(D::$borrowed<'a>, usize),
        {
            #[inline(always)]
            fn run(self) {
                let Self(Walk { pass, mut chunks }, mut body) = self;
                let mut coming = if Pass::<D, F>::MASKED { pass.look_ahead(&mut chunks) } else { None };
                loop {
                    let next = if Pass::<D, F>::MASKED {
                        std::mem::replace(&mut coming, pass.look_ahead(&mut chunks))
                    } else {
                        pass.$take(&mut chunks)
                    };
                    let Some(mut runs) = next else { break };
                    while let Some((columns, run)) = pass.next_run(&mut runs) {
                        // SAFETY: Runs are selected rows with no break, and each is visited once.
                        // The closure of a chunk pass takes any lifetime, so it keeps no slices.
                        D::$spread(unsafe { D::$fetch(columns, run) }, run.len, &mut body);
                    }
                }
            }
        }
    )*};
}

walk! {
    EachRow: Cursor by take_span, cursor and spread_cursor;
    EachRun: Slices by take_chunk, slices and spread_slices;
}

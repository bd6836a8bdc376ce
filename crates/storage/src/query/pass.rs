//! Finding the selected rows of a query's chunks, run by run. It borrows none of their values.

use super::data::RowRun;
use super::term::{ChunkView, Term, Versions};
use crate::base::ids::IdVec;
use crate::base::kernel::prefetch_value;
use crate::layout::ids::{CHUNK_ROWS, ChunkId, Location, PageId};
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;
use crate::{QueryData, QueryFilter};

pub(crate) type Columns<D, F> = (<D as Term>::Columns, <F as Term>::Columns);

/// The most runs of a chunk that are fetched ahead. The processor follows a denser one by itself.
const RUNS_AHEAD: usize = 12;

/// How far ahead of a partly filled chunk another is fetched. The rows that follow such a chunk in
/// memory are not the next to be visited, so the processor cannot foresee those.
const CHUNKS_AHEAD: usize = 3;

/// What it takes to read a query's matching chunks. It owns no borrow of the rows.
pub(crate) struct Pass<'a, 'c, D: Term, F: Term> {
    pub(super) storage: &'a Storage,
    /// Current for `storage`.
    pub(super) columns: &'c IdVec<PageId, Columns<D, F>>,
    pub(super) versions: Versions,
}

impl<D: Term, F: Term> Clone for Pass<'_, '_, D, F> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: Term, F: Term> Copy for Pass<'_, '_, D, F> {}

/// The selected rows of one chunk that have not been visited yet. They are chosen up front.
#[derive(Clone, Copy)]
pub(super) struct ChunkRuns {
    chunk: ChunkId,
    /// In a masked query, the first and the last row of each run.
    ends: [RowMask; 2],
    /// In any other, the rows of its one run.
    len: usize,
}

impl ChunkRuns {
    pub(super) const NONE: Self = Self { chunk: ChunkId::new(0), ends: [RowMask::NONE; 2], len: 0 };
}

impl<'a, D: QueryData, F: QueryFilter> Pass<'a, '_, D, F> {
    pub(super) const MASKED: bool = D::MASKED || F::MASKED;

    #[inline(always)]
    pub(super) fn view(self, chunk: ChunkId) -> ChunkView<'a> {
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
        let view = self.view(location.chunk());
        !Self::MASKED || <(D, F)>::holds(self.columns[location.page()], view, location.row())
    }

    #[inline(always)]
    fn runs(self, chunk: ChunkId) -> ChunkRuns {
        if !Self::MASKED {
            return ChunkRuns { chunk, len: self.storage.chunks[chunk].len(), ..ChunkRuns::NONE };
        }
        self.masked_runs(chunk, self.mask(chunk))
    }

    #[inline(always)]
    fn masked_runs(self, chunk: ChunkId, mask: RowMask) -> ChunkRuns {
        let rows = RowMask::first(self.storage.chunks[chunk].len()) & mask;
        let breaks = D::breaks(self.columns[chunk.page()].0, self.view(chunk));
        ChunkRuns { chunk, ends: rows.run_ends(breaks), len: 0 }
    }

    /// Takes the first of `chunks`, for a cursor. Where the terms allow, it takes the whole span of
    /// chunks whose rows follow on in memory, because a loop loses time at each end.
    #[inline(always)]
    pub(super) fn take_span(self, chunks: &mut &[ChunkId]) -> Option<ChunkRuns> {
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
    fn mark_rest_of_span(self, mut last: ChunkId, chunks: &[ChunkId]) {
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
    pub(super) fn take_chunk(self, chunks: &mut &[ChunkId]) -> Option<ChunkRuns> {
        let runs = self.runs(*chunks.split_off_first()?);

        if !Self::MASKED
            && runs.len < CHUNK_ROWS
            && let Some(&later) = chunks.get(CHUNKS_AHEAD)
        {
            prefetch_value(&self.storage.chunks[later]);
            self.prefetch(later.location(0));
        }
        Some(runs)
    }

    #[inline(always)]
    pub(super) fn next_run(self, runs: &mut ChunkRuns) -> Option<(D::Columns, RowRun<'a>)> {
        let (start, len) = if Self::MASKED {
            let start = runs.ends[0].pop_first()?;
            (start, runs.ends[1].pop_first()? + 1 - start)
        } else if runs.len > 0 {
            (0, std::mem::take(&mut runs.len))
        } else {
            return None;
        };
        Some((
            self.columns[runs.chunk.page()].0,
            RowRun { view: self.view(runs.chunk), start, len, marks_rows: F::READS_VERSIONS },
        ))
    }

    /// Hints that a row of a matching chunk will be visited soon.
    #[inline(always)]
    pub(super) fn prefetch(self, location: Location) {
        D::prefetch(self.columns[location.page()].0, self.view(location.chunk()), location.row());
    }

    /// Takes chunks off `ahead` up to the first with a selected row. The processor cannot foresee
    /// where its runs begin, so those rows are fetched while the chunk before is visited.
    #[inline(always)]
    pub(super) fn look_ahead(self, ahead: &mut &[ChunkId]) -> Option<ChunkRuns> {
        if ahead.is_empty() { None } else { self.fetch_next_chunk(ahead) }
    }

    #[inline(never)]
    fn fetch_next_chunk(self, ahead: &mut &[ChunkId]) -> Option<ChunkRuns> {
        let chunks = std::iter::from_fn(|| ahead.split_off_first());
        let (chunk, mask) =
            chunks.map(|&it| (it, self.mask(it))).find(|it| it.1 != RowMask::NONE)?;
        let (runs, columns) = (self.masked_runs(chunk, mask), self.columns[chunk.page()].0);
        let mut starts = runs.ends[0];
        for row in std::iter::from_fn(|| starts.pop_first()).take(RUNS_AHEAD) {
            D::prefetch(columns, self.view(chunk), row);
        }
        Some(runs)
    }

    /// For an iterator: the next run, with the runs and the number of chunks that are left after it.
    /// It is out of line and takes no reference to the iterator, so that the caller's loop keeps its
    /// state in registers.
    #[inline(never)]
    pub(super) fn advance(
        self,
        mut runs: ChunkRuns,
        mut chunks: &[ChunkId],
    ) -> (Option<(D::Columns, RowRun<'a>)>, ChunkRuns, usize) {
        loop {
            if let Some(next) = self.next_run(&mut runs) {
                return (Some(next), runs, chunks.len());
            }
            let before = chunks;
            let Some(more) = self.take_span(&mut chunks) else { return (None, runs, 0) };
            self.mark_rest_of_span(before[before.len() - chunks.len() - 1], chunks);
            runs = more;
        }
    }
}

//! Copying rows to other places, column by column.
#![allow(unsafe_code)]

use crate::base::memory::{copy_bytes, with_known_size};
use crate::layout::ids::Location;
use crate::layout::page::{Column, Pages};

/// Rows that wait to be copied.
#[derive(Default)]
pub(crate) struct Moves(Vec<Run>);

/// Neighbouring rows of one chunk that go to neighbouring rows of another place.
#[derive(Clone, Copy)]
struct Run {
    from: Location,
    to: Location,
    len: u32,
}

/// Runs that are copied for one column before the next: few enough to stay in the L1 cache.
const RUNS_PER_BLOCK: usize = 256;

/// Copying this many rows takes much longer than waking a thread.
const ROWS_WORTH_SHARING: usize = 8192;

/// A run begins with a cache miss in each column, which costs as much as copying this many rows.
const ROWS_PER_START: usize = 3;

impl Moves {
    /// The `len` rows must lie in one chunk on either side.
    #[inline]
    pub(crate) fn push(&mut self, from: Location, to: Location, len: usize) {
        if let Some(last) = self.0.last_mut()
            && last.from.offset(last.len as usize) == from
            && last.to.offset(last.len as usize) == to
            && from.row() != 0
            && to.row() != 0
        {
            last.len += len as u32;
        } else {
            self.0.push(Run { from, to, len: len as u32 });
        }
    }

    /// Copies the columns and enable bits that each source and its destination have in common.
    ///
    /// # Safety
    /// The pages must have room for all rows pushed, no row may be pushed twice in any role, and
    /// nobody else may use those rows during the call.
    pub(crate) unsafe fn copy(&mut self, pages: &Pages) {
        self.0.sort_unstable_by_key(Run::pages);
        let work = self.0.iter().map(|run| run.len as usize + ROWS_PER_START).sum();
        // SAFETY: The caller's duty.
        unsafe { share_columns(pages, &self.0, work) };
        // Neighbouring rows have their bits in one word, so this is left to one thread.
        for_each_column(pages, &self.0, copy_enable_bits);
        self.0.clear();
    }
}

impl Run {
    #[inline]
    fn pages(&self) -> u64 {
        (self.from.page().index() as u64) << 32 | self.to.page().index() as u64
    }
}

/// Copies one row at once, as `Moves::copy` would.
///
/// # Safety
/// The pages must have room for both rows, which differ and which nobody else uses.
#[inline]
pub(crate) unsafe fn copy_row(pages: &Pages, from: Location, to: Location) {
    let source = &pages.pages[from.page()];
    for &(component, column) in &pages.pages[to.page()].columns {
        let (source, column) =
            (&pages.columns[source.column_id(component)], &pages.columns[column]);
        if source.stride > 0 {
            // SAFETY: The columns are of one component, since the stand-in has no stride.
            unsafe { copy_bytes(source.address(from), column.address(to), source.stride) };
        }
        if let Some(bits) = source.enable_bits.get(from.chunk().window()) {
            column.set_enabled(to, bits.get(from.row()));
        }
    }
}

/// # Safety
/// As for `Moves::copy`.
unsafe fn share_columns(pages: &Pages, runs: &[Run], work: usize) {
    if work >= ROWS_WORTH_SHARING && runs.len() > 1 && rayon::current_num_threads() > 1 {
        let (left, right) = runs.split_at(runs.len() / 2);
        // SAFETY: No row is in two runs, so the halves have no byte in common.
        let half = |runs| move || unsafe { share_columns(pages, runs, work / 2) };
        rayon::join(half(left), half(right));
    } else {
        // SAFETY: The columns are of these runs' pages; the rest is the caller's duty.
        for_each_column(pages, runs, |from, to, runs| unsafe { copy_column(from, to, runs) });
    }
}

/// Calls `visit` with each column of a destination page, after the source's for the same component.
#[inline(always)]
fn for_each_column(pages: &Pages, runs: &[Run], visit: impl Fn(&Column, &Column, &[Run])) {
    for runs in runs.chunk_by(|a, b| a.pages() == b.pages()) {
        let source = &pages.pages[runs[0].from.page()];
        for block in runs.chunks(RUNS_PER_BLOCK) {
            for &(component, to) in &pages.pages[runs[0].to.page()].columns {
                visit(&pages.columns[source.column_id(component)], &pages.columns[to], block);
            }
        }
    }
}

/// # Safety
/// As for `Moves::copy`. The columns are of one component, unless `from` is the stand-in.
#[inline]
unsafe fn copy_column(from: &Column, to: &Column, runs: &[Run]) {
    let (source, destination) = (from.data, to.data);
    with_known_size(
        from.stride,
        #[inline(always)]
        |stride| {
            for run in runs {
                // SAFETY: Both runs are within their pages, and no row is in both.
                unsafe {
                    let from = source.add(run.from.row_in_page() * stride);
                    let to = destination.add(run.to.row_in_page() * stride);
                    match run.len {
                        1 => copy_bytes(from, to, stride),
                        len => copy_bytes(from, to, len as usize * stride),
                    }
                }
            }
        },
    );
}

#[inline]
fn copy_enable_bits(from: &Column, to: &Column, runs: &[Run]) {
    if !from.enable_bits.is_empty() {
        for run in runs {
            let bits = &from.enable_bits[run.from.chunk().window()];
            for row in 0..run.len as usize {
                to.set_enabled(run.to.offset(row), bits.get(run.from.row() + row));
            }
        }
    }
}

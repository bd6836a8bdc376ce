//! Query data made of other query data: options and tuples.
#![allow(unsafe_code)]

use crate::layout::mask::RowMask;
use crate::query::access::{ArchetypeFilter, QueryAccess};
use crate::query::data::Run;
use crate::query::kernel::Spread;
use crate::query::term::{ChunkView, PageView, Term};
use crate::{QueryData, ReadOnlyData};

impl<D: Term> Term for Option<D> {
    type Columns = D::Columns;
    const MASKED: bool = D::MASKED;

    fn declare(access: &mut QueryAccess) -> ArchetypeFilter {
        D::declare(access);
        ArchetypeFilter::any()
    }

    fn locate(page: PageView<'_>) -> Self::Columns {
        D::locate(page)
    }

    #[inline(always)]
    fn rows(_columns: Self::Columns, _chunk: ChunkView<'_>) -> RowMask {
        RowMask::ALL
    }

    #[inline(always)]
    fn breaks(columns: Self::Columns, chunk: ChunkView<'_>) -> RowMask {
        D::rows(columns, chunk).edges() | D::breaks(columns, chunk)
    }
}

/// Whether an optional term holds in a run, which its breaks make the same for all rows.
#[inline(always)]
fn holds<D: Term>(columns: D::Columns, run: Run<'_>) -> bool {
    D::rows(columns, run.view).contains(if D::MASKED { run.start } else { 0 })
}

impl<D: ReadOnlyData> ReadOnlyData for Option<D> {}
impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Slices<'a> = Option<D::Slices<'a>>;
    type Cursor<'a> = Option<D::Cursor<'a>>;
    type ReadOnly = Option<D::ReadOnly>;

    #[inline(always)]
    unsafe fn slices<'a>(columns: Self::Columns, run: Run<'a>) -> Self::Slices<'a> {
        // SAFETY: `D` holds in the run, and our caller's promise covers the borrows it declared.
        holds::<D>(columns, run).then(|| unsafe { D::slices(columns, run) })
    }

    #[inline(always)]
    unsafe fn cursor<'a>(columns: Self::Columns, run: Run<'a>) -> Self::Cursor<'a> {
        // SAFETY: As in `slices`.
        holds::<D>(columns, run).then(|| unsafe { D::cursor(columns, run) })
    }

    #[inline(always)]
    unsafe fn pop<'a>(cursor: &mut Self::Cursor<'a>) -> Self::Item<'a> {
        // SAFETY: The inner cursor has as many rows left as this one.
        cursor.as_mut().map(|cursor| unsafe { D::pop(cursor) })
    }
}

macro_rules! tuple_data {
    ($($name:ident $value:ident $index:tt),*) => {
        impl<$($name: ReadOnlyData),*> ReadOnlyData for ($($name,)*) {}

        #[allow(clippy::unused_unit)]
        impl<$($name: QueryData),*> QueryData for ($($name,)*) {
            type Item<'a> = ($($name::Item<'a>,)*);
            type Slices<'a> = ($($name::Slices<'a>,)*);
            type Cursor<'a> = ($($name::Cursor<'a>,)*);
            type ReadOnly = ($($name::ReadOnly,)*);
            const SPANS_CHUNKS: bool = true $(&& $name::SPANS_CHUNKS)*;

            #[inline(always)]
            fn mark_changed(_columns: Self::Columns, _chunk: ChunkView<'_>) {
                $($name::mark_changed(_columns.$index, _chunk);)*
            }

            #[inline(always)]
            unsafe fn slices<'a>(_columns: Self::Columns, _run: Run<'a>) -> Self::Slices<'a> {
                ($(
                    // SAFETY: The caller's promise covers each part, and a query whose parts
                    // conflict with each other is refused when it is made.
                    unsafe { $name::slices(_columns.$index, _run) },
                )*)
            }

            #[inline(always)]
            unsafe fn cursor<'a>(_columns: Self::Columns, _run: Run<'a>) -> Self::Cursor<'a> {
                ($(
                    // SAFETY: As in `slices`.
                    unsafe { $name::cursor(_columns.$index, _run) },
                )*)
            }

            #[inline(always)]
            unsafe fn pop<'a>(_cursor: &mut Self::Cursor<'a>) -> Self::Item<'a> {
                ($(
                    // SAFETY: Every part has as many rows left as the tuple.
                    unsafe { $name::pop(&mut _cursor.$index) },
                )*)
            }

            #[inline(always)]
            fn prefetch(_columns: Self::Columns, _chunk: ChunkView<'_>, _row: usize) {
                $($name::prefetch(_columns.$index, _chunk, _row);)*
            }

            #[inline(always)]
            fn spread_slices<'a>(
                slices: Self::Slices<'a>,
                len: usize,
                body: &mut impl FnMut(Self::Slices<'a>, usize),
            ) {
                slices.spread(len, body);
            }

            #[inline(always)]
            fn spread_cursor<'a>(
                cursor: Self::Cursor<'a>,
                len: usize,
                body: &mut impl FnMut(Self::Cursor<'a>, usize),
            ) {
                cursor.spread(len, body);
            }
        }
    };
}

crate::for_each_tuple!(tuple_data);

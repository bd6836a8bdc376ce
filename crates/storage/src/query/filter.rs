//! Filters: the parts of a query that select entities and fetch nothing.

use std::marker::PhantomData;

use super::access::{ArchetypeFilter, QueryAccess};
use super::term::{ChunkView, ColumnRef, PageView, Term, component_terms};
use crate::AnyComponent;
use crate::layout::mask::RowMask;

/// [`With`], [`Without`], [`Changed`], [`Or`], or a tuple of filters that must all hold.
/// The trait is sealed.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    note = "filters are `With<T>`, `Without<T>`, `Changed<T>`, `Or<(..)>` and tuples of them",
    note = "`Added<T>` and `Removed<T>` are events: take an `EventReader<Added<T>>`, and mark `T` as `#[component(track_added)]`"
)]
pub trait QueryFilter: Term + sealed::Filter {}

#[diagnostic::do_not_recommend]
impl<F: Term + sealed::Filter> QueryFilter for F {}

mod sealed {
    pub trait Filter {}
}

/// Selects entities that have `T` (enabled, if it is enableable).
pub struct With<T>(PhantomData<fn() -> T>);

/// Selects entities that lack `T`, or have it disabled.
pub struct Without<T>(PhantomData<fn() -> T>);

/// Selects the entities whose `T` has changed since the system, or the
/// [`QueryState`](crate::QueryState), last ran. To a first run or a one-off query, all have.
///
/// It never misses a change. `T` counts as changed when it was looked up as `&mut T`, written
/// through [`Mut`](crate::Mut), inserted or toggled, and when the entity gained or lost a component
/// or got another shared value. A pass over `&mut T` changes every chunk that it visits or, if it
/// has a `Changed` filter itself, the entities that it yields. The filter does not look at `T`'s
/// enable bits. A system's own writes are no news to it, and are not reported back.
///
/// In a query that writes a [`PerChunk`](crate::PerChunk) value, it selects whole chunks: those
/// with a change, and those that a row has entered or left.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component, Clone, Copy)]
/// struct Health(u8);
///
/// let mut world = World::new();
/// let knights = world.spawn_batch([Health(9); 100]);
/// let mut changed = QueryState::<Entity, Changed<Health>>::new();
/// assert_eq!(changed.query(&world).count(), 100);
/// assert_eq!(changed.query(&world).count(), 0);
///
/// world.get_mut::<Health>(knights[7]).unwrap().0 -= 1;
/// assert_eq!(changed.query(&world).single(), Ok(knights[7]));
/// ```
pub struct Changed<T>(PhantomData<fn() -> T>);

/// Selects entities for which any filter in the tuple holds.
pub struct Or<T>(PhantomData<fn() -> T>);

impl<T> sealed::Filter for With<T> {}
impl<T> sealed::Filter for Without<T> {}
impl<T> sealed::Filter for Changed<T> {}
impl<T: sealed::Filter> sealed::Filter for Or<T> {}

component_terms! {
    [AnyComponent] With<T> => inspect_enable_bits T, T::INFO.enableable, ChunkView::enabled_rows::<T>;
}

impl<T: AnyComponent> Term for Changed<T> {
    /// With whether it selects whole chunks.
    type Columns = (ColumnRef, bool);
    const MASKED: bool = true;
    const READS_VERSIONS: bool = true;

    fn declare(access: &mut QueryAccess) -> ArchetypeFilter {
        access.watch(T::INFO);
        ArchetypeFilter::has(T::INFO, true)
    }

    fn locate(page: PageView<'_>) -> Self::Columns {
        (page.column(T::INFO), page.is_by_chunk)
    }

    #[inline(always)]
    fn rows(columns @ (column, is_by_chunk): Self::Columns, view: ChunkView<'_>) -> RowMask {
        if is_by_chunk {
            return RowMask::all_if(Self::holds(columns, view, 0));
        }
        view.storage.changed_rows(view.column(column), view.chunk, view.versions.last_run)
    }

    #[inline(always)]
    fn holds((column, is_by_chunk): Self::Columns, view: ChunkView<'_>, row: usize) -> bool {
        let (storage, chunk, column) = (view.storage, view.chunk, view.column(column));
        let is_new = |version| version > view.versions.last_run;
        column.is_in(chunk)
            && is_new(storage.chunk_version(column, chunk))
            && (is_by_chunk || is_new(storage.row_version(column, chunk.location(row))))
    }
}

impl<T: AnyComponent> Term for Without<T> {
    type Columns = ColumnRef;
    const MASKED: bool = T::INFO.enableable;

    fn declare(access: &mut QueryAccess) -> ArchetypeFilter {
        access.inspect_enable_bits(T::INFO);
        // Enable bits change during a tick, so they can never prove two queries disjoint.
        if Self::MASKED { ArchetypeFilter::any() } else { ArchetypeFilter::has(T::INFO, false) }
    }

    fn locate(page: PageView<'_>) -> ColumnRef {
        page.column(T::INFO)
    }

    #[inline(always)]
    fn rows(column: ColumnRef, chunk: ChunkView<'_>) -> RowMask {
        !chunk.enabled_rows::<T>(column)
    }
}

macro_rules! tuple_filter {
    ($($name:ident $value:ident $index:tt),*) => {
        impl<$($name: sealed::Filter),*> sealed::Filter for ($($name,)*) {}

        impl<$($name: Term),*> Term for Or<($($name,)*)> {
            type Columns = <($($name,)*) as Term>::Columns;
            const MASKED: bool = <($($name,)*)>::MASKED;
            const READS_VERSIONS: bool = <($($name,)*)>::READS_VERSIONS;

            fn declare(_access: &mut QueryAccess) -> ArchetypeFilter {
                ArchetypeFilter::none()$(.or($name::declare(_access)))*
            }

            fn locate(page: PageView<'_>) -> Self::Columns {
                <($($name,)*)>::locate(page)
            }

            #[inline(always)]
            fn rows(_columns: Self::Columns, _chunk: ChunkView<'_>) -> RowMask {
                RowMask::NONE $(| $name::rows(_columns.$index, _chunk))*
            }

            #[inline(always)]
            fn holds(_columns: Self::Columns, _chunk: ChunkView<'_>, _row: usize) -> bool {
                false $(|| $name::holds(_columns.$index, _chunk, _row))*
            }
        }
    };
}

crate::for_each_tuple!(tuple_filter);

//! The parts of a query that fetch: how each turns a run of rows into slices, and slices into items.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::slice;

use super::access::{ArchetypeFilter, QueryAccess};
use super::handles::{Bits, Marker};
use super::term::{ChunkView, ColumnRef, PageView, Term};
use crate::base::kernel::{Spread, is_made_of_vectors, prefetch_value, spread1};
use crate::base::memory::AccessCell;
use crate::layout::ids::CHUNK_ROWS;
use crate::layout::mask::RowMask;
use crate::layout::page::Column;
use crate::layout::storage::Storage;
use crate::types::component::{require_enable_bits, require_mutable};
use crate::types::relation::Relation;
use crate::{
    AnyComponent, AnyState, ChunkComponent, Component, Enableable, Entity, Mut, PerChunk, Shared,
    SharedComponent, Toggle, Toggles, With,
};

/// What a query fetches.
///
/// | Term | For an entity | For a chunk |
/// |---|---|---|
/// | [`Entity`] | `Entity` | `&[Entity]` |
/// | `&T`, `&mut T` | `&T`, `&mut T` | `&[T]`, `&mut [T]` |
/// | [`Mut<T>`] | `Mut<T>` | `Mut<[T]>` |
/// | [`Toggle<T>`] | `Toggle<T>` | [`Toggles<T>`] |
/// | [`AnyState<T>`] | `(&T, bool)` | `(&[T], bool)` |
/// | `&`[`Shared<T>`] | `&T` | `&T` |
/// | `&`[`PerChunk<T>`] | `Option<&T>` | `Option<&T>` |
/// | `&mut PerChunk<T>` | `Option<&T>` | `&mut Option<T>` |
/// | [`Has<T>`] | `bool` | `bool` |
/// | [`Targets<R>`](crate::Targets), [`Sources<R>`](crate::Sources) | `Related<R>` | `Relations<R>` |
/// | `Option<D>`, tuples of up to 12 | the same of their parts | the same of their parts |
///
/// Derive it for a struct of such terms, to give them names. For a struct `Mover`, an entity then
/// yields a `MoverItem` and a chunk `MoverSlices`. If a field writes, add `#[query_data(mutable)]`;
/// the read-only form is then `MoverReadOnly`. Write each lifetime as `'static`, also that of `Mut`.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Position(f32);
/// #[derive(Component)]
/// struct Frozen;
///
/// #[derive(QueryData)]
/// #[query_data(mutable)]
/// struct Mover {
///     position: &'static mut Position,
///     is_frozen: Has<Frozen>,
/// }
///
/// let mut world = World::new();
/// let ball = world.spawn(Position(0.0));
/// world.query_mut::<Mover>().for_each(|it| it.position.0 += if it.is_frozen { 0.0 } else { 2.0 });
/// assert_eq!(world.get::<Position>(ball).unwrap().0, 2.0);
/// ```
#[diagnostic::on_unimplemented(
    message = "a query cannot fetch `{Self}`",
    note = "borrow a component as `&T` or `&mut T`; filters go in the second parameter"
)]
pub trait QueryData: Declared {
    /// What one entity yields.
    type Item<'a>;
    /// What a run of entities in one chunk yields.
    type Slices<'a>;
    /// The same terms without write access.
    type ReadOnly: ReadOnlyData<Columns = Self::Columns>;
    /// The slices that items are taken from. Unlike `Slices`, two runs of a chunk can coexist.
    #[doc(hidden)]
    type Cursor<'a>;
    /// Whether a cursor's run may go on through the following chunks of its page.
    #[doc(hidden)]
    const SPANS_CHUNKS: bool = false;
    /// Whether it fetches a value that is made of several vectors; see the kernel module.
    #[doc(hidden)]
    const HAS_VECTORS: bool = false;

    /// # Safety
    /// `columns` are current for the run's page, and the term holds for every row of the run, with
    /// no break inside. For `'a`, nobody else borrows these rows against what the term declares,
    /// and no other run of the chunk is borrowed through this function.
    #[doc(hidden)]
    unsafe fn slices<'a>(columns: Self::Columns, run: RowRun<'a>) -> Self::Slices<'a>;

    /// # Safety
    /// As for `slices`, but other runs of the chunk may be borrowed. With `SPANS_CHUNKS`, the run may
    /// also start at a chunk's first row and go on through later chunks of its page, all but the
    /// last of which are full.
    #[doc(hidden)]
    unsafe fn cursor<'a>(columns: Self::Columns, run: RowRun<'a>) -> Self::Cursor<'a>;

    /// Takes the first row off `cursor`.
    ///
    /// # Safety
    /// There must be a row left.
    #[doc(hidden)]
    unsafe fn pop<'a>(cursor: &mut Self::Cursor<'a>) -> Self::Item<'a>;

    /// With `SPANS_CHUNKS`: marks the chunk as changed, if a cursor over it would.
    #[doc(hidden)]
    #[inline(always)]
    fn mark_changed(_columns: Self::Columns, _chunk: ChunkView<'_>) {}

    /// Asks the processor to fetch a row's values into its caches. It reads nothing.
    #[doc(hidden)]
    #[inline(always)]
    fn prefetch(_columns: Self::Columns, _chunk: ChunkView<'_>, _row: usize) {}

    /// Calls `body` through a function that has each slice as a parameter; see the kernel module.
    #[doc(hidden)]
    #[inline(always)]
    fn spread_slices<'a>(
        slices: Self::Slices<'a>,
        len: usize,
        body: &mut impl FnMut(Self::Slices<'a>, usize),
    ) {
        spread1(slices, len, body);
    }

    /// Like `spread_slices`.
    #[doc(hidden)]
    #[inline(always)]
    fn spread_cursor<'a>(
        cursor: Self::Cursor<'a>,
        len: usize,
        body: &mut impl FnMut(Self::Cursor<'a>, usize),
    ) {
        spread1(cursor, len, body);
    }
}

/// The promise behind [`QueryData`].
///
/// # Safety
/// `declare` names all that the term borrows, and all that its read-only form does. A term that is
/// its own read-only form writes nothing.
#[doc(hidden)]
#[diagnostic::on_unimplemented(message = "a query cannot fetch `{Self}`")]
pub unsafe trait Declared: Term {
    /// What it fetches, if it only repacks other terms; else itself.
    type Parts;
}

macro_rules! declared {
    ($([$($generics:tt)*] $term:ty;)*) => {$(
        // SAFETY: Its `Term` declares the borrows that its `QueryData` in this file takes.
        unsafe impl<$($generics)*> Declared for $term {
            type Parts = Self;
        }
    )*};
}

declared! {
    [] Entity;
    [R: Relation] RelationView<R>;
    [T: Component] &T;
    [T: Component] &mut T;
    [T: Component] Mut<'_, T>;
    [T: Enableable] Toggle<'_, T>;
    [T: Enableable] AnyState<T>;
    [T: SharedComponent] &Shared<T>;
    [T: ChunkComponent] &PerChunk<T>;
    [T: ChunkComponent] &mut PerChunk<T>;
    [T: AnyComponent] Has<T>;
    [D: QueryData] Option<D>;
}

/// [`QueryData`] that writes nothing.
#[diagnostic::on_unimplemented(
    message = "`{Self}` writes components",
    note = "use `query_mut`, which borrows the world mutably"
)]
pub trait ReadOnlyData: QueryData<ReadOnly = Self> {}

/// Neighbouring rows of one chunk, or of a span that begins with it.
#[derive(Clone, Copy)]
pub struct RowRun<'a> {
    pub(crate) view: ChunkView<'a>,
    pub(crate) start: usize,
    pub(crate) len: usize,
    /// Whether `&mut T` marks only these rows, which then lie in one chunk, or their whole chunks.
    pub(crate) marks_rows: bool,
}

impl<'a> RowRun<'a> {
    /// # Safety
    /// `column` is the current one of `T` in the run's page.
    #[inline(always)]
    unsafe fn first<T>(self, column: ColumnRef) -> *mut T {
        // SAFETY: The column has a `T` for every row of the page.
        unsafe { column.data.cast::<T>().add(self.view.chunk.location(self.start).row_in_page()) }
    }

    /// # Safety
    /// `column` is current.
    #[inline(always)]
    unsafe fn column(self, column: ColumnRef) -> &'a Column {
        // SAFETY: The ids of columns last until a relocation, after which they are located again.
        unsafe { self.view.storage.pages.columns.get_unchecked(column.id.index()) }
    }

    #[inline(always)]
    fn chunk_value<T: ChunkComponent>(self, column: ColumnRef) -> &'a AccessCell<Option<T>> {
        self.view.column(column).chunk_value(self.view.chunk)
    }
}

/// The items of a [`QueryData`] whose cursor is its slices. `$split` is `None` only when empty.
macro_rules! fetch {
    (|$columns:pat_param, $run:ident| $slices:expr, |$rest:ident| $split:expr) => {
        type Cursor<'a> = Self::Slices<'a>;

        #[inline(always)]
        unsafe fn slices<'a>($columns: Self::Columns, $run: RowRun<'a>) -> Self::Slices<'a> {
            $slices
        }

        #[inline(always)]
        unsafe fn cursor<'a>($columns: Self::Columns, $run: RowRun<'a>) -> Self::Cursor<'a> {
            $slices
        }

        #[inline(always)]
        unsafe fn pop<'a>($rest: &mut Self::Cursor<'a>) -> Self::Item<'a> {
            let first: Option<Self::Item<'a>> = $split;
            // SAFETY: The caller promises that a row is left.
            unsafe { first.unwrap_unchecked() }
        }
    };
}

/// The items of a [`QueryData`] that fetches a column of values.
macro_rules! column_of {
    ($value:ty) => {
        const HAS_VECTORS: bool = is_made_of_vectors::<$value>();

        #[inline(always)]
        fn prefetch(column: ColumnRef, view: ChunkView<'_>, row: usize) {
            let row_in_page = view.chunk.location(row).row_in_page();
            prefetch_value(column.data.cast::<$value>().wrapping_add(row_in_page));
        }
    };
}

impl ReadOnlyData for Entity {}
impl QueryData for Entity {
    type Item<'a> = Entity;
    type Slices<'a> = &'a [Entity];
    type ReadOnly = Self;
    const SPANS_CHUNKS: bool = true;
    fetch!(
        |(), run| {
            let first = run.view.chunk.location(run.start);
            &run.view.storage.pages.pages[first.page()].entities[first.row_in_page()..][..run.len]
        },
        |rest| rest.split_off_first().copied()
    );

    #[inline(always)]
    fn prefetch((): (), view: ChunkView<'_>, row: usize) {
        let entities = &view.storage.pages.pages[view.chunk.page()].entities;
        prefetch_value(entities.as_ptr().wrapping_add(view.chunk.location(row).row_in_page()));
    }
}

impl<T: Component> ReadOnlyData for &T {}
impl<T: Component> QueryData for &T {
    type Item<'a> = &'a T;
    type Slices<'a> = &'a [T];
    type ReadOnly = Self;
    const SPANS_CHUNKS: bool = true;
    column_of!(T);
    fetch!(
        // SAFETY: The rows are in use and so initialized, and the caller rules out writers.
        |column, run| unsafe { slice::from_raw_parts(run.first(column), run.len) },
        |rest| rest.split_off_first()
    );
}

impl<T: Component> QueryData for Mut<'_, T> {
    type Item<'a> = Mut<'a, T>;
    type Slices<'a> = Mut<'a, [T]>;
    type ReadOnly = &'static T;
    column_of!(T);
    fetch!(
        |column, run| {
            require_mutable::<T>();
            // SAFETY: The rows are initialized, and the caller rules out every other borrow.
            let value = unsafe { slice::from_raw_parts_mut(run.first(column), run.len) };
            // SAFETY: The caller's columns are current.
            let (stored, chunk) = (unsafe { run.column(column) }, run.view.chunk);
            let column = (run.marks_rows || stored.marks.get().is_some()).then_some(stored);
            let (version, now) = (stored.version(chunk), run.view.versions.now);
            let marker = Marker { version, column, chunk, now, row: run.start };
            Mut { value, marker, unmarked: run.len }
        },
        |rest| rest.split_off_first()
    );
}

impl<T: Component> QueryData for &mut T {
    type Item<'a> = &'a mut T;
    type Slices<'a> = &'a mut [T];
    type ReadOnly = &'static T;
    const SPANS_CHUNKS: bool = true;
    column_of!(T);
    fetch!(
        |column, run| {
            // SAFETY: The caller's columns are current.
            let (stored, first) = (unsafe { run.column(column) }, run.view.chunk);
            if run.marks_rows {
                stored.mark_range(first, run.start..run.start + run.len, run.view.versions.now);
            } else {
                stored.mark_changed(first, run.view.versions.now);
                for later in 1..run.len.div_ceil(CHUNK_ROWS) {
                    stored.mark_changed(first.offset(later), run.view.versions.now);
                }
            }
            require_mutable::<T>();
            // SAFETY: The rows are initialized, and the caller rules out every other borrow.
            unsafe { slice::from_raw_parts_mut(run.first(column), run.len) }
        },
        |rest| rest.split_off_first_mut()
    );

    #[inline(always)]
    fn mark_changed(column: ColumnRef, view: ChunkView<'_>) {
        view.column(column).mark_changed(view.chunk, view.versions.now);
    }
}

impl<T: Enableable> QueryData for Toggle<'_, T> {
    type Item<'a> = Toggle<'a, T>;
    type Slices<'a> = Toggles<'a, T>;
    type ReadOnly = AnyState<T>;
    column_of!(T);
    fetch!(
        |column, run| {
            require_enable_bits::<T>();
            let window = run.view.chunk.window();
            // SAFETY: The column is current, and is that of `T`, so it has bits for each window.
            let of_chunk = unsafe { run.column(column).enable_bits.get_unchecked(window) };
            // SAFETY: `Mut<T>` declares the same borrow, and a disabled value is still initialized.
            let values = unsafe { Mut::<T>::slices(column, run) };
            Toggles { values, bits: Bits { of_chunk, not_send: PhantomData } }
        },
        |rest| {
            // SAFETY: The caller promises that a row is left.
            unsafe { std::hint::assert_unchecked(rest.len() > 0) };
            rest.next()
        }
    );
}

impl<T: Enableable> ReadOnlyData for AnyState<T> {}
impl<T: Enableable> QueryData for AnyState<T> {
    type Item<'a> = (&'a T, bool);
    type Slices<'a> = (&'a [T], bool);
    type ReadOnly = Self;
    column_of!(T);
    fetch!(
        |column, run| {
            let is_enabled = run.view.enabled_rows::<T>(column).contains(run.start);
            // SAFETY: `&T` declares the same borrow, and a disabled value is still initialized.
            (unsafe { <&T>::slices(column, run) }, is_enabled)
        },
        |rest| rest.0.split_off_first().map(|value| (value, rest.1))
    );
}

impl<T: SharedComponent> ReadOnlyData for &Shared<T> {}
impl<T: SharedComponent> QueryData for &Shared<T> {
    type Item<'a> = &'a T;
    type Slices<'a> = &'a T;
    type ReadOnly = Self;
    fetch!(
        |column, run| {
            let component = run.view.column(column).component;
            let value = run.view.storage.shared_as(run.view.chunk, component);
            value.expect("the chunk has the component")
        },
        |value| Some(*value)
    );
}

impl<T: ChunkComponent> ReadOnlyData for &PerChunk<T> {}
impl<T: ChunkComponent> QueryData for &PerChunk<T> {
    type Item<'a> = Option<&'a T>;
    type Slices<'a> = Option<&'a T>;
    type ReadOnly = Self;
    fetch!(|column, run| run.chunk_value(column).get().as_ref(), |value| Some(*value));
}

impl<T: ChunkComponent> QueryData for &mut PerChunk<T> {
    type Item<'a> = Option<&'a T>;
    type Slices<'a> = &'a mut Option<T>;
    type ReadOnly = &'static PerChunk<T>;
    type Cursor<'a> = Option<&'a T>;

    #[inline(always)]
    unsafe fn slices<'a>(column: ColumnRef, run: RowRun<'a>) -> Self::Slices<'a> {
        run.view.column(column).mark_changed(run.view.chunk, run.view.versions.now);
        // SAFETY: The caller rules out other borrows of the chunk, through other runs too.
        unsafe { run.chunk_value(column).get_unchecked_mut() }
    }

    #[inline(always)]
    unsafe fn cursor<'a>(column: ColumnRef, run: RowRun<'a>) -> Self::Cursor<'a> {
        run.chunk_value(column).get().as_ref()
    }

    #[inline(always)]
    unsafe fn pop<'a>(value: &mut Self::Cursor<'a>) -> Self::Item<'a> {
        *value
    }
}

/// Whether an optional term holds in a run, which its breaks make the same for all rows.
#[inline(always)]
fn holds<D: Term>(columns: D::Columns, run: RowRun<'_>) -> bool {
    D::rows(columns, run.view).contains(if D::MASKED { run.start } else { 0 })
}

impl<D: ReadOnlyData> ReadOnlyData for Option<D> {}
impl<D: QueryData> QueryData for Option<D> {
    type Item<'a> = Option<D::Item<'a>>;
    type Slices<'a> = Option<D::Slices<'a>>;
    type Cursor<'a> = Option<D::Cursor<'a>>;
    type ReadOnly = Option<D::ReadOnly>;
    const HAS_VECTORS: bool = D::HAS_VECTORS;

    #[inline(always)]
    unsafe fn slices<'a>(columns: Self::Columns, run: RowRun<'a>) -> Self::Slices<'a> {
        // SAFETY: `D` holds in the run, and our caller's promise covers the borrows it declared.
        holds::<D>(columns, run).then(|| unsafe { D::slices(columns, run) })
    }

    #[inline(always)]
    unsafe fn cursor<'a>(columns: Self::Columns, run: RowRun<'a>) -> Self::Cursor<'a> {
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
        declared!([$($name: QueryData),*] ($($name,)*););

        impl<$($name: ReadOnlyData),*> ReadOnlyData for ($($name,)*) {}

        #[allow(clippy::unused_unit)]
        impl<$($name: QueryData),*> QueryData for ($($name,)*) {
            type Item<'a> = ($($name::Item<'a>,)*);
            type Slices<'a> = ($($name::Slices<'a>,)*);
            type Cursor<'a> = ($($name::Cursor<'a>,)*);
            type ReadOnly = ($($name::ReadOnly,)*);
            const SPANS_CHUNKS: bool = true $(&& $name::SPANS_CHUNKS)*;
            const HAS_VECTORS: bool = false $(|| $name::HAS_VECTORS)*;

            #[inline(always)]
            fn mark_changed(_columns: Self::Columns, _chunk: ChunkView<'_>) {
                $($name::mark_changed(_columns.$index, _chunk);)*
            }

            #[inline(always)]
            unsafe fn slices<'a>(_columns: Self::Columns, _run: RowRun<'a>) -> Self::Slices<'a> {
                ($(
                    // SAFETY: The caller's promise covers each part, and a query whose parts
                    // conflict with each other is refused when it is made.
                    unsafe { $name::slices(_columns.$index, _run) },
                )*)
            }

            #[inline(always)]
            unsafe fn cursor<'a>(_columns: Self::Columns, _run: RowRun<'a>) -> Self::Cursor<'a> {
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

/// Query data that yields whether the entity has `T` (enabled, if it is enableable).
pub struct Has<T>(PhantomData<fn() -> T>);

impl<T: AnyComponent> Term for Has<T> {
    crate::delegate_term!(Option<With<T>>);
}

impl<T: AnyComponent> ReadOnlyData for Has<T> {}
impl<T: AnyComponent> QueryData for Has<T> {
    type Item<'a> = bool;
    type Slices<'a> = bool;
    type ReadOnly = Self;
    fetch!(|column, run| holds::<With<T>>(column, run), |has| Some(*has));
}

/// The storage, as a [`RelationView`] yields it.
#[derive(Clone, Copy)]
pub struct StorageView<'a>(pub(crate) &'a Storage);

/// A term through which the data of `R`'s pairs may be read.
pub struct RelationView<R>(PhantomData<fn() -> R>);

impl<R: Relation> Term for RelationView<R> {
    type Columns = ();
    const MASKED: bool = false;

    fn declare(access: &mut QueryAccess) -> ArchetypeFilter {
        access.borrow_relation::<R>(false);
        ArchetypeFilter::any()
    }

    fn locate(_page: PageView<'_>) {}

    #[inline(always)]
    fn rows((): (), _chunk: ChunkView<'_>) -> RowMask {
        RowMask::ALL
    }
}

impl<R: Relation> ReadOnlyData for RelationView<R> {}
impl<R: Relation> QueryData for RelationView<R> {
    type Item<'a> = StorageView<'a>;
    type Slices<'a> = StorageView<'a>;
    type ReadOnly = Self;
    const SPANS_CHUNKS: bool = true;
    fetch!(|(), run| StorageView(run.view.storage), |view| Some(*view));
}

/// The items of a [`Term`] that selects and borrows what another does.
#[doc(hidden)]
#[macro_export]
macro_rules! delegate_term {
    ($parts:ty) => {
        type Columns = <$parts as $crate::__derive::Term>::Columns;
        const MASKED: bool = <$parts as $crate::__derive::Term>::MASKED;
        const READS_VERSIONS: bool = <$parts as $crate::__derive::Term>::READS_VERSIONS;

        fn declare(
            access: &mut $crate::__derive::QueryAccess,
        ) -> $crate::__derive::ArchetypeFilter {
            <$parts as $crate::__derive::Term>::declare(access)
        }

        fn locate(page: $crate::__derive::PageView<'_>) -> Self::Columns {
            <$parts as $crate::__derive::Term>::locate(page)
        }

        #[inline(always)]
        fn rows(
            columns: Self::Columns,
            chunk: $crate::__derive::ChunkView<'_>,
        ) -> $crate::__derive::RowMask {
            <$parts as $crate::__derive::Term>::rows(columns, chunk)
        }

        #[inline(always)]
        fn holds(
            columns: Self::Columns,
            chunk: $crate::__derive::ChunkView<'_>,
            row: usize,
        ) -> bool {
            <$parts as $crate::__derive::Term>::holds(columns, chunk, row)
        }

        #[inline(always)]
        fn breaks(
            columns: Self::Columns,
            chunk: $crate::__derive::ChunkView<'_>,
        ) -> $crate::__derive::RowMask {
            <$parts as $crate::__derive::Term>::breaks(columns, chunk)
        }
    };
}

/// Makes a type query data that fetches `parts`, and repacks what those yield. `read_only` is such
/// a type too, with the read-only form of those parts, or the type itself.
#[doc(hidden)]
#[macro_export]
macro_rules! delegate_query_data {
    (
        $(#[$attribute:meta])*
        impl[$($generics:tt)*] $type:ty where [$($bounds:tt)*] {
            parts: $parts:ty,
            read_only: $read_only:ty,
            item<$a:lifetime>: $item:ty = $make_item:expr,
            slices<$b:lifetime>: $slices:ty = $make_slices:expr $(,)?
        }
    ) => {
        $(#[$attribute])*
        const _: () = {
            use ::core::marker::PhantomData as __Phantom;
            use $crate::__derive::{ChunkView as __Chunk, Declared as __Declared, RowRun as __Run};
            use $crate::QueryData as __Data;

            impl<$($generics)*> $crate::__derive::Term for $type where $($bounds)* {
                $crate::delegate_term!($parts);
            }

            // SAFETY: It declares and fetches the same parts, and `read_only` is checked below.
            unsafe impl<$($generics)*> __Declared for $type where $($bounds)* {
                type Parts = $parts;
            }

            fn _read_only_has_the_same_parts<$($generics)*>(
                parts: __Phantom<<$parts as __Data>::ReadOnly>,
            ) -> __Phantom<<$read_only as __Declared>::Parts> where $($bounds)* {
                parts
            }

            impl<$($generics)*> __Data for $type where $($bounds)* {
                type Item<$a> = $item;
                type Slices<$b> = $slices;
                type ReadOnly = $read_only;
                type Cursor<'__c> = <$parts as __Data>::Cursor<'__c>;
                const SPANS_CHUNKS: bool = <$parts as __Data>::SPANS_CHUNKS;
                const HAS_VECTORS: bool = <$parts as __Data>::HAS_VECTORS;

                #[inline(always)]
                unsafe fn slices<$b>(columns: Self::Columns, run: __Run<$b>) -> Self::Slices<$b> {
                    let make: fn(<$parts as __Data>::Slices<$b>) -> $slices = $make_slices;
                    // SAFETY: The caller's promise covers the parts.
                    make(unsafe { <$parts as __Data>::slices(columns, run) })
                }

                #[inline(always)]
                unsafe fn cursor<'__c>(columns: Self::Columns, run: __Run<'__c>) -> Self::Cursor<'__c> {
                    // SAFETY: As in `slices`.
                    unsafe { <$parts as __Data>::cursor(columns, run) }
                }

                #[inline(always)]
                unsafe fn pop<$a>(cursor: &mut Self::Cursor<$a>) -> Self::Item<$a> {
                    let make: fn(<$parts as __Data>::Item<$a>) -> $item = $make_item;
                    // SAFETY: The cursor is that of the parts.
                    make(unsafe { <$parts as __Data>::pop(cursor) })
                }

                #[inline(always)]
                fn mark_changed(columns: Self::Columns, chunk: __Chunk<'_>) {
                    <$parts as __Data>::mark_changed(columns, chunk);
                }

                #[inline(always)]
                fn prefetch(columns: Self::Columns, chunk: __Chunk<'_>, row: usize) {
                    <$parts as __Data>::prefetch(columns, chunk, row);
                }

                #[inline(always)]
                fn spread_cursor<'__c>(
                    cursor: Self::Cursor<'__c>,
                    len: usize,
                    body: &mut impl FnMut(Self::Cursor<'__c>, usize),
                ) {
                    <$parts as __Data>::spread_cursor(cursor, len, body);
                }
            }
        };
    };
}

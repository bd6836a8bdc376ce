//! What the parts of a query have in common: each one selects rows.

use super::access::{ArchetypeFilter, QueryAccess};
use crate::base::memory::Address;
use crate::layout::ids::{ChunkId, ColumnId, PageId};
use crate::layout::mask::RowMask;
use crate::layout::page::Column;
use crate::layout::storage::Storage;
use crate::types::info::{ComponentInfo, Erase};
use crate::{
    AnyState, ChunkComponent, Component, Enableable, Entity, Mut, PerChunk, Shared,
    SharedComponent, Toggle,
};

/// The sealed base of data and filters. Soundness rests on `declare` naming all that a term touches.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of a query",
    note = "write `Query<(&A, &mut B), (With<C>, Without<D>)>`: what to fetch, and then the filters",
    note = "`Added<T>` and `Removed<T>` are events: take an `EventReader<Added<T>>`, and mark `T` as `#[component(track_added)]`"
)]
pub trait Term {
    /// What is looked up once for each page and cached.
    type Columns: Copy + Default + Send + Sync + 'static;
    /// Whether `rows` or `breaks` can tell apart the rows or chunks of a matching archetype.
    const MASKED: bool;
    const READS_VERSIONS: bool = false;

    /// Adds the term's borrows to `access`, and returns the archetypes that it can hold for.
    fn declare(access: &mut QueryAccess) -> ArchetypeFilter;

    fn locate(page: PageView<'_>) -> Self::Columns;

    /// The rows for which the term holds, in a chunk of any archetype.
    fn rows(columns: Self::Columns, chunk: ChunkView<'_>) -> RowMask;

    /// Whether `rows` has this row. A term overrides it where one row is cheaper than all.
    #[inline(always)]
    fn holds(columns: Self::Columns, chunk: ChunkView<'_>, row: usize) -> bool {
        Self::rows(columns, chunk).contains(row)
    }

    /// The rows at which a run has to end, because an optional term comes or goes there.
    #[inline(always)]
    fn breaks(_columns: Self::Columns, _chunk: ChunkView<'_>) -> RowMask {
        RowMask::NONE
    }
}

/// The change versions that a query works with.
#[derive(Clone, Copy)]
pub struct Versions {
    /// What was written later than this counts as changed.
    pub last_run: u64,
    /// What the query's own writes are marked with.
    pub now: u64,
}

#[derive(Clone, Copy)]
pub struct PageView<'a> {
    pub(crate) storage: &'a Storage,
    pub(crate) page: PageId,
    /// Whether the query writes chunk values, so that `Changed` has to select whole chunks.
    pub(crate) is_by_chunk: bool,
}

#[derive(Clone, Copy)]
pub struct ChunkView<'a> {
    pub(crate) storage: &'a Storage,
    pub(crate) chunk: ChunkId,
    pub(crate) versions: Versions,
}

/// One component in one page. The default is in no chunk.
#[derive(Clone, Copy)]
pub struct ColumnRef {
    pub(crate) data: Address,
    pub(super) id: ColumnId,
}

impl Default for ColumnRef {
    fn default() -> Self {
        Self { data: Address(std::ptr::NonNull::dangling()), id: ColumnId::default() }
    }
}

impl PageView<'_> {
    pub(crate) fn column(self, info: &ComponentInfo) -> ColumnRef {
        let Some(component) = self.storage.registry.component_id(info.type_id) else {
            return ColumnRef::default();
        };
        let id = self.storage.pages.column_id(self.page, component);
        ColumnRef { data: self.storage.pages.columns[id].data, id }
    }
}

impl<'a> ChunkView<'a> {
    #[inline(always)]
    pub(crate) fn column(self, column: ColumnRef) -> &'a Column {
        &self.storage.pages.columns[column.id]
    }

    #[inline(always)]
    pub(crate) fn present_rows(self, column: ColumnRef) -> RowMask {
        RowMask::all_if(self.column(column).is_in(self.chunk))
    }

    /// The rows that have `T`, switched on if it can be switched.
    #[inline(always)]
    pub(crate) fn enabled_rows<T: Erase>(self, column: ColumnRef) -> RowMask {
        if T::INFO.enableable {
            self.column(column).enabled_rows(self.chunk)
        } else {
            self.present_rows(column)
        }
    }
}

/// Terms that need one component. A line gives how the term borrows that, its `MASKED`, the method
/// of [`ChunkView`] that finds its rows, and any further items.
macro_rules! component_terms {
    ($(
        [$bound:ident] $term:ty => $borrow:ident $component:ty, $masked:expr, $rows:path
        $({ $($more:item)* })?;
    )*) => {$(
        impl<T: $bound> Term for $term {
            type Columns = ColumnRef;
            const MASKED: bool = $masked;

            fn declare(access: &mut QueryAccess) -> ArchetypeFilter {
                access.$borrow(<$component>::INFO);
                ArchetypeFilter::has(<$component>::INFO, true)
            }

            fn locate(page: PageView<'_>) -> ColumnRef {
                page.column(<$component>::INFO)
            }

            #[inline(always)]
            fn rows(column: ColumnRef, chunk: ChunkView<'_>) -> RowMask {
                $rows(chunk, column)
            }

            $($($more)*)?
        }
    )*};
}
pub(super) use component_terms;

component_terms! {
    [Component] &T => read T, T::INFO.enableable, ChunkView::enabled_rows::<T>;
    [Component] &mut T => write T, T::INFO.enableable, ChunkView::enabled_rows::<T>;
    [Component] Mut<'_, T> => write T, T::INFO.enableable, ChunkView::enabled_rows::<T>;
    [Enableable] Toggle<'_, T> => write T, false, ChunkView::present_rows;
    [SharedComponent] &Shared<T> => read Shared<T>, false, ChunkView::present_rows;
    [ChunkComponent] &PerChunk<T> => read PerChunk<T>, false, ChunkView::present_rows;
    [ChunkComponent] &mut PerChunk<T> => write PerChunk<T>, false, ChunkView::present_rows;
    [Enableable] AnyState<T> => read T, true, ChunkView::present_rows {
        #[inline(always)]
        fn breaks(column: ColumnRef, chunk: ChunkView<'_>) -> RowMask {
            chunk.enabled_rows::<T>(column).edges()
        }
    };
}

impl Term for Entity {
    type Columns = ();
    const MASKED: bool = false;

    fn declare(_access: &mut QueryAccess) -> ArchetypeFilter {
        ArchetypeFilter::any()
    }

    fn locate(_page: PageView<'_>) {}

    #[inline(always)]
    fn rows((): (), _chunk: ChunkView<'_>) -> RowMask {
        RowMask::ALL
    }
}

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

macro_rules! tuple_term {
    ($($name:ident $value:ident $index:tt),*) => {
        #[allow(clippy::unused_unit)]
        impl<$($name: Term),*> Term for ($($name,)*) {
            type Columns = ($($name::Columns,)*);
            const MASKED: bool = false $(|| $name::MASKED)*;
            const READS_VERSIONS: bool = false $(|| $name::READS_VERSIONS)*;

            fn declare(_access: &mut QueryAccess) -> ArchetypeFilter {
                ArchetypeFilter::any()$(.and($name::declare(_access)))*
            }

            fn locate(_page: PageView<'_>) -> Self::Columns {
                ($($name::locate(_page),)*)
            }

            #[inline(always)]
            fn rows(_columns: Self::Columns, _chunk: ChunkView<'_>) -> RowMask {
                RowMask::ALL $(& $name::rows(_columns.$index, _chunk))*
            }

            #[inline(always)]
            fn holds(_columns: Self::Columns, _chunk: ChunkView<'_>, _row: usize) -> bool {
                true $(&& $name::holds(_columns.$index, _chunk, _row))*
            }

            #[inline(always)]
            fn breaks(_columns: Self::Columns, _chunk: ChunkView<'_>) -> RowMask {
                RowMask::NONE $(| $name::breaks(_columns.$index, _chunk))*
            }
        }
    };
}

crate::for_each_tuple!(tuple_term);

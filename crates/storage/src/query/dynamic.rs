//! The terms of a query that is built at run time, and the rows that they select.

use std::fmt;
use std::ops::Range;

use super::access::{ArchetypeFilter, QueryAccess};
use super::cache::Matches;
use crate::layout::ids::ChunkId;
use crate::layout::mask::RowMask;
use crate::layout::page::Column;
use crate::layout::storage::Storage;
use crate::parallel::pace::Pace;
use crate::types::registry::ComponentId;
use crate::{ComponentType, ReflectError};

/// The terms of a query over components that are chosen at run time.
///
/// Each `read` or `write` term is a column of the query's chunks, in the order of the calls. As in
/// any query, a component that is switched off counts as absent.
///
/// ```
/// # use throng::prelude::*;
/// use throng::{ComponentType, QueryBuilder};
///
/// #[derive(Component)]
/// struct Age(u32);
/// #[derive(Component)]
/// struct Immortal;
///
/// let mut world = World::new();
/// let (man, elf) = (world.spawn(Age(30)), world.spawn((Age(30), Immortal)));
/// let mut mortals = QueryBuilder::new()
///     .write(ComponentType::of::<Age>())
///     .without(ComponentType::of::<Immortal>())
///     .build()?;
/// for mut chunk in mortals.query_mut(&mut world).chunks() {
///     let [mut ages] = chunk.split();
///     ages.slice_mut::<Age>()?.iter_mut().for_each(|age| age.0 += 1);
/// }
/// assert_eq!([man, elf].map(|it| world.get::<Age>(it).unwrap().0), [31, 30]);
/// # Ok::<(), throng::ReflectError>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct QueryBuilder {
    columns: Vec<DynamicTerm>,
    filters: Vec<DynamicTerm>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct DynamicTerm {
    pub(super) component: ComponentType,
    pub(super) writes: bool,
    test: Test,
    /// `None` while no entity has had the component.
    pub(super) id: Option<ComponentId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Test {
    Has,
    MayHave,
    Lacks,
    HasChanged,
}

impl QueryBuilder {
    /// A query of all entities, with no columns.
    pub fn new() -> Self {
        Self::default()
    }

    /// Requires a component and reads it, as `&T` does.
    pub fn read(self, component: ComponentType) -> Self {
        self.column(component, Test::Has, false)
    }

    /// Requires a component and may write it, as [`Mut<T>`](crate::Mut) does.
    pub fn write(self, component: ComponentType) -> Self {
        self.column(component, Test::Has, true)
    }

    /// Reads a component where there is one, as `Option<&T>` does.
    pub fn read_optional(self, component: ComponentType) -> Self {
        self.column(component, Test::MayHave, false)
    }

    /// May write a component where there is one.
    pub fn write_optional(self, component: ComponentType) -> Self {
        self.column(component, Test::MayHave, true)
    }

    /// As [`With`](crate::With).
    pub fn with(self, component: ComponentType) -> Self {
        self.filter(component, Test::Has)
    }

    /// As [`Without`](crate::Without).
    pub fn without(self, component: ComponentType) -> Self {
        self.filter(component, Test::Lacks)
    }

    /// As [`Changed`](crate::Changed).
    pub fn changed(self, component: ComponentType) -> Self {
        self.filter(component, Test::HasChanged)
    }

    /// Fails if a component is written and is in another column too, or can only be changed by
    /// inserting it, as a shared one or [`ChildOf`](crate::ChildOf).
    pub fn build(&self) -> Result<DynamicQueryState, ReflectError> {
        for written in self.columns.iter().filter(|it| it.writes).map(|it| it.component) {
            if !written.0.is_mutable {
                return Err(
                    written.refuse("a run-time query can only read it; use `World::set_value`")
                );
            } else if self.columns.iter().filter(|it| it.component == written).count() > 1 {
                return Err(written.refuse(
                    "the query writes it and borrows it once more; keep only the `write`",
                ));
            }
        }
        let matches = Matches::new(self.access(), "DynamicQuery");
        let is_masked =
            self.terms().any(|it| it.component.0.enableable || it.test == Test::HasChanged);
        let selector = Selector { terms: self.clone(), matches, is_masked };
        Ok(DynamicQueryState { selector, pace: Pace::default(), last_run: 0 })
    }

    fn column(mut self, component: ComponentType, test: Test, writes: bool) -> Self {
        self.columns.push(DynamicTerm { component, writes, test, id: None });
        self
    }

    fn filter(mut self, component: ComponentType, test: Test) -> Self {
        self.filters.push(DynamicTerm { component, writes: false, test, id: None });
        self
    }

    fn terms(&self) -> impl Iterator<Item = &DynamicTerm> {
        self.columns.iter().chain(&self.filters)
    }

    fn access(&self) -> QueryAccess {
        let mut access = QueryAccess::default();
        for &DynamicTerm { component, writes, .. } in &self.columns {
            if writes { access.write(component.0) } else { access.read(component.0) }
        }
        for &DynamicTerm { component, test, .. } in &self.filters {
            if test == Test::HasChanged {
                access.watch(component.0);
                access.reads_versions = true;
            } else {
                access.inspect_enable_bits(component.0);
            }
        }
        let conditions = self.terms().map(|&DynamicTerm { component, test, .. }| match test {
            Test::Has | Test::HasChanged => ArchetypeFilter::has(component.0, true),
            Test::Lacks if !component.0.enableable => ArchetypeFilter::has(component.0, false),
            Test::Lacks | Test::MayHave => ArchetypeFilter::any(),
        });
        access.archetypes = conditions.fold(ArchetypeFilter::any(), ArchetypeFilter::and);
        access
    }
}

/// A query from a [`QueryBuilder`], with its cache. Run it on a world, or give it to a system with
/// `with_query`.
///
/// It belongs to the first world that it is used on, and panics if it is given another.
pub struct DynamicQueryState {
    pub(crate) selector: Selector,
    pub(super) pace: Pace,
    pub(crate) last_run: u64,
}

impl DynamicQueryState {
    #[doc(hidden)]
    pub fn access(&self) -> QueryAccess {
        self.selector.terms.access()
    }
}

impl fmt::Debug for DynamicQueryState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.selector.terms.terms().map(|it| it.component)).finish()
    }
}

/// Finds the rows of a query. No two of its columns conflict, and only mutable ones are written.
pub(crate) struct Selector {
    terms: QueryBuilder,
    pub(crate) matches: Matches,
    /// Whether it can tell apart the rows of a matching chunk.
    is_masked: bool,
}

impl Selector {
    /// Panics at another world.
    #[inline]
    #[track_caller]
    pub(super) fn update(&mut self, storage: &Storage) {
        if !self.matches.is_current(storage) {
            self.matches.enter(storage);
            self.matches.catch_up(storage);
            for term in self.terms.columns.iter_mut().chain(&mut self.terms.filters) {
                term.id = storage.registry.component_id(term.component.0.type_id);
            }
        }
    }

    #[inline]
    pub(super) fn columns(&self) -> &[DynamicTerm] {
        &self.terms.columns
    }

    pub(super) fn written(&self) -> Option<ComponentType> {
        self.columns().iter().find(|it| it.writes).map(|it| it.component)
    }

    pub(crate) fn reads_versions(&self) -> bool {
        self.terms.filters.iter().any(|it| it.test == Test::HasChanged)
    }

    /// The selected rows of a matching chunk, and those at which an optional column comes or goes.
    pub(super) fn rows(&self, storage: &Storage, chunk: ChunkId, last_run: u64) -> [RowMask; 2] {
        let (mut rows, mut breaks) = (RowMask::first(storage.chunks[chunk].len()), RowMask::NONE);
        for term in self.terms.terms().filter(|_| self.is_masked) {
            let Some(column) = term.column(storage, chunk) else { continue };
            match term.test {
                Test::Has => rows = rows & column.enabled_rows(chunk),
                Test::MayHave => breaks = breaks | column.enabled_rows(chunk).edges(),
                Test::Lacks => rows = rows & !column.enabled_rows(chunk),
                Test::HasChanged => rows = rows & storage.changed_rows(column, chunk, last_run),
            }
        }
        [rows, breaks]
    }

    /// The same as runs of neighbouring rows, which are chosen up front.
    #[inline]
    pub(super) fn runs(
        &self,
        storage: &Storage,
        chunk: ChunkId,
        last_run: u64,
    ) -> impl Iterator<Item = Range<usize>> + use<> {
        let mut whole = (!self.is_masked).then(|| 0..storage.chunks[chunk].len());
        let mut ends = self.is_masked.then(|| {
            let [rows, breaks] = self.rows(storage, chunk, last_run);
            rows.run_ends(breaks)
        });
        std::iter::from_fn(move || {
            let Some([firsts, lasts]) = &mut ends else { return whole.take() };
            Some(firsts.pop_first()?..lasts.pop_first()? + 1)
        })
    }
}

impl DynamicTerm {
    #[inline]
    pub(super) fn column<'a>(&self, storage: &'a Storage, chunk: ChunkId) -> Option<&'a Column> {
        Some(storage.pages.column(chunk.page(), self.id?))
    }
}

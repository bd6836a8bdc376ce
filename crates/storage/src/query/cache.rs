//! The chunks that a query matches and the addresses of their columns, kept from use to use.

use std::any::Any;
use std::ops::{Deref, DerefMut};

use super::access::{ArchetypeFilter, QueryAccess};
use super::delivery::Delivery;
use super::term::{PageView, Term};
use super::top_down::TopDown;
use crate::base::ids::IdVec;
use crate::base::type_map::TypeMap;
use crate::layout::ids::{ArchetypeId, ChunkId, PageId};
use crate::layout::mask::set_bits;
use crate::layout::storage::{Storage, WorldId};
use crate::parallel::pace::Pace;

pub(crate) struct Cache<Columns> {
    pub(crate) matches: Matches,
    /// For each page with a matching chunk; stale or default for the others.
    pub(crate) columns: IdVec<PageId, Columns>,
    pub(crate) cost: Pace,
    /// The sort buffer for delivering events.
    pub(crate) deliveries: Vec<Delivery>,
    pub(crate) top_down: Option<Box<TopDown>>,
}

/// The part of a cache that is the same for all query types.
#[derive(Default)]
pub(crate) struct Matches {
    filter: ArchetypeFilter,
    writes_chunk_values: bool,
    world: Option<WorldId>,
    archetypes: Vec<ArchetypeId>,
    archetypes_seen: usize,
    compactions: u64,
    layout_version: u64,
    /// `None` until the chunks have been listed.
    relocations: Option<u64>,
    timeline: u64,
    /// For each page, a bit for each matching chunk.
    pub(crate) windows: IdVec<PageId, u64>,
    /// First the `len` matching chunks by rank, then the lists of narrowed queries.
    pub(crate) chunks: Vec<ChunkId>,
    pub(crate) len: usize,
    /// Whether the matching chunks are also in the order of their ids.
    pub(crate) is_in_id_order: bool,
}

impl QueryAccess {
    /// That of a query's terms.
    pub fn of<T: Term>() -> Self {
        let mut access = Self::default();
        access.reads_versions = T::READS_VERSIONS;
        access.archetypes = T::declare(&mut access);
        access
    }
}

impl<Columns: Copy + Default> Cache<Columns> {
    /// Panics if the query would borrow one component mutably and once more.
    #[track_caller]
    pub(crate) fn new<T: Term<Columns = Columns>>() -> Self {
        let matches = Matches::new(QueryAccess::of::<T>(), std::any::type_name::<T>());
        Self {
            matches,
            columns: IdVec::default(),
            cost: Pace::default(),
            deliveries: Vec::new(),
            top_down: None,
        }
    }

    /// Only the check is inlined, so that a loop over the query can keep its fields in registers.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn update<T: Term<Columns = Columns>>(&mut self, storage: &Storage) {
        if !self.matches.is_current(storage) {
            self.catch_up::<T>(storage);
        }
    }

    #[inline(never)]
    #[track_caller]
    fn catch_up<T: Term<Columns = Columns>>(&mut self, storage: &Storage) {
        self.matches.enter(storage);
        if self.matches.catch_up(storage) {
            self.columns.resize(self.matches.windows.len(), Columns::default());
            for (page, _) in self.matches.windows.entries().filter(|(_, windows)| **windows != 0) {
                let is_by_chunk = self.matches.writes_chunk_values;
                self.columns[page] = T::locate(PageView { storage, page, is_by_chunk });
            }
        }
    }
}

impl Matches {
    #[track_caller]
    pub(super) fn new(access: QueryAccess, query: &str) -> Self {
        if let Some(component) = access.inner_conflict() {
            panic!(
                "the query `{query}` borrows `{component}` mutably and once more; \
                 keep only the mutable borrow"
            );
        }
        let writes_chunk_values = access.writes_chunk_values();
        Self { filter: access.archetypes, writes_chunk_values, ..Self::default() }
    }

    /// Whether it is new, or was first used on this world.
    pub(crate) fn is_for(&self, storage: &Storage) -> bool {
        self.world.as_ref().is_none_or(|world| *world == storage.identity)
    }

    /// Panics at another world. Returns true, and forgets its chunks, if the world has been restored.
    #[inline]
    #[track_caller]
    pub(crate) fn enter(&mut self, storage: &Storage) -> bool {
        assert!(
            *self.world.get_or_insert_with(|| storage.identity.clone()) == storage.identity,
            "this `QueryState` was first used on another world; make one for each world"
        );
        let is_restored = self.timeline != storage.timeline;
        if is_restored {
            (self.timeline, self.relocations) = (storage.timeline, None);
        }
        is_restored
    }

    #[inline(always)]
    pub(super) fn is_current(&self, storage: &Storage) -> bool {
        self.world.as_ref() == Some(&storage.identity)
            && self.timeline == storage.timeline
            && self.layout_version == storage.layout_version
            && self.relocations == Some(storage.pages.relocations)
    }

    /// Returns whether the columns have to be located again.
    pub(super) fn catch_up(&mut self, storage: &Storage) -> bool {
        if std::mem::replace(&mut self.compactions, storage.compactions) != storage.compactions {
            self.archetypes.clear();
            (self.archetypes_seen, self.relocations) = (0, None);
        }
        let all = &storage.archetypes.list;
        for id in (self.archetypes_seen..all.len()).map(ArchetypeId::new) {
            let has = |type_id| {
                storage.registry.component_id(type_id).is_some_and(|it| all[id].contains(it))
            };
            if self.filter.accepts(has) {
                self.archetypes.push(id);
            }
        }
        self.archetypes_seen = all.len();
        let is_stale = self.relocations != Some(storage.pages.relocations)
            || self.archetypes.iter().any(|&id| all[id].layout_version > self.layout_version);
        self.layout_version = storage.layout_version;
        self.relocations = Some(storage.pages.relocations);
        if is_stale {
            self.list_chunks(storage);
        }
        is_stale
    }

    fn list_chunks(&mut self, storage: &Storage) {
        self.windows.clear();
        self.windows.resize(storage.pages.pages.len(), 0);
        for &archetype in &self.archetypes {
            for &group in &storage.archetypes.list[archetype].groups {
                for chunk in &storage.groups.list[group].chunks {
                    self.windows[chunk.page()] |= 1 << chunk.window();
                }
            }
        }
        self.chunks.clear();
        for (page, &windows) in self.windows.entries() {
            self.chunks.extend(set_bits(windows).map(|window| page.chunk(window)));
        }
        self.len = self.chunks.len();
        let rank = |chunk: &ChunkId| storage.chunks[*chunk].rank;
        self.is_in_id_order = self.chunks.is_sorted_by_key(rank);
        if !self.is_in_id_order {
            self.chunks.sort_unstable_by_key(rank);
        }
    }

    #[inline(always)]
    pub(crate) fn contains(&self, chunk: ChunkId) -> bool {
        self.windows.get(chunk.page().index()).is_some_and(|bits| bits >> chunk.window() & 1 == 1)
    }
}

/// The caches behind `World::query_mut`, by query type.
#[derive(Default)]
pub(crate) struct CachedQueries(pub(crate) TypeMap<Box<dyn Any + Send + Sync>>);

/// A one-off query owns its cache; the others borrow theirs.
pub(crate) enum MaybeOwned<Reference, T> {
    Borrowed(Reference),
    Owned(Box<T>),
}

impl<T, Reference: Deref<Target = T>> Deref for MaybeOwned<Reference, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned(value) => value,
        }
    }
}

impl<T> DerefMut for MaybeOwned<&mut T, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned(value) => value,
        }
    }
}

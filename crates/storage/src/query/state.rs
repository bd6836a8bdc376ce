//! Making queries: the places where a borrow of the world becomes a borrow of rows.
#![allow(unsafe_code)]

use std::any::{Any, TypeId};
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use super::access::QueryAccess;
use super::cache::{Cache, access_of};
use super::pass::Columns;
use super::term::Versions;
use super::{Held, UniqueCache};
use crate::layout::Storage;
use crate::{Query, QueryData, QueryFilter, ReadOnlyData, World};

/// A query's cache, for use outside systems: it remembers the matching chunks, and when it last ran
/// for the sake of [`Changed`](crate::Changed).
///
/// It belongs to the first world that it is used on, and panics if it is given another.
pub struct QueryState<D: QueryData, F: QueryFilter = ()> {
    cache: Cache<Columns<D, F>>,
    last_run: u64,
    terms: PhantomData<fn() -> (D, F)>,
}

impl<D: QueryData, F: QueryFilter> QueryState<D, F> {
    /// Panics if `D` borrows one component mutably and once more.
    #[track_caller]
    pub fn new() -> Self {
        Self { cache: Cache::new::<(D, F)>(), last_run: 0, terms: PhantomData }
    }

    /// The query, if it only reads.
    #[inline(always)]
    #[track_caller]
    pub fn query<'w>(&'w mut self, world: &'w World) -> Query<'w, D, F>
    where
        D: ReadOnlyData,
    {
        let versions = self.advance(&world.storage);
        // SAFETY: `D` only reads, and nothing writes through a `&World` that users can hold.
        unsafe { self.query_unchecked(world, versions) }
    }

    /// The query.
    #[inline(always)]
    #[track_caller]
    pub fn query_mut<'w>(&'w mut self, world: &'w mut World) -> Query<'w, D, F> {
        let versions = self.advance(&world.storage);
        // SAFETY: The world is borrowed mutably for `'w`.
        unsafe { self.query_unchecked(world, versions) }
    }

    /// # Safety
    /// For `'w`, nobody may use the world's components in a way that conflicts with `access()`.
    #[doc(hidden)]
    #[inline(always)]
    #[track_caller]
    pub unsafe fn query_unchecked<'w>(
        &'w mut self,
        world: &'w World,
        versions: Versions,
    ) -> Query<'w, D, F> {
        open(&world.storage, Held::Borrowed(&mut self.cache), versions)
    }

    #[doc(hidden)]
    pub fn access() -> QueryAccess {
        access_of::<(D, F)>()
    }

    /// Taking a version for ourselves keeps the order of all others, so no system can notice it.
    #[inline]
    #[track_caller]
    fn advance(&mut self, storage: &Storage) -> Versions {
        if self.cache.matches.enter(storage) {
            self.last_run = 0;
        }
        let version = &storage.version;
        let now =
            if F::READS_VERSIONS { version.fetch_add(1, Relaxed) } else { version.load(Relaxed) };
        Versions { last_run: std::mem::replace(&mut self.last_run, now), now }
    }
}

impl<D: QueryData, F: QueryFilter> Default for QueryState<D, F> {
    fn default() -> Self {
        Self::new()
    }
}

/// Private, because the caller has to hold the borrows that the terms declare.
#[inline(always)]
#[track_caller]
fn open<'w, D: QueryData, F: QueryFilter>(
    storage: &'w Storage,
    mut cache: UniqueCache<'w, D, F>,
    versions: Versions,
) -> Query<'w, D, F> {
    cache.update::<(D, F)>(storage);
    let listed = 0..cache.matches.len;
    Query { storage, cache, versions, listed, terms: PhantomData }
}

/// The caches behind `World::query_mut`, by query type.
#[derive(Default)]
pub(crate) struct CachedQueries(hashbrown::HashMap<TypeId, Box<dyn Any + Send + Sync>>);

impl World {
    /// A query that only reads. It finds its chunks anew on each call, which allocates;
    /// [`query_mut`](Self::query_mut), systems and a [`QueryState`] keep them.
    pub fn query<D: ReadOnlyData>(&self) -> Query<'_, D> {
        self.query_filtered()
    }

    /// [`query`](Self::query) with a filter.
    pub fn query_filtered<D: ReadOnlyData, F: QueryFilter>(&self) -> Query<'_, D, F> {
        let versions = Versions { last_run: 0, now: self.storage.version.load(Relaxed) };
        open(&self.storage, Held::Owned(Box::new(Cache::new::<(D, F)>())), versions)
    }

    /// A query that may write. Panics if `D` borrows one component mutably and once more.
    #[inline]
    #[track_caller]
    pub fn query_mut<D: QueryData + 'static>(&mut self) -> Query<'_, D> {
        self.query_since(0)
    }

    /// [`query_mut`](Self::query_mut) with a filter.
    #[inline]
    #[track_caller]
    pub fn query_filtered_mut<D: QueryData + 'static, F: QueryFilter + 'static>(
        &mut self,
    ) -> Query<'_, D, F> {
        self.query_since(0)
    }

    #[inline]
    #[track_caller]
    pub(crate) fn query_since<D: QueryData + 'static, F: QueryFilter + 'static>(
        &mut self,
        last_run: u64,
    ) -> Query<'_, D, F> {
        let cached = match self.queries.0.entry(TypeId::of::<(D, F)>()) {
            hashbrown::hash_map::Entry::Occupied(entry) => entry.into_mut(),
            hashbrown::hash_map::Entry::Vacant(entry) => {
                entry.insert(Box::new(Cache::new::<(D, F)>()))
            }
        };
        let cache = cached.downcast_mut().expect("caches are filed by their query's type");
        let versions = Versions { last_run, now: *self.storage.version.get_mut() };
        open(&self.storage, Held::Borrowed(cache), versions)
    }
}

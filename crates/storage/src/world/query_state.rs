//! A query that is kept from use to use.

use std::sync::atomic::Ordering::Relaxed;

use crate::layout::storage::Storage;
use crate::query::access::QueryAccess;
use crate::query::cache::{Cache, MaybeOwned};
use crate::query::pass::Columns;
use crate::query::term::Versions;
use crate::{Query, QueryData, QueryFilter, ReadOnlyData, World};

/// A query's cache, for use outside systems: it remembers the matching chunks, and when it last ran
/// for the sake of [`Changed`](crate::Changed).
///
/// It belongs to the first world that it is used on, and panics if it is given another.
pub struct QueryState<D: QueryData, F: QueryFilter = ()> {
    pub(super) cache: Cache<Columns<D, F>>,
    last_run: u64,
}

impl<D: QueryData, F: QueryFilter> QueryState<D, F> {
    /// Panics if `D` borrows one component mutably and once more.
    #[track_caller]
    pub fn new() -> Self {
        Self { cache: Cache::new::<(D, F)>(), last_run: 0 }
    }

    /// The query, if it only reads.
    #[inline(always)]
    #[track_caller]
    pub fn query<'w>(&'w mut self, world: &'w World) -> Query<'w, D, F>
    where
        D: ReadOnlyData,
    {
        let versions = self.advance(&world.storage);
        Query::new(&world.storage, MaybeOwned::Borrowed(&mut self.cache), versions)
    }

    /// The query.
    #[inline(always)]
    #[track_caller]
    pub fn query_mut<'w>(&'w mut self, world: &'w mut World) -> Query<'w, D, F> {
        let versions = self.advance(&world.storage);
        Query::new_mut(&mut world.storage, MaybeOwned::Borrowed(&mut self.cache), versions)
    }

    /// Taking a version for ourselves keeps the order of all others, so no system can notice it.
    #[inline]
    #[track_caller]
    fn advance(&mut self, storage: &Storage) -> Versions {
        if self.cache.matches.enter(storage) {
            self.last_run = 0;
        }
        if F::READS_VERSIONS && self.last_run == 0 {
            QueryAccess::of::<F>().watched().for_each(|name| storage.watch(name));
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

//! One-off queries, in which a borrow of the world becomes a borrow of rows.

use std::any::TypeId;
use std::sync::atomic::Ordering::Relaxed;

use crate::query::cache::{Cache, MaybeOwned};
use crate::query::term::Versions;
use crate::{Entity, EntityError, Query, QueryData, QueryFilter, ReadOnlyData, World};

impl World {
    /// A query that only reads. It finds its chunks anew on each call, which allocates;
    /// [`query_mut`](Self::query_mut), systems and a [`QueryState`](crate::QueryState)
    /// keep them.
    pub fn query<D: ReadOnlyData>(&self) -> Query<'_, D> {
        self.query_filtered()
    }

    /// [`query`](Self::query) with a filter.
    pub fn query_filtered<D: ReadOnlyData, F: QueryFilter>(&self) -> Query<'_, D, F> {
        let versions = Versions { last_run: 0, now: self.storage.version.load(Relaxed) };
        Query::new(&self.storage, MaybeOwned::Owned(Box::new(Cache::new::<(D, F)>())), versions)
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

    /// Borrows components of several entities at once, or several of one. An entity that is named
    /// twice, is dead or lacks what `D` needs is an error.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Gold(u32);
    ///
    /// let mut world = World::new();
    /// let [buyer, seller] = [Gold(9), Gold(0)].map(|gold| world.spawn(gold));
    /// let [from, to] = world.get_many_mut::<&mut Gold, _>([buyer, seller])?;
    /// (from.0, to.0) = (from.0 - 4, to.0 + 4);
    /// assert_eq!(world.get::<Gold>(seller).unwrap().0, 4);
    /// # Ok::<(), EntityError>(())
    /// ```
    #[track_caller]
    pub fn get_many_mut<D: QueryData + 'static, const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], EntityError> {
        self.query_mut::<D>().into_many(entities)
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
        Query::new_mut(&mut self.storage, MaybeOwned::Borrowed(cache), versions)
    }
}

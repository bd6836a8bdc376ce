//! The query itself: a cache, with the borrows that its terms declare.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};

use super::cache::Cache;
use super::pass::{Columns, Pass};
use super::term::Versions;
use crate::layout::ids::{ChunkId, Location};
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;
use crate::{Entity, EntityError, NotSingle, QueryData, QueryFilter, SharedComponent};

/// The entities that have the data `D` and pass the filter `F`: a system parameter, and what
/// [`World::query`](crate::World::query) returns.
///
/// It visits them as an iterator, one by one, as slices or in parallel, always in the same order
/// for the same history. It is also a cached view for random access: see [`get`](Self::get).
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Position(f32);
/// #[derive(Component)]
/// struct Velocity(f32);
///
/// let mut world = World::new();
/// let ball = world.spawn((Position(1.0), Velocity(2.0)));
/// world.spawn(Position(7.0));
///
/// let mut moving = world.query_mut::<(&mut Position, &Velocity)>();
/// moving.for_each(|(position, velocity)| position.0 += velocity.0);
/// assert_eq!(moving.count(), 1);
/// assert_eq!(moving.get(ball).unwrap().0.0, 3.0);
/// ```
#[must_use = "a query does nothing until it is visited"]
pub struct Query<'w, D: QueryData, F: QueryFilter = ()> {
    pub(super) storage: &'w Storage,
    pub(super) cache: UniqueCache<'w, D, F>,
    pub(super) versions: Versions,
    /// Where the cache lists this query's chunks. Only a narrowed query starts past zero.
    pub(super) listed: Range<usize>,
    pub(super) terms: PhantomData<fn() -> (D, F)>,
}

pub(crate) type UniqueCache<'a, D, F> = Held<&'a mut Cache<Columns<D, F>>, Cache<Columns<D, F>>>;
pub(super) type SharedCache<'a, D, F> = Held<&'a Cache<Columns<D, F>>, Cache<Columns<D, F>>>;

/// A one-off query owns its cache; the others borrow theirs.
pub(crate) enum Held<Reference, T> {
    Borrowed(Reference),
    Owned(Box<T>),
}

impl<T, Reference: Deref<Target = T>> Deref for Held<Reference, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned(value) => value,
        }
    }
}

impl<T> DerefMut for Held<&mut T, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        match self {
            Self::Borrowed(value) => value,
            Self::Owned(value) => value,
        }
    }
}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// The number of matching entities, counted chunk by chunk.
    pub fn count(&self) -> usize {
        self.selected_rows().map(|(_, rows)| rows.count()).sum()
    }

    /// Whether no entity matches.
    pub fn is_empty(&self) -> bool {
        self.selected_rows().all(|(_, rows)| rows == RowMask::NONE)
    }

    /// Whether the entity is alive and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.location(entity).is_ok()
    }

    /// The item of the only matching entity, read-only.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Player(u8);
    ///
    /// let mut world = World::new();
    /// world.spawn(Player(1));
    /// world.query_mut::<&mut Player>().single_mut()?.0 = 2;
    /// assert_eq!(world.query::<&Player>().single()?.0, 2);
    ///
    /// world.spawn(Player(3));
    /// assert!(world.query::<&Player>().single().is_err_and(|error| error.count == 2));
    /// # Ok::<(), throng::NotSingle>(())
    /// ```
    pub fn single(&self) -> Result<<D::ReadOnly as QueryData>::Item<'_>, NotSingle> {
        let count = self.count();
        (count == 1).then(|| self.iter().next()).flatten().ok_or(NotSingle { count })
    }

    /// The item of the only matching entity.
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, NotSingle> {
        let count = self.count();
        (count == 1).then(|| self.iter_mut().next()).flatten().ok_or(NotSingle { count })
    }

    /// The part of the query whose entities have this shared value. Chain calls for several types.
    ///
    /// The cost follows the number of chunks that have the value, not the size of the world.
    pub fn sharing<T: SharedComponent>(&mut self, value: &T) -> Query<'_, D, F> {
        let (storage, listed) = (self.storage, self.listed.clone());
        let chunks = &mut self.cache.matches.chunks;
        chunks.truncate(listed.end);
        for &group in storage.shared.find(value).map_or(&[][..], |interned| &interned.groups) {
            let of_group = &storage.groups.list[group].chunks;
            // A query has either all of a group's chunks or none.
            if is_listed(storage, &chunks[listed.clone()], of_group[0]) {
                chunks.extend(of_group);
            }
        }
        chunks[listed.end..].sort_unstable_by_key(|&chunk| storage.chunks[chunk].rank);
        let listed = listed.end..chunks.len();
        let cache = Held::Borrowed(&mut *self.cache);
        Query { storage, cache, versions: self.versions, listed, terms: PhantomData }
    }

    #[inline(always)]
    pub(super) fn pass<Data: QueryData<Columns = D::Columns>>(&self) -> Pass<'_, '_, Data, F> {
        let (storage, versions) = (self.storage, self.versions);
        Pass { storage, columns: &self.cache.columns, versions, terms: PhantomData }
    }

    #[inline(always)]
    pub(super) fn chunks(&self) -> &[ChunkId] {
        &self.cache.matches.chunks[self.listed.clone()]
    }

    pub(crate) fn selected_rows(&self) -> impl Iterator<Item = (ChunkId, RowMask)> {
        self.chunks().iter().map(|&chunk| (chunk, self.pass::<D>().rows(chunk)))
    }

    /// The entity's row, if the query selects it.
    #[inline(always)]
    pub(super) fn location(&self, entity: Entity) -> Result<Location, EntityError> {
        // A vacant record's place is in no page, so one check covers that too.
        if let Some(location) = self.storage.entities.location_or_beyond(entity)
            && self.cache.matches.contains(location.chunk())
            && (self.listed.start == 0 || is_listed(self.storage, self.chunks(), location.chunk()))
            && self.pass::<D>().selects(location)
        {
            return Ok(location);
        }
        std::hint::cold_path();
        let is_alive = self.storage.entities.location(entity).is_some();
        Err(if is_alive { EntityError::NotMatched(entity) } else { EntityError::NotAlive(entity) })
    }
}

/// The caller has to hold the borrows that the terms declare.
#[inline(always)]
#[track_caller]
pub(crate) fn open<'w, D: QueryData, F: QueryFilter>(
    storage: &'w Storage,
    mut cache: UniqueCache<'w, D, F>,
    versions: Versions,
) -> Query<'w, D, F> {
    cache.update::<(D, F)>(storage);
    let listed = 0..cache.matches.len;
    Query { storage, cache, versions, listed, terms: PhantomData }
}

/// Whether a chunk that is in use is among `chunks`, which are in query order.
fn is_listed(storage: &Storage, chunks: &[ChunkId], chunk: ChunkId) -> bool {
    let rank = |chunk: &ChunkId| storage.chunks[*chunk].rank;
    chunks.binary_search_by_key(&rank(&chunk), rank).is_ok()
}

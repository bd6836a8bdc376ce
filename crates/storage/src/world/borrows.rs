//! The borrows that systems take through a shared world: of rows, resources, queues and `Local`s.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::Arc;

use crate::base::memory::{AccessCell, Address};
use crate::parts::resources::ResourceIndex;
use crate::query::cache::{Cache, MaybeOwned};
use crate::query::pass::Columns;
use crate::query::relations::RelationsMut;
use crate::query::term::Versions;
use crate::types::relation::Relation;
use crate::types::value::Value;
use crate::{Event, Outbox, Query, QueryData, QueryFilter, Resource, World};

/// A world as one run of a system sees it. Whoever makes it answers for all that is taken from it.
#[derive(Clone, Copy)]
pub struct SystemWorld<'w> {
    world: &'w World,
    pub(super) versions: Versions,
}

impl<'w> SystemWorld<'w> {
    /// What was written after `last_run` counts as changed, and writes are marked with `now`.
    ///
    /// # Safety
    /// No borrow that is taken through it conflicts with another while both live, whether that one
    /// is taken through it or not. `publish` borrows its event's queue mutably. `local` borrows the
    /// value mutably, which conflicts with hashing, copying or saving the world that has it. The
    /// same holds for the world's cosmetic world. `query` is given a cache that was made for its terms.
    #[inline]
    pub unsafe fn new(world: &'w World, last_run: u64, now: u64) -> Self {
        Self { world, versions: Versions { last_run, now } }
    }

    /// For what is only read.
    #[inline]
    pub fn shared(self) -> &'w World {
        self.world
    }

    /// The same run's view of the cosmetic world, after `WorldInternals::begin_cosmetic_run`.
    /// `last_run` is a version of that world.
    pub fn cosmetic(self, last_run: u64) -> Self {
        let cosmetics = self.world.cosmetics.as_ref().expect("its parameters were prepared on it");
        let now = self.versions.now.wrapping_add(cosmetics.version_offset);
        Self { world: &cosmetics.world, versions: Versions { last_run, now } }
    }

    /// Whether it is a view of a cosmetic world.
    pub fn is_cosmetic(self) -> bool {
        self.world.storage.entities.is_cosmetic()
    }

    /// The version with which writes are marked.
    pub fn now(self) -> u64 {
        self.versions.now
    }

    /// Borrows what the query's terms declare.
    #[inline(always)]
    pub fn query<D: QueryData, F: QueryFilter>(
        self,
        cache: &'w mut QueryCacheOf<D, F>,
    ) -> Query<'w, D, F> {
        let cache = MaybeOwned::Borrowed(&mut cache.0);
        // SAFETY: The caller of `new` rules out conflicts with this borrow.
        unsafe { Query::new_unchecked(&self.world.storage, cache, self.versions) }
    }

    /// Borrows what the state's access declares.
    #[cfg(feature = "serde")]
    pub fn dynamic_query(self, state: &'w mut crate::DynamicQueryState) -> crate::DynamicQuery<'w> {
        // SAFETY: The caller of `new` rules out conflicts with this borrow.
        unsafe { crate::DynamicQuery::new_unchecked(&self.world.storage, state, self.versions) }
    }

    /// `None` if the world lacks the resource.
    #[inline]
    pub fn resource_mut<R: Resource>(self, index: ResourceIndex) -> Option<&'w mut R> {
        // SAFETY: The caller of `new` rules out every other borrow of the resource.
        self.world.parts.resources.cell_at(index).map(|cell| unsafe { cell.get_unchecked_mut() })
    }

    /// Borrows the data of the relation's pairs.
    #[inline]
    pub fn relations_mut<R: Relation>(self) -> RelationsMut<'w, R> {
        let store = self.world.storage.relations.get::<R>();
        // SAFETY: The caller of `new` rules out every other borrow of that data.
        RelationsMut::new(store.map(|it| (&it.graph, unsafe { it.values.get_unchecked_mut() })))
    }

    /// Borrows the value behind a `Local`.
    #[inline]
    pub fn local<T>(self, local: &'w mut LocalCell<T>) -> &'w mut T {
        // SAFETY: `LocalCell::new` found a cell of `T` there, which `local` keeps alive. The caller
        // of `new` rules out every other borrow of it.
        unsafe { (*local.cell.cast::<AccessCell<T>>()).get_unchecked_mut() }
    }

    /// Moves the outboxes' events to the world's queue, which `World::outbox` must have made.
    pub fn publish<'a, E: Event>(self, outboxes: impl Iterator<Item = &'a mut Outbox<E>>) {
        let mut filled = outboxes.filter(|outbox| !outbox.is_empty()).peekable();
        if filled.peek().is_some() {
            // SAFETY: The caller of `new` rules out every other borrow of the queue.
            let queue = unsafe { self.world.parts.events.cell_of::<E>().get_unchecked_mut() };
            filled.for_each(|outbox| queue.0.append(&mut outbox.0));
        }
    }
}

/// A system's cache for one query. Unlike a `QueryState`, it is `'static` even if the query's terms
/// have lifetimes, as they do in the signature of a function.
pub struct QueryCache<Columns>(Cache<Columns>);

/// The cache of a `Query<D, F>`.
pub type QueryCacheOf<D, F> = QueryCache<Columns<D, F>>;

/// Panics if `D` borrows one component mutably and once more.
pub fn query_cache<D: QueryData, F: QueryFilter>() -> QueryCacheOf<D, F> {
    QueryCache(Cache::new::<(D, F)>())
}

/// The value behind a system's `Local`, whose type has been checked. The default is in no world.
pub struct LocalCell<T> {
    _value: Arc<Value>,
    cell: Address,
    of_type: PhantomData<fn(T) -> T>,
}

impl<T: Resource> LocalCell<T> {
    pub(super) fn new(value: Arc<Value>) -> Self {
        let cell =
            value.cell::<T>().expect("a system gets its key only if its `Local`s' types fit");
        Self { cell: Address(NonNull::from(cell).cast()), _value: value, of_type: PhantomData }
    }
}

impl<T: Resource + Default> Default for LocalCell<T> {
    fn default() -> Self {
        Self::new(Value::new(T::default()).into())
    }
}

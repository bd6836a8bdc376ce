//! The borrows that systems take through a shared world: of rows, resources, queues and `Local`s.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

use crate::layout::storage::Storage;
use crate::parts::resources::ResourceIndex;
use crate::parts::systems::slots::LocalSlot;
use crate::query::access::QueryAccess;
use crate::query::cache::{Cache, MaybeOwned, access_of};
use crate::query::pass::Columns;
use crate::query::term::Versions;
use crate::{Event, Outbox, Query, QueryData, QueryFilter, ReadOnlyData, Resource, World};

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
        // SAFETY: The caller's duty.
        unsafe {
            Query::new_unchecked(&world.storage, MaybeOwned::Borrowed(&mut self.cache), versions)
        }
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

/// # Safety
/// Nobody else may borrow the resource while the result lives.
#[inline]
#[expect(clippy::mut_from_ref, reason = "the caller proves that the borrow is unique")]
pub unsafe fn resource_unchecked_mut<R: Resource>(
    world: &World,
    index: ResourceIndex,
) -> Option<&mut R> {
    // SAFETY: The caller's duty.
    world.parts.resources.cell_at(index).map(|cell| unsafe { cell.get_unchecked_mut() })
}

/// Moves the outboxes' events to the world's queue, which `World::outbox` must have made.
///
/// # Safety
/// Nobody else may be using the queue of `E`.
pub unsafe fn publish<'a, E: Event>(
    world: &World,
    outboxes: impl Iterator<Item = &'a mut Outbox<E>>,
) {
    let mut filled = outboxes.filter(|outbox| !outbox.is_empty()).peekable();
    if filled.peek().is_some() {
        // SAFETY: The caller's duty.
        let queue = unsafe { world.parts.events.cell_of::<E>().get_unchecked_mut() };
        filled.for_each(|outbox| queue.0.append(&mut outbox.0));
    }
}

impl<T: 'static> LocalSlot<T> {
    /// # Safety
    /// While the result lives, nobody uses another slot that was claimed with this key, and nobody
    /// hashes, copies or saves the world that it was claimed from.
    pub unsafe fn get_mut(&mut self) -> &mut T {
        let cell = self.0.cell().expect("a system gets its key only if its `Local`s' types fit");
        // SAFETY: The other references are the world's and such slots', which the caller keeps unused.
        unsafe { cell.get_unchecked_mut() }
    }
}

//! The query itself, and each way in which it turns its borrow of rows into references.
//!
//! Invariant: a `Query`, a `QueryIter` and a `Chunks` each hold the borrows that `D` declares on
//! their chunks, and have columns that are current. They lend those borrows on under Rust's usual
//! rules. Their fields are private to this file, so all that is built on them is safe code.
#![allow(unsafe_code)]

use std::ops::Range;

use super::cache::{Cache, MaybeOwned};
use super::data::RowRun;
use super::delivery::{Delivery, for_each_delivery};
use super::pass::{ChunkRuns, Columns, Pass};
use super::term::Versions;
use crate::base::kernel::{Kernel, Loop};
use crate::layout::ids::{ChunkId, Location};
use crate::layout::storage::Storage;
use crate::parallel::pace::{lane_count, lane_range};
use crate::parallel::sink::Lanes;
use crate::types::relation::Relation;
use crate::{
    Entity, EntityError, Lane, QueryData, QueryFilter, ReadOnlyData, SharedComponent, Sink,
};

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
    storage: &'w Storage,
    cache: UniqueCache<'w, D, F>,
    versions: Versions,
    /// Where the cache lists this query's chunks. Only a narrowed query starts past zero.
    listed: Range<usize>,
}

type UniqueCache<'a, D, F> = MaybeOwned<&'a mut Cache<Columns<D, F>>, Cache<Columns<D, F>>>;
type SharedCache<'a, D, F> = MaybeOwned<&'a Cache<Columns<D, F>>, Cache<Columns<D, F>>>;

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    #[inline(always)]
    #[track_caller]
    pub(crate) fn new(
        storage: &'w Storage,
        cache: UniqueCache<'w, D, F>,
        versions: Versions,
    ) -> Self
    where
        D: ReadOnlyData,
    {
        // SAFETY: `D` only reads, and whoever writes through a shared storage rules out readers.
        unsafe { Self::new_unchecked(storage, cache, versions) }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn new_mut(
        storage: &'w mut Storage,
        cache: UniqueCache<'w, D, F>,
        versions: Versions,
    ) -> Self {
        // SAFETY: The storage is borrowed mutably for `'w`.
        unsafe { Self::new_unchecked(storage, cache, versions) }
    }

    /// # Safety
    /// For `'w`, nobody uses the components in a way that conflicts with what the terms declare.
    #[inline(always)]
    #[track_caller]
    pub(crate) unsafe fn new_unchecked(
        storage: &'w Storage,
        mut cache: UniqueCache<'w, D, F>,
        versions: Versions,
    ) -> Self {
        cache.update::<(D, F)>(storage);
        let listed = 0..cache.matches.len;
        Self { storage, cache, versions, listed }
    }

    /// One entity's item, read-only. Column addresses are cached, so nothing is searched.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Result<<D::ReadOnly as QueryData>::Item<'_>, EntityError> {
        let location = self.location(entity)?;
        // SAFETY: The row is selected, and `&self` keeps the query's writers away.
        Ok(unsafe { item(self.pass::<D::ReadOnly>(), location) })
    }

    /// One entity's item.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>, EntityError> {
        let location = self.location(entity)?;
        // SAFETY: The row is selected, and `&mut self` rules out every other borrow.
        Ok(unsafe { item(self.pass::<D>(), location) })
    }

    /// The items of several entities at once. An entity that is named twice is an error.
    pub fn get_many_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], EntityError> {
        let (cache, listed) = (MaybeOwned::Borrowed(&mut *self.cache), self.listed.clone());
        Query::<D, F> { storage: self.storage, cache, versions: self.versions, listed }
            .into_many(entities)
    }

    #[inline]
    pub(crate) fn into_many<const N: usize>(
        self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'w>; N], EntityError> {
        let mut locations = [Location::default(); N];
        for (index, &entity) in entities.iter().enumerate() {
            if entities[..index].contains(&entity) {
                return Err(EntityError::Repeated(entity));
            }
            locations[index] = self.location(entity)?;
        }
        let pass = Pass::<D, F> {
            storage: self.storage,
            columns: &self.cache.columns,
            versions: self.versions,
        };
        // SAFETY: The rows are selected and distinct, and the query gives its borrow up for them.
        Ok(locations.map(|location| unsafe { item(pass, location) }))
    }

    /// The matching entities' items, read-only.
    #[inline]
    pub fn iter(&self) -> QueryIter<'_, D::ReadOnly, F> {
        let cache = MaybeOwned::Borrowed(&*self.cache);
        QueryIter::new(self.storage, cache, self.versions, self.listed.clone())
    }

    /// The matching entities' items. [`for_each`](Self::for_each) is faster where it will do.
    ///
    /// One that is not run to its end may mark up to 64 chunks past its last item as changed.
    #[inline]
    pub fn iter_mut(&mut self) -> QueryIter<'_, D, F> {
        let cache = MaybeOwned::Borrowed(&*self.cache);
        QueryIter::new(self.storage, cache, self.versions, self.listed.clone())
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
        let cache = MaybeOwned::Borrowed(&mut *self.cache);
        Query { storage, cache, versions: self.versions, listed }
    }

    #[inline(always)]
    pub(super) fn borrow_chunks(&mut self) -> Chunks<'_, '_, D, F> {
        Chunks { pass: self.pass(), chunks: self.chunks() }
    }

    /// Divides the query's chunks among jobs, each with a lane of the sink and all the deliveries.
    #[inline]
    pub(super) fn split<S: Sink>(
        &mut self,
        sink: S,
        job: impl Fn(Chunks<'_, '_, D, F>, &[Delivery], &mut <S::Lanes as Lanes>::Held) + Sync,
    ) {
        let (storage, versions) = (self.storage, self.versions);
        let cache = &mut *self.cache;
        let pass = Pass { storage, columns: &cache.columns, versions };
        let chunks = &cache.matches.chunks[self.listed.clone()];
        let lanes = lane_count(chunks.len());
        cache.cost.run(sink, lanes, |index, lane| {
            // Each lane runs once, and the ranges of two lanes do not overlap.
            let chunks = &chunks[lane_range(index, lanes, chunks.len())];
            job(Chunks { pass, chunks }, &cache.deliveries, lane);
        });
    }

    /// Calls `visit` for each entity, after its parent: its target in `R`, which has to be
    /// `exclusive` and `acyclic`. It gets that parent's finished item too, or `None` if the entity
    /// has no parent that the query selects.
    ///
    /// The entities of one depth are visited on the current rayon pool. The order is cached, and is
    /// made anew in linear time when pairs or selected rows have changed.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Depth(u32);
    ///
    /// let mut world = World::new();
    /// let [leaf, branch, root] = [0; 3].map(|it| world.spawn(Depth(it)));
    /// world.insert(leaf, ChildOf(branch))?;
    /// world.insert(branch, ChildOf(root))?;
    /// world.query_mut::<&mut Depth>().par_for_each_top_down::<ChildOf>(|depth, parent| {
    ///     depth.0 = parent.map_or(0, |it| it.0 + 1);
    /// });
    /// assert_eq!(world.get::<Depth>(leaf).unwrap().0, 2);
    /// # Ok::<(), EntityError>(())
    /// ```
    pub fn par_for_each_top_down<R: Relation>(
        &mut self,
        visit: impl Fn(D::Item<'_>, Option<<D::ReadOnly as QueryData>::Item<'_>>) + Sync,
    ) {
        const {
            assert!(
                R::EXCLUSIVE && R::ACYCLIC,
                "a top-down pass needs `#[relation(exclusive, acyclic)]`"
            );
        }
        let (storage, versions) = (self.storage, self.versions);
        let Cache { columns, matches, top_down, .. } = &mut *self.cache;
        let pass = Pass::<D, F> { storage, columns, versions };
        let read_only = Pass::<D::ReadOnly, F> { storage, columns, versions };
        let (chunks, graph) =
            (&matches.chunks[self.listed.clone()], storage.relations.graph::<R>());
        top_down.get_or_insert_default().run(pass, chunks, graph, |row, parent| {
            // SAFETY: Both rows were selected when the pass began. This one is visited once, and the
            // parent's visit is over. `visit` takes any lifetime, so it has kept no item.
            unsafe { visit(item(pass, row), parent.map(|it| item(read_only, it))) }
        });
    }

    /// Calls `visit` with an entity's item for each message that is addressed to it or is among the
    /// ascending `broadcasts`: entities in query order, and one entity's messages by number.
    /// Returns how many of `addressed` name an entity that the query does not select.
    pub(crate) fn deliver<S: Sink>(
        &mut self,
        addressed: impl Iterator<Item = (Entity, u32)>,
        broadcasts: &[u32],
        sink: S,
        visit: impl Fn(Lane<'_, S>, D::Item<'_>, u32) + Sync,
    ) -> usize {
        let mut undelivered = 0;
        self.cache.deliveries.clear();
        for (entity, message) in addressed {
            match self.location(entity) {
                Ok(location) => self.cache.deliveries.push(Delivery::new(location, message)),
                Err(_) => undelivered += 1,
            }
        }
        if self.cache.deliveries.is_empty() && broadcasts.is_empty() {
            return undelivered;
        }
        self.cache.deliveries.sort_unstable();
        let is_in_id_order = self.cache.matches.is_in_id_order;
        self.split(sink, |Chunks { pass, chunks }, addressed, lane| {
            for_each_delivery(pass, chunks, is_in_id_order, addressed, broadcasts, |it| {
                // SAFETY: The row was selected when the pass began, and its chunk is this job's.
                // `visit` takes any lifetime, so it cannot keep the item until the next message.
                visit(S::Lanes::lend(lane), unsafe { item(pass, it.location()) }, it.message());
            });
        });
        undelivered
    }

    #[inline(always)]
    pub(super) fn pass<Data: QueryData<Columns = D::Columns>>(&self) -> Pass<'_, '_, Data, F> {
        Pass { storage: self.storage, columns: &self.cache.columns, versions: self.versions }
    }

    #[inline(always)]
    pub(super) fn chunks(&self) -> &[ChunkId] {
        &self.cache.matches.chunks[self.listed.clone()]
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

/// Whether a chunk that is in use is among `chunks`, which are in query order.
fn is_listed(storage: &Storage, chunks: &[ChunkId], chunk: ChunkId) -> bool {
    let rank = |chunk: &ChunkId| storage.chunks[*chunk].rank;
    chunks.binary_search_by_key(&rank(&chunk), rank).is_ok()
}

/// # Safety
/// The query matches the chunk and selects the row. For `'a`, nobody else borrows the row against
/// what `D` declares.
#[inline(always)]
unsafe fn item<'a, D: QueryData, F: QueryFilter>(
    pass: Pass<'a, '_, D, F>,
    location: Location,
) -> D::Item<'a> {
    let run = RowRun {
        view: pass.view(location.chunk()),
        start: location.row(),
        len: 1,
        marks_rows: true,
    };
    // SAFETY: The columns are current, and so cover the page of every matching chunk. A run of one
    // row has no break, and it has a row to pop.
    unsafe { D::pop(&mut D::cursor(pass.columns.get_unchecked(location.page().index()).0, run)) }
}

/// Distinct chunks of a query, which are borrowed for `'a`: all of them, or those of one job.
pub(super) struct Chunks<'a, 'c, D: QueryData, F: QueryFilter> {
    pass: Pass<'a, 'c, D, F>,
    chunks: &'c [ChunkId],
}

impl<'a, D: QueryData, F: QueryFilter> Chunks<'a, '_, D, F> {
    #[inline]
    pub(super) fn for_each(self, mut visit: impl FnMut(D::Item<'a>)) {
        let body = |mut cursor: D::Cursor<'a>, len: usize| {
            for _ in 0..len {
                // SAFETY: The cursor starts with `len` rows.
                visit(unsafe { D::pop(&mut cursor) });
            }
        };
        self.kernel().run(EachRow(self, body));
    }

    #[inline]
    pub(super) fn for_each_chunk(self, mut visit: impl FnMut(D::Slices<'_>)) {
        let body = |slices: D::Slices<'a>, _len: usize| visit(slices);
        self.kernel().run(EachRun(self, body));
    }

    #[inline(always)]
    fn kernel(&self) -> Kernel {
        if D::HAS_VECTORS { Kernel::Plain } else { self.pass.storage.kernel }
    }
}

macro_rules! walk {
    ($($name:ident: $borrowed:ident by $take:ident, $fetch:ident and $spread:ident;)*) => {$(
        struct $name<'a, 'c, D: QueryData, F: QueryFilter, Body>(Chunks<'a, 'c, D, F>, Body);

        impl<'a, D: QueryData, F: QueryFilter, Body> Loop for $name<'a, '_, D, F, Body>
        where
            Body: FnMut(D::$borrowed<'a>, usize),
        {
            #[inline(always)]
            fn run(self) {
                let Self(Chunks { pass, mut chunks }, mut body) = self;
                let mut coming = if Pass::<D, F>::MASKED { pass.look_ahead(&mut chunks) } else { None };
                loop {
                    let next = if Pass::<D, F>::MASKED {
                        std::mem::replace(&mut coming, pass.look_ahead(&mut chunks))
                    } else {
                        pass.$take(&mut chunks)
                    };
                    let Some(mut runs) = next else { break };
                    while let Some((columns, run)) = pass.next_run(&mut runs) {
                        // SAFETY: Runs are selected rows with no break, and each is visited once.
                        // The closure of a chunk pass takes any lifetime, so it keeps no slices.
                        D::$spread(unsafe { D::$fetch(columns, run) }, run.len, &mut body);
                    }
                }
            }
        }
    )*};
}

walk! {
    EachRow: Cursor by take_span, cursor and spread_cursor;
    EachRun: Slices by take_chunk, slices and spread_slices;
}

/// The items of a [`Query`], in query order.
#[must_use = "an iterator does nothing until it is consumed"]
pub struct QueryIter<'a, D: QueryData, F: QueryFilter> {
    storage: &'a Storage,
    cache: SharedCache<'a, D, F>,
    versions: Versions,
    /// Positions in the cache's list of the chunks that have not been begun.
    chunks: Range<usize>,
    runs: ChunkRuns,
    /// `Some`, with this many rows, whenever `rows_left` is not zero.
    cursor: Option<D::Cursor<'a>>,
    rows_left: usize,
}

impl<'a, D: QueryData, F: QueryFilter> QueryIter<'a, D, F> {
    /// The iterator takes over a query's borrow of the rows for `'a`.
    #[inline]
    fn new(
        storage: &'a Storage,
        cache: SharedCache<'a, D, F>,
        versions: Versions,
        chunks: Range<usize>,
    ) -> Self {
        Self { storage, cache, versions, chunks, runs: ChunkRuns::NONE, cursor: None, rows_left: 0 }
    }

    /// Points the cursor at the next run, if there is one.
    #[inline(always)]
    fn begin_run(&mut self) -> Option<()> {
        // Otherwise the loop would have to keep the lengths of its slices up to date.
        self.cursor = None;
        let (storage, columns, versions) = (self.storage, &self.cache.columns, self.versions);
        let pass = Pass::<D, F> { storage, columns, versions };
        let chunks = &self.cache.matches.chunks[self.chunks.clone()];
        let (next, runs, chunks_left) = pass.advance(self.runs, chunks);
        (self.runs, self.chunks.start) = (runs, self.chunks.end - chunks_left);
        let (columns, run) = next?;
        // It is set already, but only here does the compiler see that it is a constant.
        let run = RowRun { marks_rows: F::READS_VERSIONS, ..run };
        // SAFETY: The iterator holds the query's borrow, and visits each run once.
        self.cursor = Some(unsafe { D::cursor(columns, run) });
        self.rows_left = run.len;
        Some(())
    }
}

impl<'a, D: QueryData, F: QueryFilter> Iterator for QueryIter<'a, D, F> {
    type Item = D::Item<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.rows_left == 0 {
            std::hint::cold_path();
            self.begin_run()?;
        }
        self.rows_left -= 1;
        // SAFETY: `rows_left` was not zero, so there is a cursor with a row.
        Some(unsafe { D::pop(self.cursor.as_mut().unwrap_unchecked()) })
    }

    /// A loop for each run can be vectorized, which one loop over `next` cannot.
    #[inline]
    fn fold<B, Add: FnMut(B, Self::Item) -> B>(mut self, mut total: B, mut add: Add) -> B {
        loop {
            if let Some(mut cursor) = self.cursor.take() {
                for _ in 0..self.rows_left {
                    // SAFETY: The cursor starts with `rows_left` rows.
                    total = add(total, unsafe { D::pop(&mut cursor) });
                }
            }
            if self.begin_run().is_none() {
                return total;
            }
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.rows_left, None)
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        let cache = match self.cache {
            MaybeOwned::Borrowed(cache) => MaybeOwned::Borrowed(&*cache),
            MaybeOwned::Owned(cache) => MaybeOwned::Owned(cache),
        };
        QueryIter::new(self.storage, cache, self.versions, self.listed)
    }
}

//! The ways in which a query lends out its rows: by entity, in a pass, or event by event.
#![allow(unsafe_code)]

use std::marker::PhantomData;

use super::pass::Pass;
use crate::layout::ids::{ChunkId, Location};
use crate::parallel::pace::{Pace, lane_count, lane_range};
use crate::parallel::sink::Lanes;
use crate::{Entity, EntityError, Lane, Query, QueryData, QueryFilter, Sink};

/// How many deliveries early a recipient's row is fetched.
const DELIVERIES_AHEAD: usize = 6;

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// One entity's item, read-only. ColumnRef addresses are cached, so nothing is searched.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Result<<D::ReadOnly as QueryData>::Item<'_>, EntityError> {
        let location = self.location(entity)?;
        // SAFETY: The row is selected, and `&self` keeps the query's writers away.
        Ok(unsafe { self.pass::<D::ReadOnly>().item(location) })
    }

    /// One entity's item.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Result<D::Item<'_>, EntityError> {
        let location = self.location(entity)?;
        // SAFETY: The row is selected, and `&mut self` rules out every other borrow.
        Ok(unsafe { self.pass::<D>().item(location) })
    }

    /// The items of several entities at once. An entity that is named twice is an error.
    pub fn get_many_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], EntityError> {
        let mut locations = [Location::default(); N];
        for (index, &entity) in entities.iter().enumerate() {
            if entities[..index].contains(&entity) {
                return Err(EntityError::Repeated(entity));
            }
            locations[index] = self.location(entity)?;
        }
        let pass = self.pass::<D>();
        // SAFETY: As in `get_mut`, and distinct entities have distinct rows.
        Ok(locations.map(|location| unsafe { pass.item(location) }))
    }

    /// Calls `visit` for each entity, in query order, in a loop that the compiler can vectorize.
    #[inline]
    pub fn for_each<'a>(&'a mut self, visit: impl FnMut(D::Item<'a>)) {
        // SAFETY: These are the query's own chunks, and it is borrowed mutably for `'a`.
        unsafe { self.pass::<D>().for_each(self.chunks(), visit) }
    }

    /// Calls `visit` with the slices of each chunk, in query order. Where enable bits leave gaps,
    /// it is called once for each run of neighbouring rows.
    #[inline]
    pub fn for_each_chunk(&mut self, visit: impl FnMut(D::Slices<'_>)) {
        // SAFETY: These are the query's own chunks, and it is borrowed mutably.
        unsafe { self.pass::<D>().for_each_chunk(self.chunks(), visit) }
    }

    /// [`for_each`](Self::for_each) on the current rayon pool. A chunk is the unit of work, and a
    /// pass too cheap to be worth waking the pool for stays on the calling thread.
    #[inline]
    pub fn par_for_each(&mut self, visit: impl Fn(D::Item<'_>) + Sync) {
        self.par_for_each_with((), |(), item| visit(item));
    }

    /// [`for_each_chunk`](Self::for_each_chunk) on the current rayon pool.
    #[inline]
    pub fn par_for_each_chunk(&mut self, visit: impl Fn(D::Slices<'_>) + Sync) {
        self.par_for_each_chunk_with((), |(), slices| visit(slices));
    }

    /// [`par_for_each`](Self::par_for_each) with a [`Sink`] for commands, events or a reduction.
    /// The sink receives them as if the pass had run on one thread.
    #[inline]
    pub fn par_for_each_with<S: Sink>(
        &mut self,
        sink: S,
        visit: impl Fn(Lane<'_, S>, D::Item<'_>) + Sync,
    ) {
        self.split(sink, |pass, chunks, _, lane| {
            // SAFETY: `split` gives each job chunks of its own.
            unsafe { pass.for_each(chunks, |item| visit(S::Lanes::lend(lane), item)) }
        });
    }

    /// [`par_for_each_chunk`](Self::par_for_each_chunk) with a [`Sink`].
    #[inline]
    pub fn par_for_each_chunk_with<S: Sink>(
        &mut self,
        sink: S,
        visit: impl Fn(Lane<'_, S>, D::Slices<'_>) + Sync,
    ) {
        self.split(sink, |pass, chunks, _, lane| {
            // SAFETY: `split` gives each job chunks of its own.
            unsafe { pass.for_each_chunk(chunks, |slices| visit(S::Lanes::lend(lane), slices)) }
        });
    }

    /// Divides the query's chunks among jobs, each with a lane of the sink and all the deliveries.
    #[inline]
    fn split<S: Sink>(
        &mut self,
        sink: S,
        job: impl Fn(Pass<'_, '_, D, F>, &[ChunkId], &[u64], &mut <S::Lanes as Lanes>::Held) + Sync,
    ) {
        let (storage, versions) = (self.storage, self.versions);
        let cache = &mut *self.cache;
        let pass = Pass { storage, columns: &cache.columns, versions, terms: PhantomData };
        let chunks = &cache.matches.chunks[self.listed.clone()];
        let lanes = lane_count(chunks.len());
        Pace::run(&mut cache.pace, sink, lanes, |index, lane| {
            job(pass, &chunks[lane_range(index, lanes, chunks.len())], &cache.deliveries, lane);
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
        let key =
            |location: Location, message: u32| (location.index() as u64) << 32 | u64::from(message);
        let slot_of = |key: u64| Location::new((key >> 32) as usize);
        let mut undelivered = 0;
        self.cache.deliveries.clear();
        for (entity, message) in addressed {
            match self.location(entity) {
                Ok(location) => self.cache.deliveries.push(key(location, message)),
                Err(_) => undelivered += 1,
            }
        }
        if self.cache.deliveries.is_empty() && broadcasts.is_empty() {
            return undelivered;
        }
        self.cache.deliveries.sort_unstable();
        let is_in_id_order = self.cache.matches.is_in_id_order;
        self.split(sink, |pass, mut rest, keys, lane| {
            // The keys are in the order of ids, so take chunks that have no other between them.
            while let Some(&first) = rest.first() {
                let len = if is_in_id_order {
                    rest.len()
                } else {
                    (0..rest.len()).take_while(|&nth| rest[nth] == first.offset(nth)).count()
                };
                let chunks;
                (chunks, rest) = rest.split_at(len);
                let start = keys.partition_point(|&it| slot_of(it).chunk() < chunks[0]);
                let end =
                    keys.partition_point(|&it| slot_of(it).chunk() <= chunks[chunks.len() - 1]);
                let mut coming = keys[start..end].iter().map(|&key| slot_of(key));
                coming.by_ref().take(DELIVERIES_AHEAD).for_each(|location| pass.prefetch(location));
                let keys = keys[start..end].iter().copied();
                let mut keys = keys
                    .inspect(|_| {
                        coming.next().into_iter().for_each(|location| pass.prefetch(location))
                    })
                    .peekable();
                let mut visit = |key: u64| {
                    // SAFETY: The row was selected when the pass began, and its chunk is this job's.
                    // `visit` takes any lifetime, so it cannot keep the item until the next message.
                    visit(S::Lanes::lend(lane), unsafe { pass.item(slot_of(key)) }, key as u32);
                };
                for &chunk in if broadcasts.is_empty() { &[] } else { chunks } {
                    for row in pass.rows(chunk).rows() {
                        for broadcast in broadcasts.iter().map(|&it| key(chunk.location(row), it)) {
                            while let Some(earlier) = keys.next_if(|&it| it < broadcast) {
                                visit(earlier);
                            }
                            visit(broadcast);
                        }
                    }
                }
                keys.for_each(visit);
            }
        });
        undelivered
    }
}

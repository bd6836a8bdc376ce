//! Counting and visiting the entities of a query.

use std::iter::FusedIterator;

use crate::layout::ids::ChunkId;
use crate::layout::mask::RowMask;
use crate::parallel::sink::Lanes;
use crate::{Entity, Lane, NotSingle, Query, QueryData, QueryFilter, QueryIter, Sink};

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

    /// Calls `visit` for each entity, in query order, in a loop that the compiler can vectorize.
    #[inline]
    pub fn for_each<'a>(&'a mut self, visit: impl FnMut(D::Item<'a>)) {
        self.borrow_chunks().for_each(visit);
    }

    /// Calls `visit` with the slices of each chunk, in query order. Where enable bits leave gaps,
    /// it is called once for each run of neighbouring rows.
    #[inline]
    pub fn for_each_chunk(&mut self, visit: impl FnMut(D::Slices<'_>)) {
        self.borrow_chunks().for_each_chunk(visit);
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
        self.split(sink, |chunks, _, lane| {
            chunks.for_each(|item| visit(S::Lanes::lend(lane), item));
        });
    }

    /// [`par_for_each_chunk`](Self::par_for_each_chunk) with a [`Sink`].
    #[inline]
    pub fn par_for_each_chunk_with<S: Sink>(
        &mut self,
        sink: S,
        visit: impl Fn(Lane<'_, S>, D::Slices<'_>) + Sync,
    ) {
        self.split(sink, |chunks, _, lane| {
            chunks.for_each_chunk(|slices| visit(S::Lanes::lend(lane), slices));
        });
    }

    pub(crate) fn selected_rows(&self) -> impl Iterator<Item = (ChunkId, RowMask)> {
        self.chunks().iter().map(|&chunk| (chunk, self.pass::<D>().rows(chunk)))
    }
}

impl<D: QueryData, F: QueryFilter> FusedIterator for QueryIter<'_, D, F> {}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'_, D, F> {
    type Item = <D::ReadOnly as QueryData>::Item<'a>;
    type IntoIter = QueryIter<'a, D::ReadOnly, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, D, F>;

    #[inline]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

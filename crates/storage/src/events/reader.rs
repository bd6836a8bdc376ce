//! Reading events: as a list, or delivered to the entities that they are addressed to.

use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::ledger::ReadPosition;
use super::queue::Queue;
use crate::layout::WorldId;
use crate::{Envelope, Event, Lane, Query, QueryData, QueryFilter, Sink, World};

/// A reader's place among the events of one type; see [`World::event_cursor`].
pub struct EventCursor<E> {
    position: Arc<ReadPosition>,
    world: WorldId,
    queue: usize,
    broadcasts: Vec<u32>,
    event: PhantomData<fn() -> E>,
}

impl<E: Event> EventCursor<E> {
    pub(super) fn at(position: Arc<ReadPosition>, world: &mut World) -> Self {
        const {
            assert!(
                E::IS_SENT,
                "this event is never sent: mark the component `#[component(track_added)]` for \
                 `Added`, or `#[component(track_removed)]` for `Removed`"
            );
        }
        Self {
            position,
            world: world.storage.identity.clone(),
            queue: world.events.index_of::<E>(),
            broadcasts: Vec::new(),
            event: PhantomData,
        }
    }

    /// Gives back the memory of its buffer.
    #[doc(hidden)]
    pub fn shrink_to_fit(&mut self) {
        self.broadcasts = Vec::new();
    }

    /// The reader at this place. Panics if the cursor is of another world.
    #[track_caller]
    pub fn reader<'a>(&'a mut self, world: &'a World) -> EventReader<'a, E> {
        assert!(
            self.world == world.storage.identity,
            "this `EventCursor` belongs to another world; make one for each world"
        );
        EventReader {
            queue: world.events.cell(self.queue).get(),
            position: &self.position,
            broadcasts: &mut self.broadcasts,
            allowance: usize::MAX,
        }
    }
}

/// A system parameter that reads the [`Event`]s of one type. What it does not read stays queued.
pub struct EventReader<'a, E: Event> {
    queue: &'a Queue<E>,
    position: &'a ReadPosition,
    broadcasts: &'a mut Vec<u32>,
    allowance: usize,
}

impl<E: Event> EventReader<'_, E> {
    /// The number of events that wait to be read.
    pub fn len(&self) -> usize {
        self.queue.events.0.len() - self.start()
    }

    /// Whether no event waits to be read.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many events this reader has never got: those that had expired when it first came, and
    /// those that it lost by lagging behind the [cap](World::set_event_backlog).
    pub fn missed(&self) -> u64 {
        self.position.missed.load(Relaxed)
    }

    /// Counts every waiting event as read.
    pub fn clear(&mut self) {
        self.position.next.store(self.queue.sent(), Relaxed);
    }

    /// Lets this reader take only `count` more events in this run, and leaves the rest for later.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Event)]
    /// struct Order(u8);
    ///
    /// let mut world = World::new();
    /// let mut cursor = world.event_cursor::<Order>();
    /// for number in 0..5 {
    ///     world.outbox().send(Order(number));
    /// }
    /// assert_eq!(cursor.reader(&world).at_most(3).read().count(), 3);
    /// assert_eq!(cursor.reader(&world).read().next().unwrap().0, 3);
    /// ```
    pub fn at_most(&mut self, count: usize) -> &mut Self {
        self.allowance = count;
        self
    }

    /// The unread events in the order of sending, whoever they are addressed to. An event counts as
    /// read when the iterator yields it.
    pub fn read(&mut self) -> impl ExactSizeIterator<Item = &Envelope<E>> {
        let unread = self.queue.events.0.range(self.start()..).take(self.allowance);
        let (next, allowance) = (&self.position.next, &mut self.allowance);
        unread.inspect(move |_| {
            next.store(next.load(Relaxed) + 1, Relaxed);
            *allowance -= 1;
        })
    }

    /// Reads the unread events and hands each to its recipients in `query`, in parallel by chunk.
    ///
    /// Entities come in query order, and each gets its events in the order of sending. The cost
    /// follows the number of deliveries: entities with no event are not visited. An event for
    /// everyone goes to every entity of the query. Returns the number of named recipients that were
    /// dead or did not match; their events count as read.
    pub fn par_deliver<D: QueryData, F: QueryFilter>(
        &mut self,
        query: &mut Query<'_, D, F>,
        receive: impl Fn(D::Item<'_>, &Envelope<E>) + Sync,
    ) -> usize {
        self.par_deliver_with(query, (), |(), item, event| receive(item, event))
    }

    /// [`par_deliver`](Self::par_deliver) with a [`Sink`] for commands, events or a reduction.
    pub fn par_deliver_with<D: QueryData, F: QueryFilter, S: Sink>(
        &mut self,
        query: &mut Query<'_, D, F>,
        sink: S,
        receive: impl Fn(Lane<'_, S>, D::Item<'_>, &Envelope<E>) + Sync,
    ) -> usize {
        let (start, count) = (self.start(), self.len().min(self.allowance).min(u32::MAX as usize));
        if count == 0 {
            return 0;
        }
        self.position.next.store(self.position.next.load(Relaxed) + count as u64, Relaxed);
        self.allowance -= count;

        let events = &self.queue.events.0;
        let numbered = || events.range(start..start + count).map(Envelope::recipients).zip(0..);
        self.broadcasts.clear();
        self.broadcasts.extend(numbered().filter(|(to, _)| to.is_none()).map(|(_, number)| number));
        let addressed = numbered().flat_map(|(to, number)| {
            to.unwrap_or_default().iter().map(move |&entity| (entity, number))
        });
        query.deliver(addressed, self.broadcasts, sink, |lane, item, number| {
            receive(lane, item, &events[start + number as usize]);
        })
    }

    /// Where the first unread event is in the queue.
    fn start(&self) -> usize {
        let skipped = self.position.next.load(Relaxed).saturating_sub(self.queue.ledger.first);
        (skipped as usize).min(self.queue.events.0.len())
    }
}

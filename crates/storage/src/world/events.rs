//! Sending and reading events through a world.

use std::marker::PhantomData;
use std::sync::Arc;

use crate::layout::storage::WorldId;
use crate::parts::events::position::ReadPosition;
use crate::types::event::WorldOutbox;
use crate::types::event_list::EventInfo;
use crate::{Event, EventReader, World};

impl World {
    /// Where the world's owner sends events of one type. The next tick's readers get them.
    pub fn outbox<E: Event>(&mut self) -> WorldOutbox<'_, E> {
        WorldOutbox(self.parts.events.outbox())
    }

    /// A place from which the world's owner reads events of one type, starting with those that have
    /// not expired. Events are kept for it until it is dropped; it does not affect the simulation.
    pub fn event_cursor<E: Event>(&mut self) -> EventCursor<E> {
        let offsets = self.parts.events.offsets_mut::<E>();
        EventCursor::at(offsets.external.add(None, offsets.fresh_from).0, self)
    }

    /// Sets how many expired events of one type are kept for a reader that lags: 1,048,576 by
    /// default. Beyond that the reader loses the oldest, which
    /// [`EventReader::missed`](crate::EventReader::missed) and the tick's report show.
    pub fn set_event_backlog<E: Event>(&mut self, cap: usize) {
        self.parts.events.offsets_mut::<E>().backlog = cap as u64;
    }
}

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
        E::require_sent();
        Self {
            position,
            world: world.storage.identity.clone(),
            queue: world.parts.events.index_of(EventInfo::of::<E>()),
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
        let queue = world.parts.events.queue(self.queue);
        EventReader {
            events: queue.events.cell().get(),
            first: queue.offsets.first,
            position: &self.position,
            broadcasts: &mut self.broadcasts,
            allowance: usize::MAX,
        }
    }
}

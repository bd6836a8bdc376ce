//! Event queues. They are part of the world, so that its state covers unread events.

pub(crate) mod envelope;
pub(crate) mod log;
pub(crate) mod queue;
pub(crate) mod reader;

use std::any::{Any, TypeId, type_name};
use std::hash::Hash;
use std::marker::PhantomData;
use std::sync::{PoisonError, RwLock, RwLockReadGuard};

use hashbrown::HashMap;

use self::queue::{AnyQueue, Queue};
use crate::panics::DelayedPanic;
use crate::types::description::Names;
use crate::{Event, EventCursor, EventOverflow, Outbox, StateHasher, Unhashable, World};

#[derive(Default)]
pub(crate) struct Events {
    queues: Vec<(String, Box<dyn AnyQueue>)>,
    indices: HashMap<TypeId, usize>,
    names: Names,
}

const FILED_BY_TYPE: &str = "queues are filed by their event's type";

impl Events {
    /// Panics if the type is new and has another's name.
    pub(crate) fn index_of<E: Event>(&mut self) -> usize {
        *self.indices.entry(TypeId::of::<E>()).or_insert_with(|| {
            let name = (E::DESCRIPTION.name)();
            self.names.claim("event", &name, type_name::<E>());
            self.queues.push((name, Box::new(RwLock::new(Queue::<E>::new()))));
            self.queues.len() - 1
        })
    }

    fn lock<E: Event>(&self, index: usize) -> &RwLock<Queue<E>> {
        (&*self.queues[index].1 as &dyn Any).downcast_ref().expect(FILED_BY_TYPE)
    }

    fn read<E: Event>(&self, index: usize) -> RwLockReadGuard<'_, Queue<E>> {
        self.lock(index).read().unwrap_or_else(PoisonError::into_inner)
    }

    fn queue_mut<E: Event>(&mut self) -> &mut Queue<E> {
        let index = self.index_of::<E>();
        let queue: &mut dyn Any = &mut *self.queues[index].1;
        let lock: &mut RwLock<Queue<E>> = queue.downcast_mut().expect(FILED_BY_TYPE);
        lock.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn expire(&mut self, overflows: &mut Vec<EventOverflow>) {
        let mut panic = DelayedPanic::default();
        self.queues.iter_mut().for_each(|(_, queue)| queue.expire(overflows, &mut panic));
        // The order of the queues depends on who used a type first, which may be an onlooker.
        overflows.sort_by_key(|overflow| overflow.event);
        panic.resume();
    }

    pub(crate) fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        let mut queues: Vec<_> = self.queues.iter().collect();
        queues.sort_by_key(|(name, _)| name);
        for (name, queue) in queues {
            if let Some(hash) = queue.state_hash()? {
                (name, hash).hash(hasher);
            }
        }
        Ok(())
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.queues.iter_mut().for_each(|(_, queue)| queue.shrink_to_fit());
    }
}

impl World {
    /// Where the world's owner sends events of one type. The next tick's readers get them.
    pub fn outbox<E: Event>(&mut self) -> &mut Outbox<E> {
        &mut self.events.queue_mut().events
    }

    /// A place from which the world's owner reads events of one type, starting with those that have
    /// not expired. Events are kept for it until it is dropped; it does not affect the simulation.
    pub fn event_cursor<E: Event>(&mut self) -> EventCursor<E> {
        add_reader(self, "the world's owner", false)
    }

    /// Sets how many expired events of one type are kept for a reader that lags: 1,048,576 by
    /// default. Beyond that the reader loses the oldest, which
    /// [`EventReader::missed`](crate::EventReader::missed) and the tick's report show.
    pub fn set_event_backlog<E: Event>(&mut self, cap: usize) {
        self.events.queue_mut::<E>().backlog = cap as u64;
    }
}

/// A new reader. Only those of the simulation count as state and are reported when they lag.
pub fn add_reader<E: Event>(
    world: &mut World,
    name: &'static str,
    is_simulation: bool,
) -> EventCursor<E> {
    const {
        assert!(
            E::IS_SENT,
            "this event is never sent: mark the component `#[component(track_added)]` for \
             `Added`, or `#[component(track_removed)]` for `Removed`"
        );
    }
    EventCursor {
        position: world.events.queue_mut::<E>().add_reader(name, is_simulation),
        world: world.storage.identity.clone(),
        queue: world.events.index_of::<E>(),
        broadcasts: Vec::new(),
        event: PhantomData,
    }
}

/// Moves the outboxes' events to the world's queue, which `World::outbox` must have made.
pub fn publish<'a, E: Event>(world: &World, outboxes: impl Iterator<Item = &'a mut Outbox<E>>) {
    let mut filled = outboxes.filter(|outbox| !outbox.0.is_empty()).peekable();
    if filled.peek().is_some() {
        let lock = world.events.lock::<E>(world.events.indices[&TypeId::of::<E>()]);
        let mut queue = lock.write().unwrap_or_else(PoisonError::into_inner);
        filled.for_each(|outbox| queue.events.0.append(&mut outbox.0));
    }
}

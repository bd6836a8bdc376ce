//! Event queues. They are part of the world, so that its state covers unread events.

pub(crate) mod envelope;
pub(crate) mod log;
pub(crate) mod queue;
pub(crate) mod reader;
pub(crate) mod state;

use std::any::{Any, TypeId, type_name};

use std::marker::PhantomData;

use hashbrown::HashMap;

use self::envelope::WorldOutbox;
use self::queue::Queue;
use self::state::AnyQueue;
use crate::batch::graveyard::Graveyard;
use crate::cell::AccessCell;
use crate::panics::DelayedPanic;
use crate::types::description::Names;
use crate::world::slots::{SlotKey, SystemKeys};
use crate::{Event, EventCursor, EventOverflow, Outbox, World};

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
            self.queues.push((name, Box::new(AccessCell::new(Queue::<E>::new()))));
            self.queues.len() - 1
        })
    }

    fn cell<E: Event>(&self, index: usize) -> &AccessCell<Queue<E>> {
        (&*self.queues[index].1 as &dyn Any).downcast_ref().expect(FILED_BY_TYPE)
    }

    /// The queue of a type that has been used before.
    pub(crate) fn cell_of<E: Event>(&self) -> &AccessCell<Queue<E>> {
        self.cell(self.indices[&TypeId::of::<E>()])
    }

    pub(crate) fn queue_mut<E: Event>(&mut self) -> &mut Queue<E> {
        let index = self.index_of::<E>();
        let queue: &mut dyn Any = &mut *self.queues[index].1;
        queue.downcast_mut::<AccessCell<Queue<E>>>().expect(FILED_BY_TYPE).get_mut()
    }

    /// The outbox of an event type, if anyone has ever used that type.
    pub(crate) fn outbox_in_use<E: Event>(&mut self) -> Option<&mut Outbox<E>> {
        self.indices.contains_key(&TypeId::of::<E>()).then(|| &mut self.queue_mut().events)
    }

    pub(crate) fn expire(&mut self, overflows: &mut Vec<EventOverflow>) {
        let mut panic = DelayedPanic::default();
        self.queues.iter_mut().for_each(|(_, queue)| queue.expire(overflows, &mut panic));
        // The order of the queues depends on who used a type first, which may be an onlooker.
        overflows.sort_by_key(|overflow| overflow.event);
        panic.resume();
    }

    /// The queues that can affect the simulation, by name.
    pub(crate) fn state(&self) -> Vec<(&str, &dyn AnyQueue)> {
        let all = self.queues.iter().map(|(name, queue)| (name.as_str(), &**queue));
        let mut state: Vec<_> = all.filter(|(_, queue)| queue.is_state()).collect();
        state.sort_unstable_by_key(|(name, _)| *name);
        state
    }

    /// Replaces the queues that are not transient, and keeps their onlookers.
    pub(crate) fn replace_state(
        &mut self,
        state: Vec<Box<dyn AnyQueue>>,
        graveyard: &mut Graveyard,
    ) {
        let mut new: HashMap<_, _> =
            state.into_iter().map(|queue| (queue.index_in(self), queue)).collect();
        for (index, (_, queue)) in self.queues.iter_mut().enumerate() {
            queue.replace(new.remove(&index), graveyard);
        }
    }

    pub(crate) fn bind_readers(&mut self, keys: &SystemKeys) {
        self.queues.iter_mut().for_each(|(_, queue)| queue.bind_readers(keys));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.queues.iter_mut().for_each(|(_, queue)| queue.shrink_to_fit());
    }
}

impl World {
    /// Where the world's owner sends events of one type. The next tick's readers get them.
    pub fn outbox<E: Event>(&mut self) -> WorldOutbox<'_, E> {
        WorldOutbox(&mut self.events.queue_mut().events)
    }

    /// A place from which the world's owner reads events of one type, starting with those that have
    /// not expired. Events are kept for it until it is dropped; it does not affect the simulation.
    pub fn event_cursor<E: Event>(&mut self) -> EventCursor<E> {
        add_reader(self, None)
    }

    /// Sets how many expired events of one type are kept for a reader that lags: 1,048,576 by
    /// default. Beyond that the reader loses the oldest, which
    /// [`EventReader::missed`](crate::EventReader::missed) and the tick's report show.
    pub fn set_event_backlog<E: Event>(&mut self, cap: usize) {
        self.events.queue_mut::<E>().backlog = cap as u64;
    }
}

/// A reader. One with a key is the simulation's: it is state, and resumes where that key left off.
#[track_caller]
pub fn add_reader<E: Event>(world: &mut World, key: Option<SlotKey>) -> EventCursor<E> {
    if let Some(key) = key.as_ref().filter(|_| E::IS_FOR_ONLOOKERS) {
        panic!(
            "system `{}` reads `{}`, which would make the simulation depend on rollbacks; \
             move it to a `Schedule::read_only`",
            key.system(),
            type_name::<E>()
        );
    }
    const {
        assert!(
            E::IS_SENT,
            "this event is never sent: mark the component `#[component(track_added)]` for \
             `Added`, or `#[component(track_removed)]` for `Removed`"
        );
    }
    EventCursor {
        position: world.events.queue_mut::<E>().add_reader(key),
        world: world.storage.identity.clone(),
        queue: world.events.index_of::<E>(),
        broadcasts: Vec::new(),
        event: PhantomData,
    }
}

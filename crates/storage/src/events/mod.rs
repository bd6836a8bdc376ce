//! Event queues. They are part of the world, so that its state covers unread events.

pub(crate) mod envelope;
pub(crate) mod ledger;
pub(crate) mod log;
pub(crate) mod queue;
pub(crate) mod reader;
pub(crate) mod report;
pub(crate) mod state;

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeMap;

use hashbrown::HashMap;

use self::envelope::WorldOutbox;
use self::queue::Queue;
use self::report::Lag;
use self::state::{AnyQueue, OpenQueue};
use crate::batch::graveyard::Graveyard;
use crate::cell::AccessCell;
use crate::panics::DelayedPanic;
use crate::systems::key::SlotKey;
use crate::systems::roster::Roster;
use crate::types::description::Names;
use crate::{Event, EventCursor, EventOverflow, Outbox, World};

#[derive(Default)]
pub(crate) struct Events {
    queues: Vec<(String, Box<dyn OpenQueue>)>,
    /// Loaded queues with no events, by the name of a type that the world has not met.
    dormant: BTreeMap<String, Box<dyn AnyQueue>>,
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
            let dormant = self.dormant.remove(&name).filter(|_| !E::DESCRIPTION.transient);
            let ledger = dormant.map(|mut it| std::mem::take(it.ledger_mut())).unwrap_or_default();
            self.queues.push((name, Box::new(AccessCell::new(Queue::<E>::empty(ledger)))));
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

    pub(crate) fn expire(&mut self, roster: &Roster, lag: &mut Lag) {
        lag.overflows.clear();
        lag.stalled.clear();
        let mut panic = DelayedPanic::default();
        for (name, queue) in &mut self.queues {
            queue.expire(name, roster, lag, &mut panic);
        }
        // The order of the queues depends on who used a type first, which may be an onlooker.
        lag.overflows.sort_by_key(|overflow| overflow.event);
        lag.stalled.sort_by(|one, other| one.event.cmp(&other.event));
        panic.resume();
    }

    /// The queues that can affect the simulation, by name.
    pub(crate) fn state(&self) -> Vec<(&str, &dyn AnyQueue)> {
        let open = self.queues.iter().map(|(name, queue)| (name.as_str(), &**queue as _));
        let all = open.chain(self.dormant.iter().map(|(name, queue)| (name.as_str(), &**queue)));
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
        self.dormant.clear();
        let mut new = HashMap::new();
        for queue in state {
            match queue.index_in(self) {
                Ok(index) => new.insert(index, queue),
                Err(name) => self.dormant.insert(name, queue),
            };
        }
        for (index, (_, queue)) in self.queues.iter_mut().enumerate() {
            queue.replace(new.remove(&index), graveyard);
        }
    }

    pub(crate) fn queues_mut(&mut self) -> impl Iterator<Item = (&str, &mut dyn AnyQueue)> {
        let open = self.queues.iter_mut().map(|(name, queue)| (name.as_str(), &mut **queue as _));
        open.chain(self.dormant.iter_mut().map(|(name, queue)| (name.as_str(), &mut **queue)))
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
        EventCursor::at(self.events.queue_mut::<E>().ledger.add_onlooker(), self)
    }

    /// Sets how many expired events of one type are kept for a reader that lags: 1,048,576 by
    /// default. Beyond that the reader loses the oldest, which
    /// [`EventReader::missed`](crate::EventReader::missed) and the tick's report show.
    pub fn set_event_backlog<E: Event>(&mut self, cap: usize) {
        self.events.queue_mut::<E>().ledger.backlog = cap as u64;
    }
}

/// A system's reader, with the events that it has just come too late for.
///
/// One with a key is the simulation's: it is state, and resumes where that key left off. `is_known`
/// says whether the world had state for any system of its schedule.
#[track_caller]
pub fn add_reader<E: Event>(
    world: &mut World,
    system: &'static str,
    key: Option<SlotKey>,
    is_known: bool,
) -> (EventCursor<E>, Option<EventOverflow>) {
    assert!(
        key.is_none() || !E::IS_FOR_ONLOOKERS,
        "system `{system}` reads `{}`, which would make the simulation depend on rollbacks; \
         move it to a `Schedule::read_only`",
        type_name::<E>()
    );
    let ledger = &mut world.events.queue_mut::<E>().ledger;
    let (position, missed) = ledger.add_reader(key, &world.slots.roster, is_known);
    position.system.get_or_init(|| system);
    let late =
        (missed > 0).then(|| EventOverflow { event: type_name::<E>(), reader: system, missed });
    (EventCursor::at(position, world), late)
}

//! An event queue as part of the world's state: hashed, copied, saved and replaced.
//!
//! The state is what the simulation can still read. Onlookers, and the events that are kept only
//! for them, are left out.

use std::any::Any;
use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;

use super::Events;
use super::envelope::Outbox;
use super::queue::{DEFAULT_BACKLOG, Queue, ReadPosition};
use crate::batch::graveyard::Graveyard;
use crate::cell::AccessCell;
use crate::panics::DelayedPanic;
use crate::world::slots::SystemKeys;
use crate::{Envelope, Event, EventOverflow, SnapshotError, StateHasher, Unhashable};
#[cfg(feature = "serde")]
use crate::{
    encoding::values::ValueWriter,
    save::{format::SavedQueue, input::Loading},
};

pub(crate) trait AnyQueue: Any + Send + Sync {
    fn expire(&mut self, overflows: &mut Vec<EventOverflow>, panic: &mut DelayedPanic);
    fn shrink_to_fit(&mut self);
    /// False if it is transient, or as good as new.
    fn is_state(&self) -> bool;
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable>;
    fn duplicate(&self) -> Result<Box<dyn AnyQueue>, SnapshotError>;
    /// The place of its type among a world's queues. Panics if the name is taken.
    fn index_in(&self, events: &mut Events) -> usize;
    /// Takes on the state of a queue of the same type, or of a new one.
    fn replace(&mut self, new: Option<Box<dyn AnyQueue>>, graveyard: &mut Graveyard);
    fn bind_readers(&mut self, keys: &SystemKeys);
    #[cfg(feature = "serde")]
    fn saved(&self, writer: &mut ValueWriter) -> Result<SavedQueue, crate::SaveError>;
}

impl<E> Queue<E> {
    /// The events that the simulation can still read, and the number of the first.
    fn readable(&self) -> (u64, impl Iterator<Item = &Envelope<E>>) {
        let first = self.positions().map(|(_, next, _)| next).fold(self.fresh_from, u64::min);
        (first, self.events.0.iter().skip((first - self.first) as usize))
    }

    fn positions(&self) -> impl Iterator<Item = (&str, u64, u64)> {
        self.readers.iter().map(|(key, it)| (key, it.next.load(Relaxed), it.missed.load(Relaxed)))
    }
}

impl<E: Event> AnyQueue for AccessCell<Queue<E>> {
    fn expire(&mut self, overflows: &mut Vec<EventOverflow>, panic: &mut DelayedPanic) {
        self.get_mut().expire(overflows, panic);
    }

    fn shrink_to_fit(&mut self) {
        self.get_mut().events.0.shrink_to_fit();
    }

    fn is_state(&self) -> bool {
        let queue = self.get();
        let is_used = queue.sent() > 0
            || queue.backlog != DEFAULT_BACKLOG
            || queue.positions().next().is_some();
        is_used && !E::DESCRIPTION.transient
    }

    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        let queue = self.get();
        (queue.sent(), queue.fresh_from, queue.sent_before_tick, queue.backlog).hash(hasher);
        queue.positions().for_each(|position| position.hash(hasher));
        queue.readable().1.try_for_each(|envelope| {
            envelope.header.hash(hasher);
            envelope.event.hash_state(hasher)
        })
    }

    fn duplicate(&self) -> Result<Box<dyn AnyQueue>, SnapshotError> {
        let queue = self.get();
        let (first, readable) = queue.readable();
        let copies = readable
            .map(|it| Ok(Envelope { event: it.event.duplicate()?, header: it.header.clone() }));
        Ok(Box::new(Self::new(Queue {
            events: Outbox(copies.collect::<Result<_, _>>()?),
            first,
            readers: queue
                .positions()
                .map(|(key, next, missed)| (key.to_owned(), ReadPosition::new(next, missed)))
                .collect(),
            onlookers: Vec::new(),
            ..*queue
        })))
    }

    fn index_in(&self, events: &mut Events) -> usize {
        events.index_of::<E>()
    }

    fn replace(&mut self, new: Option<Box<dyn AnyQueue>>, graveyard: &mut Graveyard) {
        if E::DESCRIPTION.transient {
            return graveyard.bury(new);
        }
        let queue = self.get_mut();
        let new = new.and_then(|new| (new as Box<dyn Any>).downcast::<Self>().ok());
        let mut new = new.map_or_else(Queue::new, |it| it.into_inner());
        new.onlookers = std::mem::take(&mut queue.onlookers);
        for onlooker in &new.onlookers {
            onlooker.next.fetch_min(new.sent(), Relaxed);
            onlooker.skip_to(new.first);
        }
        graveyard.bury(std::mem::replace(queue, new));
    }

    fn bind_readers(&mut self, keys: &SystemKeys) {
        self.get_mut().readers.bind(keys);
    }

    #[cfg(feature = "serde")]
    fn saved(&self, writer: &mut ValueWriter) -> Result<SavedQueue, crate::SaveError> {
        let queue = self.get();
        let (first, readable) = queue.readable();
        let mut headers = Vec::new();
        for envelope in readable {
            headers.push(envelope.header.clone());
            envelope.event.save(writer)?;
        }
        Ok(SavedQueue {
            of_type: E::DESCRIPTION.saved_type(),
            first,
            fresh_from: queue.fresh_from,
            sent_before_tick: queue.sent_before_tick,
            backlog: queue.backlog,
            readers: queue
                .positions()
                .map(|(key, next, missed)| (key.to_owned(), next, missed))
                .collect(),
            headers,
            bytes: writer.end_run(),
        })
    }
}

#[cfg(feature = "serde")]
pub(crate) fn load_queue<E: Event>(
    schema: &Loading<'_>,
    saved: SavedQueue,
) -> Result<Box<dyn AnyQueue>, crate::LoadError> {
    let SavedQueue {
        of_type,
        first,
        fresh_from,
        sent_before_tick,
        backlog,
        readers,
        headers,
        bytes,
    } = saved;
    let sent = first.saturating_add(headers.len() as u64);
    let is_sound = [first, fresh_from, sent_before_tick, sent, crate::save::format::MAX_COUNT]
        .is_sorted()
        && readers.iter().all(|(_, next, _)| (first..=sent).contains(next));
    if !is_sound {
        return Err(crate::LoadError::Corrupt(format!(
            "the queue of `{}` is misnumbered",
            of_type.name
        )));
    }
    let events = schema.read(&of_type, &bytes, |input| {
        headers.into_iter().map(|header| Ok(Envelope { event: E::load(input)?, header })).collect()
    })?;
    let readers = readers.into_iter().filter_map(|(key, next, missed)| {
        Some((schema.slot_key(&key)?, ReadPosition::new(next, missed)))
    });
    Ok(Box::new(AccessCell::new(Queue {
        events: Outbox(events),
        first,
        fresh_from,
        sent_before_tick,
        backlog,
        readers: readers.collect(),
        onlookers: Vec::new(),
    })))
}

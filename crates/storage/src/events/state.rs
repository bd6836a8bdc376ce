//! An event queue as part of the world's state: hashed, copied, saved and replaced.
//!
//! The state is what the simulation can still read. Onlookers, and the events that are kept only
//! for them, are left out.

use std::any::Any;
use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;

use super::Events;
use super::envelope::Outbox;
use super::ledger::Ledger;
use super::queue::Queue;
use super::report::Lag;
use crate::batch::graveyard::Graveyard;
use crate::cell::AccessCell;
use crate::panics::DelayedPanic;
use crate::systems::roster::Roster;
use crate::{Envelope, Event, SnapshotError, StateHasher, Unhashable};
#[cfg(feature = "serde")]
use crate::{
    LoadError, SaveError,
    encoding::values::ValueWriter,
    events::envelope::Header,
    save::format::{SavedQueue, SavedType},
    save::input::Loading,
};

/// What a queue holds of the state.
pub(crate) trait AnyQueue: Any + Send + Sync {
    fn ledger(&self) -> &Ledger;
    fn ledger_mut(&mut self) -> &mut Ledger;
    /// False if it is transient, or as good as new.
    fn is_state(&self) -> bool;
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable>;
    fn duplicate(&self) -> Result<Box<dyn AnyQueue>, SnapshotError>;
    /// The place of its type among a world's queues, or else its name. Panics if that is taken.
    fn index_in(&self, events: &mut Events) -> Result<usize, String>;
    /// Adds the readable events to the writer's run, and returns their type and headers.
    #[cfg(feature = "serde")]
    fn save_events(&self, writer: &mut ValueWriter) -> Result<(SavedType, Vec<Header>), SaveError>;
}

/// A queue whose type the world has met.
pub(crate) trait OpenQueue: AnyQueue {
    fn expire(&mut self, name: &str, roster: &Roster, lag: &mut Lag, panic: &mut DelayedPanic);
    fn shrink_to_fit(&mut self);
    /// Takes on the state of a queue of the same name, or of a new one.
    fn replace(&mut self, new: Option<Box<dyn AnyQueue>>, graveyard: &mut Graveyard);
}

impl<E> Queue<E> {
    /// The events that the simulation can still read.
    fn readable(&self) -> impl Iterator<Item = &Envelope<E>> {
        self.events.0.iter().skip((self.ledger.first_readable() - self.ledger.first) as usize)
    }
}

impl<E: Event> AnyQueue for AccessCell<Queue<E>> {
    fn ledger(&self) -> &Ledger {
        &self.get().ledger
    }

    fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.get_mut().ledger
    }

    fn is_state(&self) -> bool {
        (self.get().sent() > 0 || self.ledger().is_used()) && !E::DESCRIPTION.transient
    }

    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        let queue = self.get();
        queue.ledger.hash_state(queue.sent(), hasher);
        queue.readable().try_for_each(|envelope| {
            envelope.header.hash(hasher);
            envelope.event.hash_state(hasher)
        })
    }

    fn duplicate(&self) -> Result<Box<dyn AnyQueue>, SnapshotError> {
        let copies = (self.get().readable())
            .map(|it| Ok(Envelope { event: it.event.duplicate()?, header: it.header.clone() }));
        let events = Outbox(copies.collect::<Result<_, _>>()?);
        Ok(Box::new(Self::new(Queue { events, ledger: self.ledger().duplicate() })))
    }

    fn index_in(&self, events: &mut Events) -> Result<usize, String> {
        Ok(events.index_of::<E>())
    }

    #[cfg(feature = "serde")]
    fn save_events(&self, writer: &mut ValueWriter) -> Result<(SavedType, Vec<Header>), SaveError> {
        let headers =
            self.get().readable().map(|it| it.event.save(writer).map(|()| it.header.clone()));
        Ok((E::DESCRIPTION.saved_type(), headers.collect::<Result<_, _>>()?))
    }
}

impl<E: Event> OpenQueue for AccessCell<Queue<E>> {
    fn expire(&mut self, name: &str, roster: &Roster, lag: &mut Lag, panic: &mut DelayedPanic) {
        self.get_mut().expire(name, roster, lag, panic);
    }

    fn shrink_to_fit(&mut self) {
        self.get_mut().events.0.shrink_to_fit();
    }

    fn replace(&mut self, mut new: Option<Box<dyn AnyQueue>>, graveyard: &mut Graveyard) {
        if E::DESCRIPTION.transient {
            return graveyard.bury(new);
        }
        let queue = self.get_mut();
        let mut ledger = new.as_mut().map(|it| std::mem::take(it.ledger_mut())).unwrap_or_default();
        ledger.onlookers = std::mem::take(&mut queue.ledger.onlookers);
        let new = match new.and_then(|new| (new as Box<dyn Any>).downcast::<Self>().ok()) {
            Some(typed) => Queue { events: typed.into_inner().events, ledger },
            None => Queue::empty(ledger),
        };
        for onlooker in &new.ledger.onlookers {
            onlooker.next.fetch_min(new.sent(), Relaxed);
            onlooker.skip_to(new.ledger.first);
        }
        graveyard.bury(std::mem::replace(queue, new));
    }
}

/// A loaded queue with no event left to read, whose type the schema did not list. It keeps its
/// numbers and readers until the world meets a type of its name.
#[cfg(feature = "serde")]
pub(crate) struct DormantQueue {
    pub(crate) name: String,
    pub(crate) version: u32,
    pub(crate) ledger: Ledger,
}

#[cfg(feature = "serde")]
impl AnyQueue for DormantQueue {
    fn ledger(&self) -> &Ledger {
        &self.ledger
    }

    fn ledger_mut(&mut self) -> &mut Ledger {
        &mut self.ledger
    }

    fn is_state(&self) -> bool {
        self.ledger.is_used()
    }

    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.ledger.hash_state(self.ledger.first, hasher);
        Ok(())
    }

    fn duplicate(&self) -> Result<Box<dyn AnyQueue>, SnapshotError> {
        Ok(Box::new(Self { name: self.name.clone(), ledger: self.ledger.duplicate(), ..*self }))
    }

    fn index_in(&self, events: &mut Events) -> Result<usize, String> {
        events.queues.iter().position(|it| it.0 == self.name).ok_or_else(|| self.name.clone())
    }

    fn save_events(&self, _: &mut ValueWriter) -> Result<(SavedType, Vec<Header>), SaveError> {
        Ok((SavedType { name: self.name.clone(), version: self.version }, Vec::new()))
    }
}

/// A queue of the saved events. Its ledger is the caller's to fill.
#[cfg(feature = "serde")]
pub(crate) fn load_queue<E: Event>(
    schema: &Loading<'_>,
    saved: SavedQueue,
) -> Result<Box<dyn AnyQueue>, LoadError> {
    let SavedQueue { of_type, headers, bytes, .. } = saved;
    let events = schema.read(&of_type, &bytes, |input| {
        headers.into_iter().map(|header| Ok(Envelope { event: E::load(input)?, header })).collect()
    })?;
    Ok(Box::new(AccessCell::new(Queue { events: Outbox(events), ledger: Ledger::default() })))
}

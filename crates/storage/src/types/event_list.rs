//! The type-erased form of an event type, and of a list of its events.

use std::any::{Any, TypeId, type_name};
use std::hash::Hash;

#[cfg(feature = "serde")]
use super::event::Header;
#[cfg(feature = "serde")]
use crate::SaveError;
use crate::base::hasher::StateHasher;
use crate::base::memory::AccessCell;
use crate::base::panics::DelayedPanic;
#[cfg(feature = "serde")]
use crate::encoding::values::ValueWriter;
use crate::parallel::lane_list::Blank;
use crate::{Envelope, Event, Outbox, SnapshotError, Unhashable};

pub(crate) struct EventInfo {
    pub(crate) type_id: TypeId,
    pub(crate) rust_name: fn() -> &'static str,
    pub(crate) name: fn() -> String,
    pub(crate) transient: bool,
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    pub(crate) version: u32,
    pub(crate) new_list: fn() -> Box<dyn EventList>,
}

impl EventInfo {
    #[inline(always)]
    pub(crate) const fn of<E: Event>() -> &'static Self {
        const {
            &Self {
                type_id: TypeId::of::<E>(),
                rust_name: type_name::<E>,
                name: E::DESCRIPTOR.name,
                transient: E::DESCRIPTOR.transient,
                version: E::DESCRIPTOR.version,
                new_list: || Box::new(AccessCell::new(Outbox::<E>::blank())),
            }
        }
    }
}

/// The events of one type, oldest first. A method with a `start` leaves out those before it.
pub(crate) trait EventList: Any + Send + Sync {
    fn len(&self) -> usize;
    fn drop_first(&mut self, count: usize, panic: &mut DelayedPanic);
    fn shrink_to_fit(&mut self);
    fn hash_state(&self, start: usize, hasher: &mut StateHasher) -> Result<(), Unhashable>;
    fn duplicate(&self, start: usize) -> Result<Box<dyn EventList>, SnapshotError>;
    /// Adds the events to the writer's run, and returns their headers.
    #[cfg(feature = "serde")]
    fn save(&self, start: usize, writer: &mut ValueWriter) -> Result<Vec<Header>, SaveError>;
}

const FILED_BY_TYPE: &str = "queues are filed by their event's type";

impl dyn EventList {
    #[inline]
    pub(crate) fn cell<E: Event>(&self) -> &AccessCell<Outbox<E>> {
        (self as &dyn Any).downcast_ref().expect(FILED_BY_TYPE)
    }

    #[inline]
    pub(crate) fn outbox<E: Event>(&mut self) -> &mut Outbox<E> {
        (self as &mut dyn Any).downcast_mut().map(AccessCell::get_mut).expect(FILED_BY_TYPE)
    }
}

impl<E: Event> EventList for AccessCell<Outbox<E>> {
    fn len(&self) -> usize {
        self.get().0.len()
    }

    fn drop_first(&mut self, count: usize, panic: &mut DelayedPanic) {
        for envelope in self.get_mut().0.drain(..count) {
            panic.catch(|| drop(envelope));
        }
    }

    fn shrink_to_fit(&mut self) {
        self.get_mut().0.shrink_to_fit();
    }

    fn hash_state(&self, start: usize, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.get().0.iter().skip(start).try_for_each(|envelope| {
            envelope.header.hash(hasher);
            envelope.event.hash_state(hasher)
        })
    }

    fn duplicate(&self, start: usize) -> Result<Box<dyn EventList>, SnapshotError> {
        let copies = (self.get().0.iter().skip(start))
            .map(|it| Ok(Envelope { event: it.event.duplicate()?, header: it.header.clone() }));
        Ok(Box::new(Self::new(Outbox(copies.collect::<Result<_, _>>()?))))
    }

    #[cfg(feature = "serde")]
    fn save(&self, start: usize, writer: &mut ValueWriter) -> Result<Vec<Header>, SaveError> {
        let events = self.get().0.iter().skip(start);
        events.map(|it| it.event.save(writer).map(|()| it.header.clone())).collect()
    }
}

//! The type-erased form of an event type, and of a list of its events.

use std::any::{Any, type_name};

use super::descriptor::Descriptor;
use super::event::Header;
use crate::base::erased::{AnyBox, AnySlice};
use crate::base::memory::AccessCell;
use crate::base::panics::DelayedPanic;
use crate::{Envelope, Event, Outbox, SnapshotError};

pub(crate) struct EventInfo {
    pub(crate) descriptor: &'static Descriptor,
    pub(crate) rust_name: fn() -> &'static str,
    /// Makes a list, with a value from the box for each header.
    pub(crate) new_list: fn(Vec<Header>, Option<AnyBox>) -> Box<dyn EventList>,
}

impl EventInfo {
    #[inline(always)]
    pub(crate) const fn of<E: Event>() -> &'static Self {
        const {
            &Self {
                descriptor: E::DESCRIPTOR,
                rust_name: type_name::<E>,
                new_list: |headers, mut events| {
                    let envelope =
                        |header| Some(Envelope { event: events.as_mut()?.take(), header });
                    Box::new(AccessCell::new(Outbox::<E>(
                        headers.into_iter().map_while(envelope).collect(),
                    )))
                },
            }
        }
    }
}

/// An [`Outbox`] of any type: the events, oldest first.
pub(crate) trait EventList: Any + Send + Sync {
    fn len(&self) -> usize;
    fn get(&self, index: usize) -> (&Header, AnySlice<'_>);
    fn drop_first(&mut self, count: usize, panic: &mut DelayedPanic);
    fn shrink_to_fit(&mut self);
    /// A copy of the events from `start` on.
    fn duplicate(&self, start: usize) -> Result<Box<dyn EventList>, SnapshotError>;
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

    fn get(&self, index: usize) -> (&Header, AnySlice<'_>) {
        let Envelope { event, header } = &self.get().0[index];
        (header, AnySlice::of(event))
    }

    fn drop_first(&mut self, count: usize, panic: &mut DelayedPanic) {
        for envelope in self.get_mut().0.drain(..count) {
            panic.catch(|| drop(envelope));
        }
    }

    fn shrink_to_fit(&mut self) {
        self.get_mut().0.shrink_to_fit();
    }

    fn duplicate(&self, start: usize) -> Result<Box<dyn EventList>, SnapshotError> {
        let copies = self.get().0.iter().skip(start).map(|it| {
            Some(Envelope {
                event: E::DESCRIPTOR.traits.clone_of(&it.event)?,
                header: it.header.clone(),
            })
        });
        let copies =
            copies.collect::<Option<_>>().ok_or_else(|| E::DESCRIPTOR.erased().not_clone())?;
        Ok(Box::new(Self::new(Outbox(copies))))
    }
}

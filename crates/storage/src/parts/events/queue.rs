//! The events of one type, with the offsets of their readers.
//!
//! Its state is what the simulation can still read. ExternalReaders, and the events that are kept only
//! for them, are left out.

use std::hash::Hash;

use super::offsets::Offsets;
use super::report::Lag;
use crate::base::erased::{AnySlice, PendingDrops};
use crate::base::hasher::StateHasher;
use crate::base::panics::DelayedPanic;
use crate::parts::systems::table::KeyTable;
use crate::types::event::Header;
use crate::types::event_list::{EventInfo, EventList};
use crate::{SnapshotError, Unhashable};
#[cfg(feature = "serde")]
use crate::{Vanished, types::input::SavedType};

pub(crate) struct Queue {
    pub(crate) of_type: QueueType,
    pub(crate) events: Box<dyn EventList>,
    pub(crate) offsets: Offsets,
}

#[derive(Clone)]
pub(crate) enum QueueType {
    Known(&'static EventInfo),
    /// A loaded queue with no event left to read, whose type the schema did not list. It keeps its
    /// numbers and readers until the world meets a type of its name.
    #[cfg(feature = "serde")]
    Dormant(SavedType),
}

impl Queue {
    pub(super) fn empty(info: &'static EventInfo, offsets: Offsets) -> Self {
        Self { of_type: QueueType::Known(info), events: (info.new_list)(Vec::new(), None), offsets }
    }

    /// Its list stays empty, so any type of event will do for that.
    #[cfg(feature = "serde")]
    pub(crate) fn dormant(of_type: SavedType, offsets: Offsets) -> Self {
        let empty = Self::empty(EventInfo::of::<Vanished>(), offsets);
        Self { of_type: QueueType::Dormant(of_type), ..empty }
    }

    fn info(&self) -> Option<&'static EventInfo> {
        match self.of_type {
            QueueType::Known(info) => Some(info),
            #[cfg(feature = "serde")]
            QueueType::Dormant(_) => None,
        }
    }

    #[cfg(feature = "serde")]
    pub(crate) fn saved_type(&self) -> SavedType {
        match &self.of_type {
            QueueType::Known(info) => info.descriptor.saved_type(),
            QueueType::Dormant(saved) => saved.clone(),
        }
    }

    fn sent(&self) -> u64 {
        self.offsets.first + self.events.len() as u64
    }

    /// Where the first event that the simulation can still read is in the list.
    fn start(&self) -> usize {
        (self.offsets.first_readable() - self.offsets.first) as usize
    }

    pub(super) fn expire(
        &mut self,
        name: &str,
        keys: &KeyTable,
        lag: &mut Lag,
        panic: &mut DelayedPanic,
    ) {
        let len = self.events.len();
        let sent = self.offsets.first + len as u64;
        let Some(info) = self.info().filter(|_| len > 0 || self.offsets.fresh_from != sent) else {
            return;
        };
        let keep_from = self.offsets.expire(sent, ((info.rust_name)(), name), keys, lag);
        let expired = (keep_from.saturating_sub(self.offsets.first) as usize).min(len);
        self.offsets.first += expired as u64;
        self.events.drop_first(expired, panic);
    }

    /// False if it is transient, or as good as new.
    pub(super) fn is_state(&self) -> bool {
        (self.sent() > 0 || self.offsets.is_used())
            && !self.info().is_some_and(|it| it.descriptor.transient)
    }

    pub(super) fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.offsets.hash_state(self.sent(), hasher);
        self.readable().try_for_each(|(info, header, event)| {
            header.hash(hasher);
            info.descriptor.hash_state(event, hasher)
        })
    }

    /// The events that the simulation can still read.
    pub(crate) fn readable(&self) -> impl Iterator<Item = (&EventInfo, &Header, AnySlice<'_>)> {
        let events = (self.start()..self.events.len()).map(|index| self.events.get(index));
        events.filter_map(|(header, event)| Some((self.info()?, header, event)))
    }

    pub(super) fn duplicate(&self) -> Result<Self, SnapshotError> {
        let events = self.events.duplicate(self.start())?;
        Ok(Self { of_type: self.of_type.clone(), events, offsets: self.offsets.duplicate() })
    }

    /// Takes on the state of a queue of the same name, or of a new one, unless it is transient.
    pub(super) fn replace(&mut self, new: Option<Self>, drops: &mut PendingDrops) {
        let Some(info) = self.info().filter(|it| !it.descriptor.transient) else {
            return drops.push(new);
        };
        let mut new = match new {
            Some(new) if new.info().is_some() => new,
            other => Self::empty(info, other.map(|it| it.offsets).unwrap_or_default()),
        };
        new.offsets.external = std::mem::take(&mut self.offsets.external);
        new.offsets.external.rewind(new.offsets.first, new.sent());
        drops.push(std::mem::replace(self, new));
    }
}

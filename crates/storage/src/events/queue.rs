//! The events of one type, and how far each reader has got.
//!
//! Events are numbered from zero as they are sent. What a reader gets depends only on its own
//! position, so a reader outside the simulation can hold events back without anyone noticing.

use std::any::{Any, type_name};
use std::hash::{Hash, Hasher};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, PoisonError, RwLock};

use crate::panics::DelayedPanic;
use crate::{Event, Outbox, StateHasher, Unhashable};

/// How many expired events are kept for a lagging reader, unless the world says otherwise.
const DEFAULT_BACKLOG: u64 = 1 << 20;

pub(crate) struct Queue<E> {
    pub(super) events: Outbox<E>,
    /// The number of the first event in `events`.
    pub(super) first: u64,
    /// Events below this number have expired: they are kept only for readers that lag.
    fresh_from: u64,
    /// How many had been sent when the current tick began.
    sent_before_tick: u64,
    pub(super) backlog: u64,
    /// A reader is gone once the queue holds its only reference.
    readers: Vec<Arc<ReadPosition>>,
}

pub(super) struct ReadPosition {
    pub(super) next: AtomicU64,
    pub(super) missed: AtomicU64,
    name: &'static str,
    is_simulation: bool,
}

/// Events that were dropped before a reader got to them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EventOverflow {
    /// The Rust name of the event type.
    pub event: &'static str,
    /// The system that lags.
    pub reader: &'static str,
    /// How many events it lost at the start of this tick.
    pub missed: u64,
}

impl<E> Queue<E> {
    pub(super) fn new() -> Self {
        Self {
            events: Outbox::default(),
            first: 0,
            fresh_from: 0,
            sent_before_tick: 0,
            backlog: DEFAULT_BACKLOG,
            readers: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn sent(&self) -> u64 {
        self.first + self.events.0.len() as u64
    }

    pub(super) fn add_reader(
        &mut self,
        name: &'static str,
        is_simulation: bool,
    ) -> Arc<ReadPosition> {
        let next = AtomicU64::new(self.fresh_from);
        let position =
            Arc::new(ReadPosition { next, missed: AtomicU64::new(0), name, is_simulation });
        self.readers.retain(|reader| Arc::strong_count(reader) > 1);
        self.readers.push(position.clone());
        position
    }

    fn expire(&mut self, overflows: &mut Vec<EventOverflow>, panic: &mut DelayedPanic) {
        if self.events.0.is_empty() {
            return;
        }
        let sent = self.sent();
        self.fresh_from = std::mem::replace(&mut self.sent_before_tick, sent).max(self.fresh_from);
        self.readers.retain(|reader| Arc::strong_count(reader) > 1);
        let oldest_allowed = self.fresh_from.saturating_sub(self.backlog);
        let mut keep_from = self.fresh_from;
        for reader in &self.readers {
            let next = reader.next.fetch_max(oldest_allowed, Relaxed);
            if next < oldest_allowed {
                let missed = oldest_allowed - next;
                reader.missed.fetch_add(missed, Relaxed);
                if reader.is_simulation {
                    overflows.push(EventOverflow {
                        event: type_name::<E>(),
                        reader: reader.name,
                        missed,
                    });
                }
            }
            keep_from = keep_from.min(next.max(oldest_allowed));
        }
        let expired = (keep_from.saturating_sub(self.first) as usize).min(self.events.0.len());
        self.first += expired as u64;
        for envelope in self.events.0.drain(..expired) {
            panic.catch(|| drop(envelope));
        }
    }
}

/// A locked queue of any type. Systems that conflict never overlap, so the lock is never waited for.
pub(super) trait AnyQueue: Any + Send + Sync {
    fn expire(&mut self, overflows: &mut Vec<EventOverflow>, panic: &mut DelayedPanic);
    /// `None` if nothing in the queue can affect the simulation.
    fn state_hash(&self) -> Result<Option<u64>, Unhashable>;
    fn shrink_to_fit(&mut self);
}

impl<E: Event> AnyQueue for RwLock<Queue<E>> {
    fn expire(&mut self, overflows: &mut Vec<EventOverflow>, panic: &mut DelayedPanic) {
        self.get_mut().unwrap_or_else(PoisonError::into_inner).expire(overflows, panic);
    }

    fn state_hash(&self) -> Result<Option<u64>, Unhashable> {
        let queue = self.read().unwrap_or_else(PoisonError::into_inner);
        if queue.sent() == 0 || E::DESCRIPTION.transient {
            return Ok(None);
        }
        let mut hasher = StateHasher::default();
        (queue.sent(), queue.fresh_from, queue.sent_before_tick, queue.backlog).hash(&mut hasher);
        let mut readable_from = queue.fresh_from;
        for reader in
            queue.readers.iter().filter(|it| it.is_simulation && Arc::strong_count(it) > 1)
        {
            (reader.next.load(Relaxed), reader.missed.load(Relaxed)).hash(&mut hasher);
            readable_from = readable_from.min(reader.next.load(Relaxed));
        }
        for envelope in
            queue.events.0.iter().skip(readable_from.saturating_sub(queue.first) as usize)
        {
            envelope.header.hash(&mut hasher);
            E::hash_state(&envelope.event, &mut hasher)?;
        }
        Ok(Some(hasher.finish()))
    }

    fn shrink_to_fit(&mut self) {
        self.get_mut().unwrap_or_else(PoisonError::into_inner).events.0.shrink_to_fit();
    }
}

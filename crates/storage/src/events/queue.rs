//! The events of one type, and how far each reader has got.
//!
//! Events are numbered from zero as they are sent. What a reader gets depends only on its own
//! position, so a reader outside the simulation can hold events back without anyone noticing.

use std::any::type_name;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Outbox;
use crate::panics::DelayedPanic;
use crate::parallel::lane_list::Blank;
use crate::world::slots::{Leases, SlotKey};

/// How many expired events are kept for a lagging reader, unless the world says otherwise.
pub(super) const DEFAULT_BACKLOG: u64 = 1 << 20;

pub(crate) struct Queue<E> {
    pub(crate) events: Outbox<E>,
    /// The number of the first event in `events`.
    pub(super) first: u64,
    /// Events below this number have expired: they are kept only for readers that lag.
    pub(super) fresh_from: u64,
    /// How many had been sent when the current tick began.
    pub(super) sent_before_tick: u64,
    pub(super) backlog: u64,
    pub(super) readers: Leases<ReadPosition>,
    /// Readers outside the simulation. One is gone once the queue holds its only reference.
    pub(super) onlookers: Vec<Arc<ReadPosition>>,
}

pub(super) struct ReadPosition {
    pub(super) next: AtomicU64,
    pub(super) missed: AtomicU64,
}

impl ReadPosition {
    pub(super) fn new(next: u64, missed: u64) -> Arc<Self> {
        Arc::new(Self { next: next.into(), missed: missed.into() })
    }

    /// Moves on to `number` if the reader is not there yet, and returns how many events it misses.
    pub(super) fn skip_to(&self, number: u64) -> u64 {
        let missed = number.saturating_sub(self.next.load(Relaxed));
        if missed > 0 {
            self.next.store(number, Relaxed);
            self.missed.fetch_add(missed, Relaxed);
        }
        missed
    }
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
            events: Outbox::blank(),
            first: 0,
            fresh_from: 0,
            sent_before_tick: 0,
            backlog: DEFAULT_BACKLOG,
            readers: Leases::default(),
            onlookers: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn sent(&self) -> u64 {
        self.first + self.events.0.len() as u64
    }

    pub(crate) fn append(&mut self, outbox: &mut Outbox<E>) {
        self.events.0.append(&mut outbox.0);
    }

    pub(super) fn add_reader(&mut self, key: Option<SlotKey>) -> Arc<ReadPosition> {
        let new = ReadPosition::new(self.fresh_from, 0);
        match key {
            Some(key) => self.readers.claim(key, || new),
            None => {
                self.onlookers.retain(|reader| Arc::strong_count(reader) > 1);
                self.onlookers.push_mut(new).clone()
            }
        }
    }

    pub(super) fn expire(&mut self, overflows: &mut Vec<EventOverflow>, panic: &mut DelayedPanic) {
        if self.fresh_from == self.sent() && self.events.0.is_empty() {
            return;
        }
        let sent = self.sent();
        self.fresh_from = std::mem::replace(&mut self.sent_before_tick, sent);
        let oldest_allowed = self.fresh_from.saturating_sub(self.backlog);
        let mut keep_from = self.fresh_from;
        self.onlookers.retain(|reader| Arc::strong_count(reader) > 1);
        let onlookers = self.onlookers.iter().map(|position| (None, &**position));
        for (system, position) in self.readers.by_system().chain(onlookers) {
            let missed = position.skip_to(oldest_allowed);
            if let Some(reader) = system.filter(|_| missed > 0) {
                overflows.push(EventOverflow { event: type_name::<E>(), reader, missed });
            }
            keep_from = keep_from.min(position.next.load(Relaxed));
        }
        let expired = (keep_from.saturating_sub(self.first) as usize).min(self.events.0.len());
        self.first += expired as u64;
        for envelope in self.events.0.drain(..expired) {
            panic.catch(|| drop(envelope));
        }
    }
}

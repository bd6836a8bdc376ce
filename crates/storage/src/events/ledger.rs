//! The numbers of one queue's events, and how far each reader has got. It knows no event type.
//!
//! Events are numbered from zero as they are sent. What a reader gets depends only on its own
//! position, so a reader outside the simulation can hold events back without anyone noticing.

use std::hash::Hash;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use super::report::{EventOverflow, Lag, StalledReader};
use crate::StateHasher;
use crate::systems::by_key::ByKey;
use crate::systems::key::SlotKey;
use crate::systems::roster::Roster;

/// How many expired events are kept for a lagging reader, unless the world says otherwise.
const DEFAULT_BACKLOG: u64 = 1 << 20;
/// For how many ticks a reader may hold expired events and take none before it counts as stalled.
const PATIENCE: u64 = 256;
/// The same for a reader that no schedule has.
const PATIENCE_WITH_THE_ABSENT: u64 = 16;

pub(crate) struct Ledger {
    /// The number of the first event in the queue.
    pub(crate) first: u64,
    /// Events below this number have expired: they are kept only for readers that lag.
    pub(crate) fresh_from: u64,
    /// How many had been sent when the current tick began.
    pub(crate) sent_before_tick: u64,
    pub(crate) backlog: u64,
    pub(crate) readers: ByKey<ReadPosition>,
    /// Readers outside the simulation. One is gone once the queue holds its only reference.
    pub(super) onlookers: Vec<Arc<ReadPosition>>,
}

#[derive(Default)]
pub(crate) struct ReadPosition {
    pub(crate) next: AtomicU64,
    pub(crate) missed: AtomicU64,
    // The rest is only for reports.
    pub(super) system: OnceLock<&'static str>,
    /// Where it last held expired events back, and for how many ticks it has done so.
    waits_at: AtomicU64,
    waited: AtomicU64,
}

impl ReadPosition {
    pub(crate) fn new(next: u64, missed: u64) -> Arc<Self> {
        Arc::new(Self { next: next.into(), missed: missed.into(), ..Self::default() })
    }

    fn duplicate(&self) -> Arc<Self> {
        let [next, missed, waits_at, waited] =
            [&self.next, &self.missed, &self.waits_at, &self.waited]
                .map(|it| it.load(Relaxed).into());
        Arc::new(Self { next, missed, system: self.system.clone(), waits_at, waited })
    }

    /// Moves on to `number` if the reader is not there yet, and returns how many events it misses.
    pub(super) fn skip_to(&self, number: u64) -> u64 {
        let missed = number.saturating_sub(self.next.load(Relaxed));
        if missed > 0 {
            self.next.store(number, Relaxed);
            self.missed.store(self.missed.load(Relaxed).saturating_add(missed), Relaxed);
        }
        missed
    }

    /// Counts a tick in which it holds expired events; returns for how many it has taken none.
    fn wait(&self) -> u64 {
        let next = self.next.load(Relaxed);
        let has_moved = self.waits_at.swap(next, Relaxed) != next;
        let waited = if has_moved { 1 } else { self.waited.load(Relaxed) + 1 };
        self.waited.store(waited, Relaxed);
        waited
    }
}

impl Default for Ledger {
    fn default() -> Self {
        Self {
            first: 0,
            fresh_from: 0,
            sent_before_tick: 0,
            backlog: DEFAULT_BACKLOG,
            readers: ByKey::default(),
            onlookers: Vec::new(),
        }
    }
}

impl Ledger {
    /// A position for a reader that comes for the first time: it has missed what has expired.
    fn newcomer(&self) -> Arc<ReadPosition> {
        ReadPosition::new(self.fresh_from, self.fresh_from)
    }

    /// A system's position, and how many events it misses by coming only now.
    pub(super) fn add_reader(
        &mut self,
        key: Option<SlotKey>,
        roster: &Roster,
        is_known: bool,
    ) -> (Arc<ReadPosition>, u64) {
        let Some(key) = key else { return (self.add_onlooker(), self.fresh_from) };
        if let Some(position) = self.readers.share(&key) {
            return (position, 0);
        }
        let successor = roster.has_waiting().then(|| self.successor(&key, roster, is_known));
        let (position, missed) = successor.flatten().unwrap_or((self.newcomer(), self.fresh_from));
        self.readers.insert(key, position.clone());
        (position, missed)
    }

    /// Just after a load, a new reader may be a saved one under another name, which must get no
    /// event again. So it starts where the unclaimed readers of its schedule had got to. Unless the
    /// save had that schedule, it may as well be really new, and is told what it passes over.
    fn successor(
        &self,
        key: &SlotKey,
        roster: &Roster,
        is_known: bool,
    ) -> Option<(Arc<ReadPosition>, u64)> {
        let unclaimed = self.readers.entries().filter(|(other, _)| {
            roster.is_waiting(&other.system) && other.system.schedule() == key.system.schedule()
        });
        let ahead: Vec<_> = unclaimed
            .map(|(_, it)| (it.next.load(Relaxed), it.missed.load(Relaxed)))
            .filter(|&(next, _)| next > self.fresh_from)
            .collect();
        let (&(least, missed), &(most, _)) = (ahead.iter().min()?, ahead.iter().max()?);
        let position =
            if is_known { ReadPosition::new(least, missed) } else { ReadPosition::new(0, 0) };
        let missed = position.skip_to(most);
        Some((position, missed))
    }

    pub(super) fn add_onlooker(&mut self) -> Arc<ReadPosition> {
        // Sweeping only when the list is about to grow keeps the cost of each addition constant.
        if self.onlookers.len() == self.onlookers.capacity() {
            self.onlookers.retain(|reader| Arc::strong_count(reader) > 1);
        }
        self.onlookers.push_mut(self.newcomer()).clone()
    }

    /// Begins a tick, and returns the number of the first event that has to be kept.
    /// `event` gives the Rust name of the events' type, and its stable one.
    pub(super) fn expire(
        &mut self,
        sent: u64,
        event: (&'static str, &str),
        roster: &Roster,
        lag: &mut Lag,
    ) -> u64 {
        self.fresh_from = std::mem::replace(&mut self.sent_before_tick, sent);
        let oldest_allowed = self.fresh_from.saturating_sub(self.backlog);
        let mut keep_from = self.fresh_from;
        self.onlookers.retain(|reader| Arc::strong_count(reader) > 1);
        let readers = self.readers.shared().map(|(key, position)| (Some(key), position));
        for (key, position) in readers.chain(self.onlookers.iter().map(|it| (None, it))) {
            let (missed, system) = (position.skip_to(oldest_allowed), position.system.get());
            if let Some(&reader) = system.filter(|_| missed > 0 && key.is_some()) {
                lag.overflows.push(EventOverflow { event: event.0, reader, missed });
            }
            let next = position.next.load(Relaxed);
            keep_from = keep_from.min(next);
            if next >= self.fresh_from && missed == 0 {
                continue;
            }
            let is_held = Arc::strong_count(position) > 1;
            let patience = if is_held { PATIENCE } else { PATIENCE_WITH_THE_ABSENT };
            let waiting = self.fresh_from - next;
            if position.wait() >= patience || waiting > self.backlog / 16 || missed > 0 {
                let reader = key.map(|it| roster.label(&it.system)).or(system.map(|&it| it.into()));
                let stalled = |reader| StalledReader { reader, event: event.1.into(), waiting };
                lag.stalled.extend(reader.map(stalled));
            }
        }
        keep_from
    }

    /// The number of the first event that the simulation can still read.
    pub(crate) fn first_readable(&self) -> u64 {
        self.readers.entries().map(|(_, it)| it.next.load(Relaxed)).fold(self.fresh_from, u64::min)
    }

    /// Whether it differs from a new one, apart from any events of this tick.
    pub(super) fn is_used(&self) -> bool {
        self.sent_before_tick > 0
            || self.backlog != DEFAULT_BACKLOG
            || self.readers.entries().next().is_some()
    }

    pub(super) fn hash_state(&self, sent: u64, hasher: &mut StateHasher) {
        (sent, self.fresh_from, self.sent_before_tick, self.backlog).hash(hasher);
        for (key, position) in self.readers.iter() {
            (key, position.next.load(Relaxed), position.missed.load(Relaxed)).hash(hasher);
        }
    }

    /// The part that is state: onlookers, and the events that are kept only for them, are left out.
    pub(super) fn duplicate(&self) -> Self {
        Self {
            first: self.first_readable(),
            readers: self
                .readers
                .entries()
                .map(|(key, it)| (key.clone(), it.duplicate()))
                .collect(),
            onlookers: Vec::new(),
            ..*self
        }
    }
}

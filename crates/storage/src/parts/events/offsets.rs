//! The numbers of one queue's events, and how far each reader has got. It knows no event type.
//!
//! Events are numbered from zero as they are sent. What a reader gets depends only on its own
//! position, so a reader outside the simulation can hold events back without anyone noticing.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::external::{ExternalReaders, is_held};
use super::position::ReadPosition;
use super::report::{EventOverflow, Lag, StalledReader};
use crate::base::hasher::StateHasher;
use crate::parts::systems::by_key::ByKey;
use crate::parts::systems::key::StateKey;
use crate::parts::systems::table::KeyTable;

/// How many expired events are kept for a lagging reader, unless the world says otherwise.
const DEFAULT_BACKLOG: u64 = 1 << 20;
/// For how many ticks a reader may hold expired events and take none before it counts as stalled.
const STALLED_AFTER: u64 = 256;
/// The same for a reader that no schedule has.
const STALLED_AFTER_IF_DROPPED: u64 = 16;

pub(crate) struct Offsets {
    /// The number of the first event in the queue.
    pub(crate) first: u64,
    /// Events below this number have expired: they are kept only for readers that lag.
    pub(crate) fresh_from: u64,
    /// How many had been sent when the current tick began.
    pub(crate) sent_before_tick: u64,
    pub(crate) backlog: u64,
    pub(crate) readers: ByKey<ReadPosition>,
    pub(crate) external: ExternalReaders,
}

impl Default for Offsets {
    fn default() -> Self {
        Self {
            first: 0,
            fresh_from: 0,
            sent_before_tick: 0,
            backlog: DEFAULT_BACKLOG,
            readers: ByKey::default(),
            external: ExternalReaders::default(),
        }
    }
}

impl Offsets {
    /// The position of a reader of the simulation, and how many events it misses by coming only now.
    pub(crate) fn add_reader(
        &mut self,
        key: StateKey,
        keys: &KeyTable,
        had_state: bool,
    ) -> (Arc<ReadPosition>, u64) {
        if let Some(position) = self.readers.0.get(&key) {
            return (position.clone(), 0);
        }
        let fresh = || (ReadPosition::new(self.fresh_from, self.fresh_from), self.fresh_from);
        let successor = (!keys.unclaimed.is_empty()).then(|| self.successor(&key, keys, had_state));
        let (position, missed) = successor.flatten().unwrap_or_else(fresh);
        self.readers.0.insert(key, position.clone());
        (position, missed)
    }

    /// Just after a load, a new reader may be a saved one under another name, which must get no
    /// event again. So it starts where the unclaimed readers of its schedule had got to. Unless the
    /// save had that schedule, it may as well be really new, and is told what it passes over.
    fn successor(
        &self,
        key: &StateKey,
        keys: &KeyTable,
        had_state: bool,
    ) -> Option<(Arc<ReadPosition>, u64)> {
        let unclaimed = self.readers.0.iter().filter(|(other, _)| {
            keys.unclaimed.contains(&other.system)
                && other.system.schedule() == key.system.schedule()
        });
        let ahead: Vec<_> = unclaimed
            .map(|(_, it)| (it.next.load(Relaxed), it.missed.load(Relaxed)))
            .filter(|&(next, _)| next > self.fresh_from)
            .collect();
        let (&(least, missed), &(most, _)) = (ahead.iter().min()?, ahead.iter().max()?);
        let position =
            if had_state { ReadPosition::new(least, missed) } else { ReadPosition::new(0, 0) };
        let missed = position.skip_to(most);
        Some((position, missed))
    }

    /// Begins a tick, and returns the number of the first event that has to be kept.
    /// `event` gives the Rust name of the events' type, and its stable one.
    pub(super) fn expire(
        &mut self,
        sent: u64,
        event: (&'static str, &str),
        keys: &KeyTable,
        lag: &mut Lag,
    ) -> u64 {
        self.fresh_from = std::mem::replace(&mut self.sent_before_tick, sent);
        let oldest_allowed = self.fresh_from.saturating_sub(self.backlog);
        let mut keep_from = self.fresh_from;
        self.external.sweep();
        let readers = self.readers.0.iter().map(|(key, position)| (Some(key), position));
        let all = readers.chain(self.external.iter().map(|it| (None, it)));
        all.filter(|it| it.1.next.load(Relaxed) < self.fresh_from).for_each(|(key, position)| {
            let (missed, system) =
                (position.skip_to(oldest_allowed), position.system.get().map(|it| it.name));
            if let Some(reader) = system.filter(|_| missed > 0 && key.is_some()) {
                lag.overflows.push(EventOverflow { event: event.0, reader, missed });
            }
            let next = position.next.load(Relaxed);
            keep_from = keep_from.min(next);
            let limit = if is_held(position) { STALLED_AFTER } else { STALLED_AFTER_IF_DROPPED };
            let waiting = self.fresh_from - next;
            if position.wait() >= limit || waiting > self.backlog / 16 || missed > 0 {
                let reader = key.map(|it| keys.label(&it.system)).or(system.map(Into::into));
                let stalled = |reader| StalledReader { reader, event: event.1.into(), waiting };
                lag.stalled.extend(reader.map(stalled));
            }
        });
        keep_from
    }

    /// The number of the first event that the simulation can still read.
    pub(crate) fn first_readable(&self) -> u64 {
        self.readers.0.values().map(|it| it.next.load(Relaxed)).fold(self.fresh_from, u64::min)
    }

    /// Whether it differs from a new one, apart from any events of this tick.
    pub(super) fn is_used(&self) -> bool {
        self.sent_before_tick > 0 || self.backlog != DEFAULT_BACKLOG || !self.readers.0.is_empty()
    }

    pub(super) fn hash_state(&self, sent: u64, hasher: &mut StateHasher) {
        (sent, self.fresh_from, self.sent_before_tick, self.backlog).hash(hasher);
        for (key, position) in self.readers.labelled() {
            (key, position.next.load(Relaxed), position.missed.load(Relaxed)).hash(hasher);
        }
    }

    /// The part that is state, without external readers and the events that are kept only for them.
    pub(super) fn duplicate(&self) -> Self {
        Self {
            first: self.first_readable(),
            readers: self.readers.0.iter().map(|(key, it)| (key.clone(), it.duplicate())).collect(),
            external: ExternalReaders::default(),
            ..*self
        }
    }
}

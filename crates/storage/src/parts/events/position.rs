//! How far one reader has got.

use std::any::TypeId;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

#[derive(Default)]
pub(crate) struct ReadPosition {
    pub(crate) next: AtomicU64,
    pub(crate) missed: AtomicU64,
    // The rest is not state.
    pub(crate) system: OnceLock<SystemId>,
    /// Where it last held expired events back, and for how many ticks it has done so.
    waits_at: AtomicU64,
    waited: AtomicU64,
}

impl ReadPosition {
    pub(crate) fn new(next: u64, missed: u64) -> Arc<Self> {
        Arc::new(Self { next: next.into(), missed: missed.into(), ..Self::default() })
    }

    pub(super) fn duplicate(&self) -> Arc<Self> {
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
    pub(super) fn wait(&self) -> u64 {
        let next = self.next.load(Relaxed);
        let has_moved = self.waits_at.swap(next, Relaxed) != next;
        let waited = if has_moved { 1 } else { self.waited.load(Relaxed) + 1 };
        self.waited.store(waited, Relaxed);
        waited
    }
}

/// The system that a reader belongs to, within one run of a program.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SystemId {
    /// The name of its schedule.
    pub schedule: Option<&'static str>,
    /// The Rust name, or the one that it was given.
    pub name: &'static str,
    /// `None` if it was given a name, which then says all.
    pub function: Option<TypeId>,
}

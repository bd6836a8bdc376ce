//! The readers of one queue that are outside the simulation: cursors, and read-only systems.
//!
//! One is gone once the queue holds its only reference, and from then on no event waits for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::position::{ReadPosition, SystemId};

#[derive(Default)]
pub(crate) struct ExternalReaders {
    present: Vec<Arc<ReadPosition>>,
    /// Where the systems of dropped schedules had got to, so that rebuilt ones get no event again.
    gone: HashMap<SystemId, VecDeque<Arc<ReadPosition>>>,
}

impl ExternalReaders {
    /// Adds one that can read from `fresh_from` on. Returns it with how many events it has just missed.
    pub(crate) fn add(
        &mut self,
        system: Option<SystemId>,
        fresh_from: u64,
    ) -> (Arc<ReadPosition>, u64) {
        // One sweep serves a whole run of copies of a system.
        let continues_run = (self.present.last())
            .is_some_and(|last| is_held(last) && last.system.get() == system.as_ref());
        if !continues_run || self.present.len() == self.present.capacity() {
            self.sweep();
        }
        let predecessor = system.and_then(|it| self.gone.get_mut(&it)?.pop_front());
        let position = self.present.push_mut(predecessor.unwrap_or_default());
        (position.clone(), position.skip_to(fresh_from))
    }

    #[inline]
    pub(crate) fn sweep(&mut self) {
        for position in self.present.extract_if(.., |it| !is_held(it)) {
            if let Some(&system) = position.system.get() {
                self.gone.entry(system).or_default().push_back(position);
            }
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<ReadPosition>> {
        self.present.iter()
    }

    /// Moves them to a queue that has the events from `first` to `sent`.
    pub(crate) fn rewind(&self, first: u64, sent: u64) {
        for position in self.iter().chain(self.gone.values().flatten()) {
            position.next.fetch_min(sent, Relaxed);
        }
        self.iter().for_each(|position| _ = position.skip_to(first));
    }
}

/// Whether a cursor or a system has the position.
pub(crate) fn is_held(position: &Arc<ReadPosition>) -> bool {
    Arc::strong_count(position) > 1
}

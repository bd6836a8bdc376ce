//! Which components have row marks, and for whom.
//!
//! Marks are exact from the moment that they begin, and a reader's first run sees everything. So a
//! reader that watches from its first run on gets the same rows, whoever else watches.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Who asks for the changes of a component.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Watcher {
    /// A read-only schedule, a `QueryState` or a tracker. The marks are in no hash or save.
    Outside,
    /// A system of the simulation. The marks are state, and so is the fact that it watches.
    Simulation,
}

/// By stable name, since a component may be watched before the world has met it.
pub(crate) type Watched = BTreeMap<String, Watcher>;

/// Readers begin to watch through a shared world.
#[derive(Default)]
pub(crate) struct Watches(Mutex<Watched>);

impl Watches {
    pub(crate) fn lock(&self) -> MutexGuard<'_, Watched> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    #[inline(always)]
    pub(crate) fn get_mut(&mut self) -> &mut Watched {
        self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// The components whose marks are state.
    pub(crate) fn of_simulation(&self) -> Vec<String> {
        let watched = self.lock();
        watched.iter().filter(|it| *it.1 == Watcher::Simulation).map(|it| it.0.clone()).collect()
    }
}

/// The marks of a component that the simulation watches, as a save holds them.
#[cfg(feature = "serde")]
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedMarks {
    pub(crate) component: String,
    /// The chunks in which some row is older than the chunk's version: the position of each in the
    /// save, and its rows' versions, each with the number of neighbours that have it.
    pub(crate) chunks: Vec<(u32, Vec<(u64, u16)>)>,
}

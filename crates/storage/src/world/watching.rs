//! Starting the row marks that a query's `Changed` filters need.

use std::sync::atomic::Ordering::Relaxed;

use super::internals::WorldInternals;
use crate::World;
use crate::query::access::QueryAccess;

impl World {
    pub(crate) fn watch_for_simulation(&mut self, query: &QueryAccess) {
        for name in query.watched() {
            let mut last_runs = self.parts.systems.last_runs.0.values();
            self.storage.watch_for_simulation(name, last_runs.any(|it| it.load(Relaxed) > 0));
        }
    }
}

impl WorldInternals<'_> {
    /// Call it before a system first runs, and again after a restore. If the system is the
    /// simulation's, the marks become state.
    pub fn watch_changes(self, queries: &[QueryAccess], is_state: bool) {
        for query in queries {
            if is_state {
                self.0.watch_for_simulation(query);
            } else {
                query.watched().for_each(|name| self.0.storage.watch(name));
            }
        }
    }
}

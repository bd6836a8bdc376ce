//! Running a query that was built at run time on a world.

use std::sync::atomic::Ordering::Relaxed;

use crate::layout::storage::Storage;
use crate::query::term::Versions;
use crate::{DynamicChunk, DynamicColumn, DynamicQuery, DynamicQueryState, World};

crate::debug_by_name!([] DynamicQuery<'_>; [] DynamicChunk<'_>; [] DynamicColumn<'_>;);

impl DynamicQueryState {
    /// The query. Panics if it has a `write` term.
    #[track_caller]
    pub fn query<'w>(&'w mut self, world: &'w World) -> DynamicQuery<'w> {
        let versions = self.advance(&world.storage);
        DynamicQuery::new(&world.storage, self, versions)
    }

    /// The query.
    #[track_caller]
    pub fn query_mut<'w>(&'w mut self, world: &'w mut World) -> DynamicQuery<'w> {
        let versions = self.advance(&world.storage);
        DynamicQuery::new_mut(&mut world.storage, self, versions)
    }

    /// It keeps its place among the changes as a `QueryState` does.
    #[track_caller]
    fn advance(&mut self, storage: &Storage) -> Versions {
        if self.selector.matches.enter(storage) {
            self.last_run = 0;
        }
        let reads_versions = self.selector.reads_versions();
        if reads_versions && self.last_run == 0 {
            self.access().watched().for_each(|name| storage.watch(name));
        }
        let now = storage.version.fetch_add(reads_versions.into(), Relaxed);
        Versions { last_run: std::mem::replace(&mut self.last_run, now), now }
    }
}

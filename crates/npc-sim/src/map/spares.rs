//! Editing a map that snapshots share, without copying it.
//!
//! The map that an edit leaves to the snapshots is remembered. Once they have all gone, it catches up
//! and serves for a later edit.

use std::collections::VecDeque;

use super::terrain::Terrain;
use crate::prelude::*;

/// Maps are remembered up to this number, and up to so many cells in all.
const MOST_MAPS: usize = 128;
const MOST_CELLS: usize = 1 << 29;

/// Oldest first.
#[derive(Resource, Default)]
#[resource(transient)]
struct SpareMaps(VecDeque<Arc<NavMap>>);

/// The world's map, which no snapshot shares.
pub(crate) fn map_mut(world: &mut World) -> &mut NavMap {
    let is_free = |map: &Arc<NavMap>| Arc::strong_count(map) == 1;
    if !is_free(&world.resource::<Terrain>().0) {
        let mut spares = world.remove_resource::<SpareMaps>().unwrap_or_default().0;
        let map = &mut world.resource_mut::<Terrain>().0;
        let spare = spares.iter().rposition(is_free).and_then(|index| spares.remove(index));
        let caught_up = spare.and_then(|mut it| Arc::get_mut(&mut it)?.catch_up(map).then_some(it));
        let own = caught_up.unwrap_or_else(|| Arc::new(NavMap::clone(map)));
        let old = std::mem::replace(map, own);

        let cells = usize::from(old.grid().width()) * usize::from(old.grid().height());
        // After a restore, the old map may be remembered already.
        spares.retain(|spare| !is_free(spare) && !Arc::ptr_eq(spare, &old));
        spares.push_back(old);
        spares.drain(..spares.len().saturating_sub(MOST_MAPS.min(MOST_CELLS / cells)));
        world.insert_resource(SpareMaps(spares));
    }
    Arc::make_mut(&mut world.resource_mut::<Terrain>().0)
}

//! Hashing all that decides how a field goes on, as the same bytes on every platform.

use std::hash::{Hash, Hasher};

use super::flow_field::FlowField;
use super::state::{Goals, Heap, Queue};
use super::update::{LocalRepair, Sweep};
use crate::geometry::{Cell, bits, write};

impl Hash for FlowField {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Goals { cells, seeded, regions, fingerprint } = &self.goals;
        let Sweep { queue, horizon, old_horizon, credit, have_regions_changed, .. } = &self.sweep;
        let Queue { cursor, near, far, unsifted, sifted_count } = queue;
        let LocalRepair { edits, queue: repair_queue, work, had_odd_unit } = &self.local_repair;

        let size = Cell::new(self.tiles.width, self.tiles.height);
        write(state, [bits(&size), *seeded as u64, *fingerprint, *horizon, *old_horizon]);
        write(
            state,
            [(*credit).into(), *cursor, *sifted_count, (*work).into(), (*had_odd_unit).into()],
        );
        write(state, [(*have_regions_changed).into()]);
        write(state, regions.iter().copied());
        write(state, edits.iter().map(bits));
        for list in near.iter().chain([cells]).map(Vec::as_slice).chain(self.sweep.lists()) {
            write(state, list.iter().map(bits));
        }
        for heap in [far, unsifted, repair_queue] {
            write_heap(state, heap);
        }
        write(state, self.tiles.iter().map(|(corner, _)| bits(&corner)));
        for (_, tile) in self.tiles.iter() {
            state.write(tile.nodes().map(|node| node.to_bits().to_le_bytes()).as_flattened());
            state.write(&tile.step_codes());
        }
    }
}

/// Sorted, since the layout of a heap is the standard library's affair.
fn write_heap(state: &mut impl Hasher, heap: &Heap) {
    let mut entries = Vec::from_iter(heap.iter().map(|entry| [entry.0.0, bits(&entry.0.1)]));
    entries.sort_unstable();
    write(state, entries.into_iter().flatten());
}

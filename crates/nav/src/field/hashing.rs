//! Hashing all that decides how a field goes on, as the same bytes on every platform.

use std::hash::{Hash, Hasher};

use super::FlowField;
use super::first_aid::FirstAid;
use super::goals::Goals;
use super::queue::{Heap, Queue};
use super::sweep::Sweep;
use crate::Cell;

impl Hash for FlowField {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let Goals { cells, planted, regions, fingerprint } = &self.goals;
        let Sweep { queue, horizon, old_horizon, credit, .. } = &self.sweep;
        let Queue { cursor, near, far, unsifted, sifted_count } = queue;
        let FirstAid { sites, queue: aid_queue, work, had_odd_unit } = &self.first_aid;

        let size = Cell::new(self.tiles.width, self.tiles.height);
        write(state, [bits(&size), *planted as u64, *fingerprint, *horizon, *old_horizon]);
        write(
            state,
            [(*credit).into(), *cursor, *sifted_count, (*work).into(), (*had_odd_unit).into()],
        );
        write(state, regions.iter().copied());
        write(state, sites.iter().map(bits));
        for list in near.iter().chain([cells]).map(Vec::as_slice).chain(self.sweep.lists()) {
            write(state, list.iter().map(bits));
        }
        for heap in [far, unsifted, aid_queue] {
            write_heap(state, heap);
        }
        write(state, self.tiles.iter().map(|(corner, _)| bits(&corner)));
        for (_, tile) in self.tiles.iter() {
            state.write(tile.nodes.map(|node| node.to_bits().to_le_bytes()).as_flattened());
            state.write(&tile.step_codes());
        }
    }
}

fn bits(cell: &Cell) -> u64 {
    u64::from(cell.y) << 16 | u64::from(cell.x)
}

/// Writes the words and then their number.
fn write(state: &mut impl Hasher, words: impl IntoIterator<Item = u64>) {
    let count = words.into_iter().fold(0u64, |count, word| {
        state.write(&word.to_le_bytes());
        count + 1
    });
    state.write(&count.to_le_bytes());
}

/// Sorted, since the layout of a heap is the standard library's affair.
fn write_heap(state: &mut impl Hasher, heap: &Heap) {
    let mut entries = Vec::from_iter(heap.iter().map(|entry| [entry.0.0, bits(&entry.0.1)]));
    entries.sort_unstable();
    write(state, entries.into_iter().flatten());
}

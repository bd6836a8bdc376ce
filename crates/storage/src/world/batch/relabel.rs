//! Changing the tags and shared values of a full chunk without copying a row.

use super::open::Batch;
use crate::StructuralChange;
use crate::layout::ids::{CHUNK_ROWS, ChunkId};
use crate::layout::mask::RowMask;
use crate::layout::transition::Transition;
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::types::reactions::Occasion;

/// These work on chunks with no edits yet, and return false if the rows need handling one by one.
impl Batch<'_, '_> {
    pub(crate) fn insert_by_relabelling(&mut self, chunk: ChunkId, payload: &Payload<'_>) -> bool {
        let transition = self.insertion_transition(self.world.storage.chunks[chunk].group, payload);
        let storage = &self.world.storage;
        let only_labels = storage.registry.parts(transition.bundle).iter().all(|part| {
            let info = part.info;
            let reacts = |occasion| info.reactions.any_on(occasion);
            !info.is_row()
                || (info.stride() == 0 && !reacts(Occasion::Gain) && !reacts(Occasion::Overwrite))
        });
        if !only_labels || !self.relabel(chunk, transition) {
            return false;
        }
        let storage = &mut self.world.storage;
        let version = *storage.version.get_mut();
        for part in storage.registry.parts(transition.bundle) {
            let column = storage.pages.column(chunk.page(), part.component);
            column.mark_changed(chunk, version);
            if let Some(bits) = column.enable_bits.get(chunk.window()) {
                bits.set_rows(RowMask::ALL, part.enabled);
            }
        }
        self.note_chunk(chunk, StructuralChange::Insert, payload.bundle_type());
        true
    }

    pub(crate) fn remove_by_relabelling(
        &mut self,
        chunk: ChunkId,
        bundle: &'static BundleType,
    ) -> bool {
        let from = self.world.storage.chunks[chunk].group;
        let transition = self.removal_transition(from, bundle);
        if transition.to == from {
            return true;
        }
        if transition.has_effects || !self.relabel(chunk, transition) {
            return false;
        }
        self.note_chunk(chunk, StructuralChange::Remove, bundle);
        true
    }

    fn relabel(&mut self, chunk: ChunkId, transition: Transition) -> bool {
        let storage = &mut self.world.storage;
        let header = storage.chunks[chunk];
        if header.group == transition.to {
            return true;
        }
        let fits = header.len() == CHUNK_ROWS
            && storage.archetype_of(header.group).table
                == storage.archetype_of(transition.to).table;
        if fits {
            storage.relabel_chunk(chunk, transition.to);
        }
        fits
    }

    fn note_chunk(&mut self, chunk: ChunkId, change: StructuralChange, bundle: &BundleType) {
        if self.world.journal.is_on() {
            for row in 0..self.world.storage.chunks[chunk].len() {
                self.note(self.world.storage.entities_in(chunk)[row], change, Some(bundle));
            }
        }
    }
}

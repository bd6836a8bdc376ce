//! Changing the tags and shared values of a full chunk without copying a row.

use super::Batch;
use super::route::Route;
use crate::StructuralChange;
use crate::layout::ids::{CHUNK_ROWS, ChunkId};
use crate::layout::mask::RowMask;
use crate::types::bundle::BundleType;
use crate::types::payload::Payload;

/// These work on chunks with no edits yet, and return false if the rows need handling one by one.
impl Batch<'_, '_> {
    pub(crate) fn insert_by_relabelling(&mut self, chunk: ChunkId, payload: &Payload<'_>) -> bool {
        let route = self.insertion_route(self.world.storage.chunks[chunk].group, payload);
        let storage = &self.world.storage;
        let only_labels = storage.registry.parts(route.bundle).iter().all(|part| {
            let info = part.info;
            !info.is_row()
                || (info.stride() == 0 && info.drop.is_none() && info.logs.added.is_none())
        });
        if !only_labels || !self.relabel(chunk, route) {
            return false;
        }
        let storage = &mut self.world.storage;
        let version = *storage.version.get_mut();
        for part in storage.registry.parts(route.bundle) {
            let track = storage.pages.track(chunk.page(), part.component);
            track.mark_changed(chunk, version);
            if let Some(bits) = track.enable_bits.get(chunk.window()) {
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
        let route = self.removal_route(from, bundle);
        if route.to == from {
            return true;
        }
        if route.has_effects || !self.relabel(chunk, route) {
            return false;
        }
        self.note_chunk(chunk, StructuralChange::Remove, bundle);
        true
    }

    fn relabel(&mut self, chunk: ChunkId, route: Route) -> bool {
        let storage = &mut self.world.storage;
        let header = storage.chunks[chunk];
        if header.group == route.to {
            return true;
        }
        let fits = header.len() == CHUNK_ROWS
            && storage.archetype_of(header.group).table == storage.archetype_of(route.to).table;
        if fits {
            storage.relabel_chunk(chunk, route.to);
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

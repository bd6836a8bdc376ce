//! Bringing the rows in line with the edits of a batch.

use super::{BatchBuffers, compact, values};
use crate::layout::Storage;
use crate::layout::entities::Place;

pub(super) fn commit(storage: &mut Storage, buffers: &mut BatchBuffers) {
    let guard = AbortOnUnwind;
    place_edits(storage, buffers);
    values::copy_moves(storage, buffers);
    values::apply_writes(storage, buffers);
    compact::close_holes(storage, &mut buffers.holes, &mut buffers.moves);
    values::copy_moves(storage, buffers);

    buffers.edits.clear();
    storage.sweep_groups();
    std::mem::forget(guard);
}

/// Gives each entity that changes group a new row at the end of it, and notes the rows left behind.
fn place_edits(storage: &mut Storage, buffers: &mut BatchBuffers) {
    for edit in &mut buffers.edits {
        let source = edit.row;
        if let Some(source) = source {
            if edit.group == Some(storage.chunks[source.chunk()].group) {
                storage.entities.set_place(edit.entity, Place::Row(source));
                continue;
            }
            compact::add_hole(storage, &mut buffers.holes, source);
        }
        edit.row = None;
        if let Some(group) = edit.group {
            let slot = storage.push_row(group, edit.entity);
            storage.entities.set_place(edit.entity, Place::Row(slot));
            edit.row = Some(slot);
            if let Some(source) = source {
                buffers.moves.push(source, slot);
            }
        }
    }
}

/// Guards code that moves rows. It runs no user code, so it can only panic by running out of pages.
/// Stopping halfway would leave uninitialized rows in view, so that ends the process instead.
pub(crate) struct AbortOnUnwind;

impl Drop for AbortOnUnwind {
    fn drop(&mut self) {
        std::process::abort();
    }
}

//! Bringing the rows in line with the edits of a batch.

use super::copy::copy_moves;
use super::edits::{BatchBuffers, Edit};
use super::writes::apply_writes;
use crate::base::panics::AbortOnUnwind;
use crate::layout::entities::Place;
use crate::layout::ids::{CHUNK_ROWS, Location};
use crate::layout::storage::Storage;

#[inline]
pub(crate) fn commit(storage: &mut Storage, buffers: &mut BatchBuffers) {
    let guard = AbortOnUnwind;
    // Changes to pairs make no edit, nor does a tick without commands.
    if !buffers.edits.is_empty() {
        move_rows(storage, buffers);
    }
    storage.sweep_groups();
    std::mem::forget(guard);
}

fn move_rows(storage: &mut Storage, buffers: &mut BatchBuffers) {
    let first_spawn = place_old_entities(storage, buffers);
    copy_moves(storage, &mut buffers.moves);
    buffers.holes.release_empty_chunks(storage);
    place_new_entities(storage, buffers, first_spawn);
    apply_writes(storage, buffers);
    buffers.holes.close(storage, &mut buffers.moves);
    if storage.is_watched() {
        buffers.moves.0.iter().for_each(|it| storage.carry_marks(it.from, it.to, it.len as usize));
    }
    copy_moves(storage, &mut buffers.moves);

    buffers.edits.clear();
}

/// Gives each entity that changes group a new row at the end of it, and notes the rows left behind.
/// Returns a number below which no edit is a spawn.
fn place_old_entities(storage: &mut Storage, buffers: &mut BatchBuffers) -> usize {
    let BatchBuffers { edits, holes, moves, .. } = buffers;
    let (mut next, mut first_spawn) = (0, edits.len());
    while let Some(&first) = edits.get(next) {
        let Some(source) = first.row() else {
            first_spawn = first_spawn.min(next);
            next += 1;
            continue;
        };
        let rest = &mut edits[next..];
        let mut len = neighbours(rest, source);
        let run = &mut rest[..len];
        match first.group() {
            Some(group) if group == storage.chunks[source.chunk()].group => {
                for edit in run {
                    storage.entities.set_place(edit.entity, Place::Row(edit.row));
                }
            }
            Some(group) => {
                let destination;
                (destination, len) = storage.push_rows(group, len);
                settle(storage, &mut run[..len], destination);
                moves.push(source, destination, len);
                holes.add(storage, source, len);
            }
            None => {
                run.iter_mut().for_each(|edit| edit.row = Edit::NO_ROW);
                holes.add(storage, source, len);
            }
        }
        next += len;
    }
    first_spawn
}

/// How many edits, from the first on, take neighbouring rows of one chunk to the same group.
#[inline(always)]
fn neighbours(edits: &[Edit], first_row: Location) -> usize {
    let (most, mut len) = (edits.len().min(CHUNK_ROWS - first_row.row()), 1);
    while len < most
        && edits[len].row == first_row.offset(len)
        && edits[len].group == edits[0].group
    {
        len += 1;
    }
    len
}

/// Puts each spawned entity into a hole of its group, which saves closing it, or else at the end.
fn place_new_entities(storage: &mut Storage, buffers: &mut BatchBuffers, first_spawn: usize) {
    let edits = &mut buffers.edits[first_spawn..];
    for mut run in edits.chunk_by_mut(|a, b| a.row == b.row && a.group == b.group) {
        let (None, Some(group)) = (run[0].row(), run[0].group()) else { continue };
        buffers.holes.offer(group, |location| {
            run.split_off_mut(..1).map(|edit| settle(storage, edit, location)).is_some()
        });
        while !run.is_empty() {
            let (location, len) = storage.push_rows(group, run.len());
            settle(
                storage,
                run.split_off_mut(..len).expect("no more rows than asked for"),
                location,
            );
        }
    }
}

/// Makes the rows from `first` on those of the edits' entities.
#[inline(always)]
fn settle(storage: &mut Storage, edits: &mut [Edit], first: Location) {
    let column = &mut storage.pages.pages[first.page()].entities[first.row_in_page()..];
    for (nth, (edit, entity)) in edits.iter_mut().zip(column).enumerate() {
        (edit.row, *entity) = (first.offset(nth), edit.entity);
        storage.entities.set_place(edit.entity, Place::Row(edit.row));
    }
}

//! Closing the holes that departing rows leave, with rows from the end of each group.

use crate::layout::Storage;
use crate::layout::entities::Place;
use crate::layout::ids::{ChunkId, GroupId, Slot};
use crate::layout::mask::RowMask;
use crate::layout::rows::Moves;

/// The rows that have left one chunk.
pub(super) struct Holes {
    chunk: ChunkId,
    rows: RowMask,
    count: usize,
}

#[inline]
pub(super) fn add_hole(storage: &mut Storage, holes: &mut Vec<Holes>, slot: Slot) {
    let header = &mut storage.chunks[slot.chunk()];
    if header.holes == 0 {
        holes.push(Holes { chunk: slot.chunk(), rows: RowMask::NONE, count: 0 });
        header.holes = holes.len() as u32;
    }
    let entry = &mut holes[header.holes as usize - 1];
    entry.rows.insert(slot.row());
    entry.count += 1;
}

pub(super) fn close_holes(storage: &mut Storage, holes: &mut Vec<Holes>, moves: &mut Moves) {
    holes.retain(|entry| {
        storage.chunks[entry.chunk].holes = 0;
        let is_empty = entry.count == storage.chunks[entry.chunk].len();
        if is_empty {
            storage.release_chunk(entry.chunk);
        } else {
            storage.mark_rows_changed(entry.chunk);
        }
        !is_empty
    });
    // Groups do not affect each other here, so the order of their ids leaves no trace.
    holes.sort_unstable_by_key(|entry| {
        let header = &storage.chunks[entry.chunk];
        (header.group, header.position)
    });
    let mut rest = &holes[..];
    while let Some(first) = rest.first() {
        let group = storage.chunks[first.chunk].group;
        let count = rest.iter().take_while(|it| storage.chunks[it.chunk].group == group).count();
        close_group(storage, group, &rest[..count], moves);
        rest = &rest[count..];
    }
    holes.clear();
}

/// Rows are numbered through the group's chunks. As many living rows lie past the group's new length
/// as there are holes before it. Pairing them in order keeps neighbours together, as runs.
fn close_group(storage: &mut Storage, id: GroupId, holes: &[Holes], moves: &mut Moves) {
    let group = &storage.groups.list[id];
    let chunks = &storage.chunks;
    // Dividing by the number of rows in a chunk would be slow, and it is a power of two.
    let shift = group.chunk_rows.trailing_zeros();
    let start_of = |chunk: ChunkId| (chunks[chunk].position as usize) << shift;
    let last = *group.chunks.last().expect("a group with holes has chunks");
    let removed: usize = holes.iter().map(|entry| entry.count).sum();
    let new_len = start_of(last) + chunks[last].len() - removed;
    let below_new_len = |chunk| RowMask::first(new_len.saturating_sub(start_of(chunk)));

    let mut gaps = holes.iter().flat_map(|entry| {
        (entry.rows & below_new_len(entry.chunk)).rows().map(|row| entry.chunk.slot(row))
    });
    for &chunk in &group.chunks[new_len >> shift..] {
        let mut living = RowMask::first(chunks[chunk].len()) & !below_new_len(chunk);
        if let Ok(found) = holes.binary_search_by_key(&start_of(chunk), |it| start_of(it.chunk)) {
            living = living & !holes[found].rows;
        }
        for from in living.rows().map(|row| chunk.slot(row)) {
            let to = gaps.next().expect("there is a hole for each row past the new length");
            let entity = storage.pages.pages[from.page()].entities[from.row_in_page()];
            storage.pages.pages[to.page()].entities[to.row_in_page()] = entity;
            storage.entities.set_place(entity, Place::Row(to));
            moves.push(from, to);
        }
    }

    while let Some(&last) = storage.groups.list[id].chunks.last() {
        let header = &mut storage.chunks[last];
        let start = (header.position as usize) << shift;
        if start >= new_len {
            storage.release_chunk(last);
            continue;
        }
        if new_len - start < header.len() {
            header.len = (new_len - start) as u16;
            storage.mark_rows_changed(last);
        }
        break;
    }
}

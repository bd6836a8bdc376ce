//! The rows that entities leave in a commit. Spawned entities take some, and the others are closed
//! with rows from the end of each group.

use super::runs::Moves;
use crate::layout::entities::Place;
use crate::layout::ids::{CHUNK_ROWS, ChunkId, GroupId, Location};
use crate::layout::mask::RowMask;
use crate::layout::storage::Storage;

/// A commit calls the methods in the order in which they stand here.
#[derive(Default)]
pub(super) struct Holes(Vec<ChunkHoles>);

struct ChunkHoles {
    chunk: ChunkId,
    group: GroupId,
    rows: RowMask,
    count: usize,
}

impl Holes {
    /// Notes `len` neighbouring holes in one chunk.
    #[inline]
    pub(super) fn add(&mut self, storage: &mut Storage, first: Location, len: usize) {
        let (chunk, header) = (first.chunk(), &mut storage.chunks[first.chunk()]);
        if header.holes == 0 {
            self.0.push(ChunkHoles { chunk, group: header.group, rows: RowMask::NONE, count: 0 });
            header.holes = self.0.len() as u32;
        }
        let entry = &mut self.0[header.holes as usize - 1];
        if len == 1 {
            entry.rows.insert(first.row());
        } else {
            entry.rows =
                entry.rows | RowMask::first(first.row() + len) & !RowMask::first(first.row());
        }
        entry.count += len;
    }

    /// Gives up the chunks that are all holes, and puts the others in order.
    pub(super) fn release_empty_chunks(&mut self, storage: &mut Storage) {
        self.0.retain(|entry| {
            storage.chunks[entry.chunk].holes = 0;
            let is_empty = entry.count == storage.chunks[entry.chunk].len();
            if is_empty {
                storage.release_chunk(entry.chunk);
            } else {
                storage.mark_rows_changed(entry.chunk);
            }
            !is_empty
        });
        // Groups do not affect each other from here on, so the order of their ids decides no row.
        self.0.sort_unstable_by_key(|entry| (entry.group, storage.chunks[entry.chunk].position));
    }

    /// Offers the group's holes, lowest first, until `fill` refuses one.
    #[inline]
    pub(super) fn offer(&mut self, group: GroupId, mut fill: impl FnMut(Location) -> bool) {
        let first = self.0.partition_point(|entry| (entry.group, entry.count) <= (group, 0));
        for entry in self.0[first..].iter_mut().take_while(|entry| entry.group == group) {
            for row in entry.rows.rows() {
                if !fill(entry.chunk.location(row)) {
                    entry.rows = entry.rows & !RowMask::first(row);
                    return;
                }
                entry.count -= 1;
            }
        }
    }

    /// Queues the moves that close the remaining holes.
    pub(super) fn close(&mut self, storage: &mut Storage, moves: &mut Moves) {
        self.0.retain(|entry| entry.count > 0);
        for holes in self.0.chunk_by(|a, b| a.group == b.group) {
            close_group(storage, holes[0].group, holes, moves);
        }
        self.0.clear();
    }
}

/// Rows are numbered through the group's chunks. As many living rows lie past the group's new length
/// as there are holes before it. Pairing them in order keeps neighbours together, as runs.
fn close_group(storage: &mut Storage, id: GroupId, holes: &[ChunkHoles], moves: &mut Moves) {
    let group = &storage.groups.list[id];
    let chunks = &storage.chunks;
    let start_of = |chunk: ChunkId| chunks[chunk].position as usize * CHUNK_ROWS;
    let last = *group.chunks.last().expect("a group with holes has chunks");
    let removed: usize = holes.iter().map(|entry| entry.count).sum();
    let new_len = start_of(last) + chunks[last].len() - removed;
    let below_new_len = |chunk| RowMask::first(new_len.saturating_sub(start_of(chunk)));

    let mut gaps = holes.iter().flat_map(|entry| {
        (entry.rows & below_new_len(entry.chunk)).rows().map(|row| entry.chunk.location(row))
    });
    for &chunk in &group.chunks[new_len / CHUNK_ROWS..] {
        let mut living = RowMask::first(chunks[chunk].len()) & !below_new_len(chunk);
        if let Ok(found) = holes.binary_search_by_key(&start_of(chunk), |it| start_of(it.chunk)) {
            living = living & !holes[found].rows;
        }
        for from in living.rows().map(|row| chunk.location(row)) {
            let to = gaps.next().expect("there is a hole for each row past the new length");
            let entity = storage.pages.pages[from.page()].entities[from.row_in_page()];
            storage.pages.pages[to.page()].entities[to.row_in_page()] = entity;
            storage.entities.set_place(entity, Place::Row(to));
            moves.push(from, to, 1);
        }
    }

    while let Some(&last) = storage.groups.list[id].chunks.last() {
        let header = &mut storage.chunks[last];
        let start = header.position as usize * CHUNK_ROWS;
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

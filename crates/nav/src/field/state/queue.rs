//! Cells in order of their buckets.
//!
//! An entry is never removed early: whoever pops it checks that it is still due.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::tile::Nodes;
use super::tiles::Tiles;
use crate::geometry::Cell;

/// Enough for a step on ground of cost 19. Costlier ones go through the heap.
const NEAR_BUCKETS: u64 = 32;

/// How many entries the heap may gain, beyond doubling, before it is sifted.
const SIFTING_SLACK: u64 = 256;

/// Buckets and cells. They are totally ordered, so the layout of the heap affects nothing.
pub(crate) type Heap = BinaryHeap<Reverse<(u64, Cell)>>;

#[derive(Clone, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Queue {
    /// The bucket of the latest pop. No entry is before it.
    pub cursor: u64,
    /// A ring of the buckets from `cursor` on.
    pub near: [Vec<Cell>; NEAR_BUCKETS as usize],
    pub far: Heap,
    /// Entries beyond the horizon are not popped, so edits would pile up outdated ones. Now and
    /// then `far` moves here, and those still due move back.
    pub unsifted: Heap,
    /// How many moved back last time.
    pub sifted_count: u64,
}

impl Queue {
    /// `bucket` must not be before the cursor.
    #[inline]
    pub fn push(&mut self, bucket: u64, cell: Cell) {
        if bucket - self.cursor < NEAR_BUCKETS {
            self.near[ring_index(bucket)].push(cell);
        } else {
            self.far.push(Reverse((bucket, cell)));
        }
    }

    /// The first bucket that holds a cell.
    pub fn first_bucket(&self) -> Option<u64> {
        let far = self.far.peek().map(|entry| entry.0.0);
        let end = far.unwrap_or(u64::MAX).min(self.cursor + NEAR_BUCKETS);
        (self.cursor..end).find(|&bucket| !self.near[ring_index(bucket)].is_empty()).or(far)
    }

    /// Takes a cell from the bucket at the cursor.
    #[inline]
    pub fn pop(&mut self) -> Option<Cell> {
        self.near[ring_index(self.cursor)].pop().or_else(|| {
            self.far.peek().filter(|entry| entry.0.0 == self.cursor)?;
            self.far.pop().map(|entry| entry.0.1)
        })
    }

    /// The cells of the ring at the cursor.
    pub fn current(&mut self) -> &mut Vec<Cell> {
        &mut self.near[ring_index(self.cursor)]
    }

    /// Moves the cursor back to the start. The cells of the ring go to `displaced`.
    pub fn rewind(&mut self, displaced: &mut Vec<Cell>) {
        self.near.iter_mut().for_each(|bucket| displaced.append(bucket));
        self.cursor = 0;
        if self.far.len() as u64 > 2 * self.sifted_count + SIFTING_SLACK {
            std::mem::swap(&mut self.far, &mut self.unsifted);
            self.sifted_count = 0;
        }
    }

    /// Sifts one entry, if any is left.
    pub fn sift(&mut self, tiles: &Tiles) -> bool {
        let Some(entry @ Reverse((bucket, cell))) = self.unsifted.pop() else { return false };
        if tiles.node(cell).is_due(bucket) && self.unsifted.peek() != Some(&entry) {
            self.far.push(entry);
            self.sifted_count += 1;
        }
        true
    }

    pub fn entries(&self) -> impl Iterator<Item = (u64, Cell)> {
        let near = (self.cursor..self.cursor + NEAR_BUCKETS).flat_map(|bucket| {
            self.near[ring_index(bucket)].iter().map(move |&cell| (bucket, cell))
        });
        near.chain(self.far.iter().chain(&self.unsifted).map(|entry| entry.0))
    }
}

#[inline]
fn ring_index(bucket: u64) -> usize {
    (bucket % NEAR_BUCKETS) as usize
}

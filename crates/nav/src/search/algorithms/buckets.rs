//! A queue whose keys rise slowly, and which is sorted only roughly.
//!
//! Invariant: an item is in the ring exactly if its bucket is less than `RING` past the current one.
//! So the order of the queue follows from its [entries](Buckets::entries) alone.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The range of keys in a bucket. The wider, the larger the batches, and the more cells are expanded
/// twice.
const WIDTH: u64 = 1 << 13;
const RING: u64 = 32;

#[derive(Clone, Default)]
pub(crate) struct Buckets<T> {
    current: u64,
    /// How many items of the current bucket have been taken.
    taken: usize,
    ring: [Vec<T>; RING as usize],
    later: BinaryHeap<Reverse<(u64, T)>>,
}

impl<T: Copy + Ord> Buckets<T> {
    /// Empties the queue, whose least key is going to be `key`.
    pub fn reset(&mut self, key: u64) {
        self.ring.iter_mut().for_each(Vec::clear);
        self.later.clear();
        (self.current, self.taken) = (key / WIDTH, 0);
    }

    /// A key below the current bucket counts as in it.
    #[inline(always)]
    pub fn push(&mut self, key: u64, item: T) {
        let bucket = (key / WIDTH).max(self.current);
        if bucket - self.current < RING {
            self.ring[(bucket % RING) as usize].push(item);
        } else {
            self.push_later(bucket, item);
        }
    }

    /// Up to `count` of the oldest items of the first bucket, unless all keys there are at least
    /// `limit`.
    #[inline]
    pub fn take(&mut self, count: usize, limit: u64) -> Option<&[T]> {
        while self.taken == self.ring[(self.current % RING) as usize].len() {
            self.ring[(self.current % RING) as usize].clear();
            self.taken = 0;
            let is_filled = |&bucket: &u64| !self.ring[(bucket % RING) as usize].is_empty();
            let next = (self.current + 1..self.current + RING).find(is_filled);
            self.current = next.or_else(|| Some(self.later.peek()?.0.0))?;
            while let Some(&Reverse((bucket, item))) = self.later.peek()
                && bucket - self.current < RING
            {
                self.later.pop();
                self.push(bucket * WIDTH, item);
            }
        }
        let rest = &self.ring[(self.current % RING) as usize][self.taken..];
        let batch = (self.current * WIDTH < limit).then_some(&rest[..count.min(rest.len())])?;
        self.taken += batch.len();
        Some(batch)
    }

    /// Keys and items, which rebuild the queue if they are pushed after a reset to the first key.
    pub fn entries(&self) -> impl Iterator<Item = (u64, T)> {
        let in_ring = (self.current..self.current + RING).flat_map(|bucket| {
            self.ring[(bucket % RING) as usize].iter().map(move |&item| (bucket, item))
        });
        let later = self.later.clone().into_sorted_vec().into_iter().rev().map(|entry| entry.0);
        in_ring.skip(self.taken).chain(later).map(|(bucket, item)| (bucket * WIDTH, item))
    }

    #[cold]
    fn push_later(&mut self, bucket: u64, item: T) {
        self.later.push(Reverse((bucket, item)));
    }
}

//! A sorted list of agents that finds one by its id or by its rank.
//!
//! Invariant: no block is empty, and ids ascend within a block and from one to the next.

use crate::prelude::*;

/// A change moves the entries of one block, and adds to one count for each later block.
const BLOCK: usize = 1024;

#[derive(Clone, Debug, Default)]
pub(crate) struct IdList {
    blocks: Vec<Vec<(Uuid, Entity)>>,
    /// For each block, the number of entries up to its end.
    ends: Vec<u32>,
}

impl IdList {
    pub(crate) fn len(&self) -> usize {
        self.ends.last().map_or(0, |&end| end as usize)
    }

    pub(super) fn get(&self, id: Uuid) -> Option<Entity> {
        let (block, index) = self.find(id)?;
        Some(self.blocks[block][index.ok()?].1)
    }

    /// It does not visit those that it skips.
    pub(crate) fn entries_after(&self, skip: usize) -> impl Iterator<Item = (Uuid, Entity)> {
        let first = self.ends.partition_point(|&end| end as usize <= skip);
        let before = self.ends[..first].last().map_or(0, |&end| end as usize);
        let mut blocks = self.blocks[first..].iter();
        let head = blocks.next().map_or(&[][..], |block| &block[skip - before..]);
        head.iter().chain(blocks.flatten()).copied()
    }

    /// A later entry replaces an earlier one with its id.
    pub(super) fn extend(&mut self, entries: impl ExactSizeIterator<Item = (Uuid, Entity)>) {
        if entries.len() <= self.len() {
            return entries.for_each(|entry| self.insert(entry));
        }
        let mut all = Vec::from_iter(self.entries_after(0).chain(entries));
        // Of entries with one id, the stable sort leaves the latest first.
        all.reverse();
        all.sort_by_key(|entry| entry.0);
        all.dedup_by_key(|entry| entry.0);
        self.blocks = all.chunks(BLOCK).map(Vec::from).collect();
        self.ends = (1..=self.blocks.len()).map(|n| (n * BLOCK).min(all.len()) as u32).collect();
    }

    pub(super) fn remove(&mut self, id: Uuid) {
        let Some((block, Ok(index))) = self.find(id) else { return };
        self.ends[block..].iter_mut().for_each(|end| *end -= 1);
        let entries = &mut self.blocks[block];
        entries.remove(index);
        if entries.is_empty() {
            self.blocks.remove(block);
            self.ends.remove(block);
        } else if entries.len() < entries.capacity() / 4 {
            entries.shrink_to_fit();
        }
    }

    fn insert(&mut self, entry: (Uuid, Entity)) {
        let (block, index) = self.find(entry.0).expect("an empty list is built in one go");
        let entries = &mut self.blocks[block];
        match index {
            Ok(index) => return entries[index] = entry,
            Err(index) => entries.insert(index, entry),
        }
        self.ends[block..].iter_mut().for_each(|end| *end += 1);
        if entries.len() > BLOCK {
            let upper = entries.split_off(BLOCK / 2);
            entries.shrink_to_fit();
            self.ends.insert(block, self.ends[block] - upper.len() as u32);
            self.blocks.insert(block + 1, upper);
        }
    }

    /// The block for `id`, and where it is or belongs in that. `None` if there is no block.
    fn find(&self, id: Uuid) -> Option<(usize, Result<usize, usize>)> {
        let block = self.blocks.partition_point(|block| block[0].0 <= id).saturating_sub(1);
        Some((block, self.blocks.get(block)?.binary_search_by_key(&id, |entry| entry.0)))
    }
}

//! A frozen copy of the stack of free entity ids, for hashes, snapshots and saves.
//!
//! The stack may be far longer than the world is large, but only its top changes. So a copy is a
//! chain of blocks, which shares with the copy before it all blocks that have not changed, and each
//! block knows the hash of the stack up to its end.

use std::hash::{Hash, Hasher};
use std::iter::successors;
use std::sync::Arc;

use crate::{Entity, StateHasher};

/// The ids in each block but the top one. Equal stacks are cut alike, and so hash alike.
const BLOCK_IDS: usize = 1024;

#[derive(Clone, Default)]
pub(crate) struct FreeList(Option<Arc<Block>>);

struct Block {
    below: FreeList,
    /// The ids in this block and in those below.
    len: usize,
    hash: u64,
    runs: Box<[IdRun]>,
}

/// Ids of one generation, whose indices count up or down by one.
#[derive(Clone, Copy, Hash)]
pub(crate) struct IdRun {
    pub(crate) first: Entity,
    pub(crate) last_index: u32,
}

impl FreeList {
    pub(super) fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |top| top.len)
    }

    pub(super) fn hash(&self) -> u64 {
        self.0.as_ref().map_or(0, |top| top.hash)
    }

    /// Drops blocks until it has at most `len` ids.
    pub(super) fn cut_to(&mut self, len: usize) {
        while let Some(top) = self.0.as_ref().filter(|top| top.len > len) {
            *self = top.below.clone();
        }
    }

    /// Extends it to `len` ids, where `id_at` gives the id at a height of the stack.
    pub(super) fn grow_to(&mut self, len: usize, id_at: impl Fn(usize) -> Entity) {
        if self.len() < len {
            self.cut_to(self.len() - self.len() % BLOCK_IDS);
        }
        while self.len() < len {
            let end = len.min(self.len() + BLOCK_IDS);
            let mut runs: Vec<IdRun> = Vec::new();
            for id in (self.len()..end).map(&id_at) {
                match runs.last_mut() {
                    // No index is free twice, so a run cannot turn round.
                    Some(run)
                        if run.first.generation == id.generation
                            && run.last_index.abs_diff(id.index) == 1 =>
                    {
                        run.last_index = id.index;
                    }
                    _ => runs.push(IdRun { first: id, last_index: id.index }),
                }
            }
            let mut hasher = StateHasher::default();
            hasher.write_u64(self.hash());
            runs.iter().for_each(|run| run.hash(&mut hasher));
            let (below, hash) = (std::mem::take(self), hasher.finish());
            self.0 = Some(Arc::new(Block { below, len: end, hash, runs: runs.into() }));
        }
    }

    /// How many ids lie in the blocks that both share.
    pub(super) fn shared_len(&self, other: &Self) -> usize {
        let (mut ours, mut theirs) = (self, other);
        while let (Some(a), Some(b)) = (&ours.0, &theirs.0) {
            if Arc::ptr_eq(a, b) {
                return a.len;
            } else if a.len > b.len {
                ours = &a.below;
            } else {
                theirs = &b.below;
            }
        }
        0
    }

    /// The runs of the blocks above the first `len` ids, from the bottom up.
    pub(crate) fn runs_above(&self, len: usize) -> impl Iterator<Item = IdRun> {
        let blocks = successors(self.0.as_deref(), |block| block.below.0.as_deref());
        let blocks: Vec<_> = blocks.take_while(|block| block.len > len).collect();
        blocks.into_iter().rev().flat_map(|block| block.runs.iter().copied())
    }
}

/// A long chain would overflow the stack if each block dropped the next.
impl Drop for FreeList {
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut block) = next.and_then(Arc::into_inner) {
            next = block.below.0.take();
        }
    }
}

impl IdRun {
    pub(crate) fn ids(self) -> impl Iterator<Item = Entity> {
        let Self { first, last_index } = self;
        (0..=first.index.abs_diff(last_index)).map(move |step| {
            let index =
                if first.index < last_index { first.index + step } else { first.index - step };
            Entity { index, ..first }
        })
    }
}

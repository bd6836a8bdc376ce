//! Chunks: windows of rows in a page, handed to groups and taken back.
//!
//! Invariant: between batches, rows `0..len` of a chunk are initialized in every column, and no
//! other row is.

use super::ids::{GroupId, Rank};

#[derive(Clone, Copy, Default)]
pub(crate) struct Chunk {
    pub(crate) group: GroupId,
    /// In the group's list of chunks.
    pub(crate) position: u32,
    /// Its place in query order.
    pub(crate) rank: Rank,
    /// Zero while the window is free.
    pub(crate) len: u16,
    pub(super) has_chunk_values: bool,
    /// While a batch is committed: one more than the number of the chunk's entry among the holes.
    pub(crate) holes: u32,
    /// When rows last entered or left. That counts as a change of every component.
    pub(crate) rows_version: u64,
}

impl Chunk {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        usize::from(self.len)
    }
}

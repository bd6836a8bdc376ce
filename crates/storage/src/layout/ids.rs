//! Numbers that name the parts of the storage.
//!
//! A location is `page | window | row`, so its chunk and its page are a shift away.

use crate::base::ids::ids;

/// Rows in a full chunk, however wide they are.
pub(crate) const CHUNK_ROWS: usize = 256;
/// The most entities in a chunk, and so the longest slices that a chunk pass gets. A release may
/// change it.
pub const MAX_CHUNK_ROWS: usize = CHUNK_ROWS;
/// Chunks in a page, at most.
pub(crate) const WINDOWS: usize = 64;
const PAGE_ROWS: usize = CHUNK_ROWS * WINDOWS;
/// The top bit of a location is left to the entity table.
pub(crate) const MAX_PAGES: usize = (1 << 31) / PAGE_ROWS;
/// With this many pages in use, no entity may enter an empty group. The other pages let groups grow.
pub(crate) const PAGES_FOR_NEW_GROUPS: usize = 125_000;

ids!(ArchetypeId, TableId, GroupId, ValueId, ColumnId);
ids!(PageId, ChunkId, Location, Rank);

impl PageId {
    #[inline(always)]
    pub(crate) fn chunk(self, window: usize) -> ChunkId {
        ChunkId::new(self.index() * WINDOWS + window)
    }
}

impl ChunkId {
    #[inline(always)]
    pub(crate) fn page(self) -> PageId {
        PageId::new(self.index() / WINDOWS)
    }

    #[inline(always)]
    pub(crate) fn window(self) -> usize {
        self.index() % WINDOWS
    }

    #[inline(always)]
    pub(crate) fn offset(self, windows: usize) -> Self {
        Self::new(self.index() + windows)
    }

    #[inline(always)]
    pub(crate) fn location(self, row: usize) -> Location {
        Location::new(self.index() * CHUNK_ROWS + row)
    }
}

impl Location {
    #[inline(always)]
    pub(crate) fn page(self) -> PageId {
        PageId::new(self.index() / PAGE_ROWS)
    }

    #[inline(always)]
    pub(crate) fn chunk(self) -> ChunkId {
        ChunkId::new(self.index() / CHUNK_ROWS)
    }

    #[inline(always)]
    pub(crate) fn row(self) -> usize {
        self.index() % CHUNK_ROWS
    }

    #[inline(always)]
    pub(crate) fn row_in_page(self) -> usize {
        self.index() % PAGE_ROWS
    }

    #[inline(always)]
    pub(crate) fn offset(self, rows: usize) -> Self {
        Self::new(self.index() + rows)
    }
}

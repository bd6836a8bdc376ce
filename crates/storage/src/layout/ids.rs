//! Numbers that name the parts of the storage.
//!
//! A slot is `page | window | row`, so its chunk and its page are a shift away.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Index, IndexMut};

/// Rows in a full chunk, however wide they are.
pub(crate) const CHUNK_ROWS: usize = 256;
/// The most entities in a chunk, and so the longest slices that a chunk pass gets. A release may
/// change it.
pub const MAX_CHUNK_ROWS: usize = CHUNK_ROWS;
/// Chunks in a page, at most.
pub(crate) const WINDOWS: usize = 64;
const PAGE_ROWS: usize = CHUNK_ROWS * WINDOWS;
/// The top bit of a slot is left to the entity table.
pub(crate) const MAX_PAGES: usize = (1 << 31) / PAGE_ROWS;
/// With this many pages in use, no entity may enter an empty group. The other pages let groups grow.
pub(crate) const PAGES_FOR_NEW_GROUPS: usize = 125_000;

pub(crate) trait Id: Copy {
    fn from_index(index: usize) -> Self;
    fn to_index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub(crate) struct $name(u32);

        impl $name {
            #[inline(always)]
            pub(crate) const fn new(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            pub(crate) const fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Id for $name {
            #[inline(always)]
            fn from_index(index: usize) -> Self {
                Self::new(index)
            }

            #[inline(always)]
            fn to_index(self) -> usize {
                self.index()
            }
        }
    )*};
}

ids!(ComponentId, BundleId, ArchetypeId, TableId, GroupId, ValueId, TrackId);
ids!(PageId, ChunkId, Slot, Rank);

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
    pub(crate) fn slot(self, row: usize) -> Slot {
        Slot::new(self.index() * CHUNK_ROWS + row)
    }
}

impl Slot {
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

/// A `Vec` that is indexed by one type of id.
pub(crate) struct IdVec<I, T>(Vec<T>, PhantomData<I>);

impl<I: Id, T> IdVec<I, T> {
    pub(crate) fn next_id(&self) -> I {
        I::from_index(self.0.len())
    }

    pub(crate) fn add(&mut self, value: T) -> I {
        let id = self.next_id();
        self.0.push(value);
        id
    }

    /// Overwrites the entry of an id that is free for reuse, or else adds one.
    pub(crate) fn add_at(&mut self, free: Option<I>, value: T) -> I {
        let Some(id) = free else { return self.add(value) };
        self[id] = value;
        id
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (I, &T)> {
        self.0.iter().enumerate().map(|(index, value)| (I::from_index(index), value))
    }
}

impl<I, T> Default for IdVec<I, T> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<I, T> Deref for IdVec<I, T> {
    type Target = Vec<T>;

    #[inline(always)]
    fn deref(&self) -> &Vec<T> {
        &self.0
    }
}

impl<I, T> DerefMut for IdVec<I, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Vec<T> {
        &mut self.0
    }
}

impl<I: Id, T> Index<I> for IdVec<I, T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, id: I) -> &T {
        &self.0[id.to_index()]
    }
}

impl<I: Id, T> IndexMut<I> for IdVec<I, T> {
    #[inline(always)]
    fn index_mut(&mut self, id: I) -> &mut T {
        &mut self.0[id.to_index()]
    }
}

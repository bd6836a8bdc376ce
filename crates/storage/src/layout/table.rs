//! Tables: the memory of all archetypes that have the same components of non-zero size.

use std::collections::VecDeque;

use super::ids::{CHUNK_ROWS, PageId, WINDOWS};
use super::ranks::OpenSections;
use crate::types::registry::{ComponentId, Registry};

/// Pages of wide rows have fewer windows, to stay near this size.
const PAGE_BYTES: usize = 4 << 20;

/// A page that grows starts with this many rows, or with those that fit in `LEAST_BYTES`.
const LEAST_ROWS: usize = 16;
const LEAST_BYTES: usize = 16 << 10;

pub(crate) struct Table {
    pub(crate) components: Box<[ComponentId]>,
    pub(crate) shape: PageShape,
    pub(crate) page_count: usize,
    /// The pages with a free window, lowest first.
    pub(crate) open_pages: VecDeque<PageId>,
    pub(crate) open_sections: OpenSections,
}

/// How a table's pages hold their rows. It follows from `size_of`, so no result may depend on it.
#[derive(Clone, Copy)]
pub(crate) struct PageShape {
    pub(crate) row_bytes: usize,
    pub(crate) windows: usize,
}

impl Table {
    pub(super) fn new(components: Box<[ComponentId]>, registry: &Registry) -> Self {
        Self {
            shape: PageShape::of(&components, registry),
            components,
            page_count: 0,
            open_pages: VecDeque::new(),
            open_sections: OpenSections::default(),
        }
    }

    /// Lists a page as having a free window, or as having none.
    pub(super) fn set_open(&mut self, page: PageId, is_open: bool) {
        match (self.open_pages.binary_search(&page), is_open) {
            (Err(position), true) => self.open_pages.insert(position, page),
            (Ok(found), false) => _ = self.open_pages.remove(found),
            _ => {}
        }
    }
}

impl PageShape {
    pub(crate) fn of(components: &[ComponentId], registry: &Registry) -> Self {
        let row_bytes: usize = components.iter().map(|&it| registry[it].stride()).sum();
        let fitting = (PAGE_BYTES / CHUNK_ROWS / row_bytes.max(1)).clamp(1, WINDOWS);
        Self { row_bytes, windows: 1 << fitting.ilog2() }
    }

    /// Whether a single full chunk is larger than a page should be.
    pub(crate) fn is_oversized(self) -> bool {
        self.row_bytes > PAGE_BYTES / CHUNK_ROWS
    }

    /// Whether a page with these windows taken has no other.
    #[inline]
    pub(super) fn is_full(self, occupied: u64) -> bool {
        occupied.trailing_ones() as usize == self.windows
    }

    /// How many rows a page gets when it has to hold `rows`, in a table of `page_count` pages.
    /// Most tables stay small, so an only page grows step by step, as does an oversized one.
    /// Others are allocated whole.
    pub(crate) fn rows_for(self, rows: usize, page_count: usize) -> usize {
        let most = self.windows * CHUNK_ROWS;
        if page_count > 1 && !self.is_oversized() {
            return most;
        }
        let least = (LEAST_BYTES / self.row_bytes.max(1)).min(LEAST_ROWS);
        rows.max(least).min(most).next_power_of_two()
    }
}

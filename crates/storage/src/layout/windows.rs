//! Handing out the windows of pages to chunks, and taking them back.
//!
//! A chunk gets the lowest free window of its table. An empty page keeps its memory for the next
//! chunk until the storage is compacted.

use super::chunk::Chunk;
use super::ids::{CHUNK_ROWS, ChunkId, MAX_PAGES, PageId, TableId, WINDOWS};
use super::storage::{Storage, Usage};

impl Storage {
    /// Takes a free window of the table. It gets memory as rows are pushed.
    #[inline]
    pub(crate) fn claim_window(&mut self, table: TableId) -> ChunkId {
        let id = match self.archetypes.tables[table].open_pages.front() {
            Some(&page) => page,
            None => self.add_page(table),
        };
        let (page, table) = (&mut self.pages.pages[id], &mut self.archetypes.tables[table]);
        if page.occupied == 0 {
            self.usage.pages += 1;
            self.usage.idle_rows -= page.rows();
        }
        let window = page.occupied.trailing_ones() as usize;
        page.occupied |= 1 << window;
        if table.shape.is_full(page.occupied) {
            table.open_pages.pop_front();
        }
        self.usage.chunks += 1;
        self.usage.peak_chunks = self.usage.peak_chunks.max(self.usage.chunks);
        id.chunk(window)
    }

    #[inline]
    pub(crate) fn free_window(&mut self, chunk: ChunkId) {
        let page = &mut self.pages.pages[chunk.page()];
        let table = &mut self.archetypes.tables[page.table];
        if table.shape.is_full(page.occupied) {
            table.set_open(chunk.page(), true);
        }
        page.occupied &= !(1 << chunk.window());
        if page.occupied == 0 {
            self.usage.pages -= 1;
            self.usage.idle_rows += page.rows();
        }
        self.usage.chunks -= 1;
    }

    #[cold]
    fn add_page(&mut self, id: TableId) -> PageId {
        let page = if self.pages.pages.len() < MAX_PAGES {
            self.chunks.resize((self.pages.pages.len() + 1) * WINDOWS, Chunk::default());
            self.pages.pages.add(Default::default())
        } else {
            self.take_empty_page()
        };
        let table = &mut self.archetypes.tables[id];
        self.pages.assign(page, id, &table.components, &self.registry);
        table.page_count += 1;
        table.set_open(page, true);
        page
    }

    /// Takes an empty page away from its table, and makes it blank.
    fn take_empty_page(&mut self) -> PageId {
        let mut ids =
            (0..MAX_PAGES).map(|it| PageId::new((self.usage.search_from + it) % MAX_PAGES));
        let id = ids.find(|&id| self.pages.pages[id].occupied == 0);
        let id = id.expect("the world has run out of pages");
        self.usage.search_from = id.index();
        self.usage.idle_rows -= self.pages.pages[id].rows();
        let table = &mut self.archetypes.tables[self.pages.pages[id].table];
        table.page_count -= 1;
        table.set_open(id, false);
        self.pages.erase(id, &mut self.drops);
        id
    }

    /// Makes room in the page of `chunk` for as many as fit of `rows` rows after those of the chunk.
    pub(crate) fn reserve_after(&mut self, chunk: ChunkId, rows: usize) {
        self.grow(chunk.page(), chunk.location(0).row_in_page() + self.chunks[chunk].len() + rows);
    }

    /// Gives a page that is in use room for at least `rows` rows, or for all that it can have.
    #[cold]
    pub(super) fn grow(&mut self, id: PageId, rows: usize) {
        let page = &self.pages.pages[id];
        let table = &self.archetypes.tables[page.table];
        let rows = table.shape.rows_for(rows, table.page_count);
        if page.rows() < rows {
            self.pages.resize(id, rows);
        }
    }

    /// The rows of a page up to the last that is in use.
    pub(crate) fn rows_in_use(&self, id: PageId) -> usize {
        let last = self.pages.pages[id].occupied.checked_ilog2().map(|it| it as usize);
        last.map_or(0, |window| window * CHUNK_ROWS + self.chunks[id.chunk(window)].len())
    }

    /// Brings the tables' lists of pages and the counts in line with pages that were rearranged.
    pub(crate) fn recount_pages(&mut self) {
        for table in self.archetypes.tables.iter_mut() {
            table.page_count = 0;
            table.open_pages.clear();
        }
        let mut usage = Usage::default();
        for (id, page) in self.pages.pages.entries() {
            let table = &mut self.archetypes.tables[page.table];
            table.page_count += 1;
            if !table.shape.is_full(page.occupied) {
                table.open_pages.push_back(id);
            }
            usage.chunks += page.occupied.count_ones() as usize;
            match page.occupied {
                0 => usage.idle_rows += page.rows(),
                _ => usage.pages += 1,
            }
        }
        self.usage = Usage { peak_chunks: self.usage.peak_chunks.max(usage.chunks), ..usage };
        self.renew_group_allowance(0);
    }
}

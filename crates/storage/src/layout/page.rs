//! Pages: the memory behind up to 64 chunks of one table.
//!
//! A page has a column for each component that one of its chunks has ever had. The column of a table
//! column points at an array of `Page::rows` values.

use std::alloc::Layout;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::ids::{ChunkId, ColumnId, Location, PageId, TableId, WINDOWS};
use super::marks::{BY_ROW, RowMarks};
use super::mask::{EnableBits, RowMask};
use super::watches::Watches;
use crate::Entity;
use crate::base::erased::PendingDrops;
use crate::base::ids::IdVec;
use crate::base::memory::{AccessCell, Address, Block};
use crate::types::chunk_values::ChunkValues;
use crate::types::info::{ComponentInfo, Kind};
use crate::types::registry::{ComponentId, Registry};

pub(crate) struct Pages {
    pub(crate) pages: IdVec<PageId, Page>,
    /// The first is in no chunk, and stands in wherever a page has no column for a component.
    pub(crate) columns: IdVec<ColumnId, Column>,
    /// Counts the times that columns have moved, for those who cache their addresses.
    pub(crate) relocations: u64,
    pub(crate) watches: Watches,
    free_columns: Vec<ColumnId>,
}

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) table: TableId,
    /// Sorted by component.
    pub(crate) columns: Vec<(ComponentId, ColumnId)>,
    /// The same by component, up to the highest, so that finding one takes no search.
    column_ids: Vec<ColumnId>,
    /// A bit for each window that holds a chunk.
    pub(crate) occupied: u64,
    /// The entity in each row; as long as every column.
    pub(crate) entities: Vec<Entity>,
    /// The address and the stride of each column that has memory, by component. The pages of a
    /// table list the same components here, once they have room for a row.
    pub(crate) arrays: Vec<(Address, usize)>,
    /// Whether any of its columns has them.
    pub(crate) has_enable_bits: bool,
    pub(super) block: Option<Block>,
}

/// One component in one page.
///
/// All that a write to the first chunk needs is in one cache line, since most tables have no other.
#[repr(C, align(64))]
pub(crate) struct Column {
    /// The first value of the column; merely well aligned where `stride` is zero.
    pub(crate) data: Address,
    pub(crate) stride: usize,
    /// A bit for each window whose chunk has the component.
    pub(crate) present: u64,
    /// One for each window; empty unless the component is enableable.
    pub(crate) enable_bits: Box<[EnableBits]>,
    /// Only a watched component has them.
    pub(crate) marks: OnceLock<Box<[RowMarks; WINDOWS]>>,
    /// When each chunk was last written, perhaps with the flag `BY_ROW`.
    versions: [AtomicU64; WINDOWS],
    pub(crate) chunk_values: Option<Box<ChunkValues>>,
    pub(crate) component: ComponentId,
    pub(super) layout: Layout,
}

impl Default for Pages {
    fn default() -> Self {
        let mut columns = IdVec::default();
        columns.add(Column::empty(ComponentId::default(), Layout::new::<()>()));
        let (watches, free_columns) = Default::default();
        Self { pages: IdVec::default(), columns, relocations: 0, watches, free_columns }
    }
}

impl Pages {
    /// Gives a blank page to a table.
    pub(crate) fn assign(
        &mut self,
        page: PageId,
        table: TableId,
        components: &[ComponentId],
        registry: &Registry,
    ) {
        self.pages[page].table = table;
        for &component in components {
            self.ensure_column(page, component, &registry[component]);
        }
    }

    /// Makes a page blank, without dropping any row.
    pub(crate) fn erase(&mut self, page: PageId, drops: &mut PendingDrops) {
        for (_, column) in std::mem::take(&mut self.pages[page]).columns {
            drops.push(self.columns[column].chunk_values.take());
            self.free_columns.push(column);
        }
    }

    /// Drops the pages from `count` on, which hold no values, and numbers the others' columns anew.
    pub(super) fn keep_first(&mut self, count: usize) {
        let mut old = std::mem::take(self);
        old.pages.truncate(count);
        old.pages.shrink_to_fit();
        (self.pages, self.relocations, self.watches) =
            (old.pages, old.relocations + 1, old.watches);
        self.columns.reserve_exact(self.pages.iter().map(|page| page.columns.len()).sum());
        for Page { columns, column_ids, .. } in self.pages.iter_mut() {
            for (component, id) in columns {
                let blank = Column::empty(*component, Layout::new::<()>());
                *id = self.columns.add(std::mem::replace(&mut old.columns[*id], blank));
                column_ids[component.index()] = *id;
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        let marks = self.columns.iter().filter_map(|column| column.marks.get());
        let marks = marks.flat_map(|it| it.iter()).map(RowMarks::bytes);
        self.pages.iter().map(Page::bytes).chain(marks).sum()
    }

    #[inline]
    pub(crate) fn column_id(&self, page: PageId, component: ComponentId) -> ColumnId {
        self.pages[page].column_id(component)
    }

    #[inline]
    pub(crate) fn column(&self, page: PageId, component: ComponentId) -> &Column {
        &self.columns[self.column_id(page, component)]
    }

    /// Every column gets its column in `assign`, so a column added later needs no memory.
    #[inline]
    pub(crate) fn ensure_column(
        &mut self,
        page: PageId,
        component: ComponentId,
        info: &ComponentInfo,
    ) -> &mut Column {
        let mut id = self.column_id(page, component);
        if id == ColumnId::default() {
            id = self.add_column(page, component, info);
        }
        &mut self.columns[id]
    }

    #[cold]
    fn add_column(
        &mut self,
        page: PageId,
        component: ComponentId,
        info: &ComponentInfo,
    ) -> ColumnId {
        let (mut column, watched) = (Column::new(component, info), self.watches.get_mut());
        let can_be_marked = !watched.is_empty() && column.chunk_values.is_none();
        if can_be_marked && watched.contains_key(&info.descriptor.stable_name()) {
            column.marks = Box::new(std::array::from_fn(|_| RowMarks::default())).into();
        }
        self.pages[page].has_enable_bits |= info.enableable;
        let id = self.columns.add_at(self.free_columns.pop(), column);
        let Page { columns, column_ids, .. } = &mut self.pages[page];
        columns.insert(columns.partition_point(|entry| entry.0 < component), (component, id));
        column_ids.resize(column_ids.len().max(component.index() + 1), ColumnId::default());
        column_ids[component.index()] = id;
        id
    }
}

impl Page {
    #[inline]
    pub(crate) fn column_id(&self, component: ComponentId) -> ColumnId {
        self.column_ids.get(component.index()).copied().unwrap_or_default()
    }
    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.entities.len()
    }

    /// Whether its columns are these, whatever its table is numbered.
    pub(crate) fn has_columns(&self, components: &[ComponentId], registry: &Registry) -> bool {
        let own = self.columns.iter().map(|entry| &entry.0);
        own.filter(|&&component| registry[component].stride() > 0).eq(components)
    }

    fn bytes(&self) -> usize {
        let columns = self.block.as_ref().map_or(0, Block::bytes);
        columns + self.rows() * size_of::<Entity>() + self.columns.len() * size_of::<Column>()
    }
}

impl Column {
    /// What a page takes for a component, apart from its rows.
    #[cfg(feature = "serde")]
    pub(crate) fn bytes_for(info: &ComponentInfo) -> usize {
        let enable_bits = if info.enableable { size_of::<EnableBits>() } else { 0 };
        let chunk_value = if let Kind::Chunk(_, bytes) = info.kind { bytes } else { 0 };
        size_of::<Self>() + WINDOWS * (enable_bits + chunk_value)
    }

    fn empty(component: ComponentId, layout: Layout) -> Self {
        Self {
            data: Address::dangling(layout),
            stride: 0,
            present: 0,
            enable_bits: Box::default(),
            chunk_values: None,
            component,
            layout,
            versions: [const { AtomicU64::new(0) }; WINDOWS],
            marks: OnceLock::new(),
        }
    }

    fn new(component: ComponentId, info: &ComponentInfo) -> Self {
        let masks = if info.enableable { WINDOWS } else { 0 };
        Self {
            stride: info.stride(),
            enable_bits: (0..masks).map(|_| EnableBits::default()).collect(),
            chunk_values: if let Kind::Chunk(new, _) = info.kind {
                Some(new(WINDOWS).into())
            } else {
                None
            },
            ..Self::empty(component, info.layout)
        }
    }

    #[inline(always)]
    pub(crate) fn is_in(&self, chunk: ChunkId) -> bool {
        self.present >> chunk.window() & 1 == 1
    }

    /// The rows of `chunk` that have the component switched on, and any bits past its last row.
    #[inline]
    pub(crate) fn enabled_rows(&self, chunk: ChunkId) -> RowMask {
        if !self.is_in(chunk) {
            return RowMask::NONE;
        }
        self.enable_bits.get(chunk.window()).map_or(RowMask::ALL, EnableBits::load)
    }

    #[inline(always)]
    pub(crate) fn version(&self, chunk: ChunkId) -> &AtomicU64 {
        &self.versions[chunk.window()]
    }

    /// When any row of the chunk was last written.
    #[inline(always)]
    pub(crate) fn written(&self, chunk: ChunkId) -> u64 {
        self.version(chunk).load(Relaxed) & !BY_ROW
    }

    #[inline(always)]
    pub(crate) fn row_marks(&self, chunk: ChunkId) -> Option<&RowMarks> {
        self.marks.get().map(|marks| &marks[chunk.window()])
    }

    /// Marks the whole chunk. With `BY_ROW`, it is for a caller who has seen to the row marks.
    #[inline(always)]
    pub(crate) fn mark_changed(&self, chunk: ChunkId, version: u64) {
        self.version(chunk).store(version, Relaxed);
    }

    #[inline(always)]
    pub(crate) fn mark_row(&self, location: Location, version: u64) {
        self.mark_rows(location, 1, version);
    }

    /// The `len` rows lie in one chunk.
    #[inline(always)]
    pub(crate) fn mark_rows(&self, first: Location, len: usize, version: u64) {
        self.mark_range(first.chunk(), first.row()..first.row() + len, version);
    }

    #[inline(always)]
    pub(crate) fn mark_range(&self, chunk: ChunkId, rows: Range<usize>, version: u64) {
        match self.row_marks(chunk) {
            Some(marks) if rows.len() == 1 => {
                marks.mark_one(self.version(chunk), rows.start as u8, version)
            }
            Some(marks) => marks.mark(self.version(chunk), rows, version),
            None => self.mark_changed(chunk, version),
        }
    }

    /// `rows` is not empty.
    #[inline]
    pub(crate) fn mark_each(&self, chunk: ChunkId, rows: RowMask, version: u64) {
        if self.marks.get().is_none() || rows == RowMask::ALL {
            return self.mark_changed(chunk, version);
        }
        rows.rows().for_each(|row| self.mark_row(chunk.location(row), version));
    }

    /// Gives a row a version that it had elsewhere, if the component is watched.
    pub(crate) fn set_row_version(&self, location: Location, version: u64) {
        if let Some(marks) = self.row_marks(location.chunk()) {
            marks.carry(self.version(location.chunk()), location.row(), version);
        }
    }

    /// Panics unless this is the column of the chunk component `T`.
    #[inline]
    pub(crate) fn chunk_value<T: 'static>(&self, chunk: ChunkId) -> &AccessCell<Option<T>> {
        self.chunk_values.as_ref().expect("it is a chunk component").cell(chunk.window())
    }

    /// Sets the row's enable bit, if the component has one.
    #[inline]
    pub(crate) fn set_enabled(&self, location: Location, enabled: bool) {
        if let Some(bits) = self.enable_bits.get(location.chunk().window()) {
            bits.set(location.row(), enabled);
        }
    }
}

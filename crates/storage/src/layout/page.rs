//! Pages: the memory behind up to 64 chunks of one table.
//!
//! A page has a track for each component that one of its chunks has ever had. The track of a table
//! column points at an array of `Page::rows` values.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Entity;
use crate::batch::graveyard::Graveyard;
use crate::layout::block::{Block, copy_bytes};
use crate::layout::chunk_values::ChunkValues;
use crate::layout::ids::{ChunkId, ComponentId, IdVec, PageId, Slot, TableId, TrackId, WINDOWS};
use crate::layout::mask::{EnableBits, RowMask};
use crate::types::info::{ComponentInfo, Kind};
use crate::types::payload::Address;
use crate::types::registry::Registry;

pub(crate) struct Pages {
    pub(crate) pages: IdVec<PageId, Page>,
    /// The first is in no chunk, and stands in wherever a page has no track for a component.
    pub(crate) tracks: IdVec<TrackId, Track>,
    /// Counts the times that columns have moved, for those who cache their addresses.
    pub(crate) relocations: u64,
    free_tracks: Vec<TrackId>,
}

#[derive(Default)]
pub(crate) struct Page {
    pub(crate) table: TableId,
    /// Sorted by component.
    pub(crate) tracks: Vec<(ComponentId, TrackId)>,
    /// The same by component, up to the highest, so that finding one takes no search.
    track_ids: Vec<TrackId>,
    /// A bit for each window that holds a chunk.
    pub(crate) occupied: u64,
    /// The entity in each row; as long as every column.
    pub(crate) entities: Vec<Entity>,
    block: Option<Block>,
}

/// One component in one page.
pub(crate) struct Track {
    /// The first value of the column; merely well aligned where `stride` is zero.
    pub(crate) data: Address,
    pub(crate) stride: usize,
    /// A bit for each window whose chunk has the component.
    pub(crate) present: u64,
    /// One for each window; empty unless the component is enableable.
    pub(crate) enable_bits: Box<[EnableBits]>,
    pub(crate) chunk_values: Option<Box<dyn ChunkValues>>,
    pub(crate) component: ComponentId,
    layout: Layout,
    /// When each chunk was last written.
    pub(crate) versions: [AtomicU64; WINDOWS],
}

impl Default for Pages {
    fn default() -> Self {
        let mut tracks = IdVec::default();
        tracks.add(Track::empty(ComponentId::default(), Layout::new::<()>()));
        Self { pages: IdVec::default(), tracks, relocations: 0, free_tracks: Vec::new() }
    }
}

impl Pages {
    /// Gives a blank page to a table.
    pub(crate) fn assign(
        &mut self,
        page: PageId,
        table: TableId,
        columns: &[ComponentId],
        registry: &Registry,
    ) {
        self.pages[page].table = table;
        for &column in columns {
            self.ensure_track(page, column, &registry[column]);
        }
    }

    /// Makes a page blank, without dropping any row.
    pub(crate) fn erase(&mut self, page: PageId, graveyard: &mut Graveyard) {
        for (_, track) in std::mem::take(&mut self.pages[page]).tracks {
            graveyard.bury(self.tracks[track].chunk_values.take());
            self.free_tracks.push(track);
        }
    }

    /// Drops the pages from `count` on, which hold no values, and numbers the others' tracks anew.
    pub(super) fn keep_first(&mut self, count: usize) {
        let mut old = std::mem::take(self);
        old.pages.truncate(count);
        old.pages.shrink_to_fit();
        (self.pages, self.relocations) = (old.pages, old.relocations + 1);
        self.tracks.reserve_exact(self.pages.iter().map(|page| page.tracks.len()).sum());
        for Page { tracks, track_ids, .. } in self.pages.iter_mut() {
            for (component, id) in tracks {
                let blank = Track::empty(*component, Layout::new::<()>());
                *id = self.tracks.add(std::mem::replace(&mut old.tracks[*id], blank));
                track_ids[component.index()] = *id;
            }
        }
    }

    #[inline]
    pub(crate) fn track_id(&self, page: PageId, component: ComponentId) -> TrackId {
        self.pages[page].track_id(component)
    }

    #[inline]
    pub(crate) fn track(&self, page: PageId, component: ComponentId) -> &Track {
        &self.tracks[self.track_id(page, component)]
    }

    /// Every column gets its track in `assign`, so a track added later needs no memory.
    #[inline]
    pub(crate) fn ensure_track(
        &mut self,
        page: PageId,
        component: ComponentId,
        info: &ComponentInfo,
    ) -> &mut Track {
        let mut id = self.track_id(page, component);
        if id == TrackId::default() {
            id = self.add_track(page, component, info);
        }
        &mut self.tracks[id]
    }

    #[cold]
    fn add_track(&mut self, page: PageId, component: ComponentId, info: &ComponentInfo) -> TrackId {
        let id = self.tracks.add_at(self.free_tracks.pop(), Track::new(component, info));
        let Page { tracks, track_ids, .. } = &mut self.pages[page];
        tracks.insert(tracks.partition_point(|entry| entry.0 < component), (component, id));
        track_ids.resize(track_ids.len().max(component.index() + 1), TrackId::default());
        track_ids[component.index()] = id;
        id
    }

    /// Gives the page room for exactly `rows` rows, and keeps the rows that fit.
    pub(crate) fn resize(&mut self, page: PageId, rows: usize) {
        let page = &mut self.pages[page];
        let ids = page.tracks.iter().map(|entry| entry.1);
        let columns: Vec<_> = ids.filter(|&id| self.tracks[id].stride > 0).collect();
        let layouts: Vec<_> = columns.iter().map(|&id| self.tracks[id].layout).collect();
        let (block, arrays) = Block::new(&layouts, rows);
        let kept = rows.min(page.rows());
        for (id, array) in columns.into_iter().zip(arrays) {
            let track = &mut self.tracks[id];
            // SAFETY: The old array and the new one are distinct, and have room for `kept` rows.
            unsafe { copy_bytes(track.data, array, kept * track.stride) };
            track.data = array;
        }
        page.block = Some(block);
        page.entities.resize(rows, Entity::DANGLING);
        page.entities.shrink_to_fit();
        self.relocations += 1;
    }
}

impl Page {
    #[inline]
    pub(crate) fn track_id(&self, component: ComponentId) -> TrackId {
        self.track_ids.get(component.index()).copied().unwrap_or_default()
    }
    #[inline]
    pub(crate) fn rows(&self) -> usize {
        self.entities.len()
    }

    /// Whether its columns are these, whatever its table is numbered.
    pub(crate) fn has_columns(&self, columns: &[ComponentId], registry: &Registry) -> bool {
        let components = self.tracks.iter().map(|entry| &entry.0);
        components.filter(|&&component| registry[component].stride() > 0).eq(columns)
    }

    pub(crate) fn bytes(&self) -> usize {
        let columns = self.block.as_ref().map_or(0, Block::bytes);
        columns + self.rows() * size_of::<Entity>() + self.tracks.len() * size_of::<Track>()
    }
}

impl Track {
    /// What a page takes for a component, apart from its rows.
    #[cfg(feature = "serde")]
    pub(crate) fn bytes_for(info: &ComponentInfo) -> usize {
        let enable_bits = if info.enableable { size_of::<EnableBits>() } else { 0 };
        size_of::<Self>() + WINDOWS * (enable_bits + info.chunk_value_bytes)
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
        }
    }

    fn new(component: ComponentId, info: &ComponentInfo) -> Self {
        let masks = if info.enableable { WINDOWS } else { 0 };
        Self {
            stride: info.stride(),
            enable_bits: (0..masks).map(|_| EnableBits::default()).collect(),
            chunk_values: if let Kind::Chunk(new) = info.kind { Some(new()) } else { None },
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

    #[inline(always)]
    pub(crate) fn mark_changed(&self, chunk: ChunkId, version: u64) {
        self.version(chunk).store(version, Relaxed);
    }

    /// Sets the row's enable bit, if the component has one.
    #[inline]
    pub(crate) fn set_enabled(&self, slot: Slot, enabled: bool) {
        if let Some(bits) = self.enable_bits.get(slot.chunk().window()) {
            bits.set(slot.row(), enabled);
        }
    }

    /// # Safety
    /// `slot` must be a row for which this track's page has room.
    #[inline(always)]
    pub(crate) unsafe fn address(&self, slot: Slot) -> Address {
        // SAFETY: The array has a value's worth of bytes for every row of the page.
        unsafe { self.data.add(slot.row_in_page() * self.stride) }
    }
}

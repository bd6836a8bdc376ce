//! The storage: all entities and components of one world.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::anchors::Anchors;
use super::archetype::{Archetype, Archetypes};
use super::chunk::Chunk;
use super::entities::Entities;
use super::group::Groups;
use super::ids::{ChunkId, GroupId};
use super::mask::set_bits;
use super::page::Pages;
use super::ranks::Sections;
use super::relations::all::RelationStores;
use super::shared::SharedValues;
use crate::Entity;
use crate::base::erased::PendingDrops;
use crate::base::ids::IdVec;
use crate::base::kernel::Kernel;
use crate::types::registry::Registry;

pub(crate) struct Storage {
    pub(crate) registry: Registry,
    pub(crate) entities: Entities,
    pub(crate) relations: RelationStores,
    pub(crate) anchors: Anchors,
    pub(crate) archetypes: Archetypes,
    pub(crate) groups: Groups,
    pub(crate) shared: SharedValues,
    pub(crate) pages: Pages,
    /// A header for every window of every page.
    pub(crate) chunks: IdVec<ChunkId, Chunk>,
    pub(crate) sections: Sections,
    pub(crate) usage: Usage,
    pub(crate) drops: PendingDrops,
    /// Advances whenever a group gains or loses a chunk.
    pub(crate) layout_version: u64,
    /// Counts the times that archetypes have been numbered anew.
    pub(crate) compactions: u64,
    /// The change version that a write gets now. Only the order of versions means anything. It is
    /// never rewound, so within a lineage a chunk's version also identifies its contents.
    pub(crate) version: AtomicU64,
    /// False while there have been neither chunk values nor row marks, which both have to be told
    /// when rows come and go. One flag serves both, so a world with neither asks only once.
    pub(crate) follows_rows: AtomicBool,
    pub(crate) identity: WorldId,
    /// The same in a world and its snapshots, which then agree on component ids and on versions.
    pub(crate) lineage: WorldId,
    /// Counts restores and loads, after which no cached chunk or column holds.
    pub(crate) timeline: u64,
    pub(crate) kernel: Kernel,
}

/// How much of the storage is in use.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) chunks: usize,
    /// The most chunks at one time, since the last `shrink_to_fit`.
    pub(crate) peak_chunks: usize,
    /// Pages with a chunk.
    pub(crate) pages: usize,
    /// The rows that the other pages have memory for.
    pub(crate) idle_rows: usize,
    /// Where the search for an empty page goes on.
    pub(super) search_from: usize,
}

/// Tells worlds apart without a global counter: while a copy lives, no other world has its address.
#[derive(Clone, Debug, Default)]
pub struct WorldId(Arc<()>);

impl PartialEq for WorldId {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Storage {
    pub(crate) fn new() -> Self {
        let mut storage = Self {
            registry: Registry::default(),
            entities: Entities::default(),
            relations: RelationStores::default(),
            anchors: Anchors::default(),
            archetypes: Archetypes::default(),
            groups: Groups::default(),
            shared: SharedValues::default(),
            pages: Pages::default(),
            chunks: IdVec::default(),
            sections: Sections::default(),
            usage: Usage::default(),
            drops: PendingDrops::default(),
            layout_version: 0,
            compactions: 0,
            version: AtomicU64::new(1),
            follows_rows: AtomicBool::new(false),
            identity: WorldId::default(),
            lineage: WorldId::default(),
            timeline: 0,
            kernel: Kernel::detect(),
        };
        storage.add_empty_group();
        storage
    }

    #[inline]
    pub(crate) fn archetype_of(&self, group: GroupId) -> &Archetype {
        &self.archetypes.list[self.groups.list[group].archetype]
    }

    /// The chunks in use, in an order on which no result may depend.
    pub(crate) fn live_chunks(&self) -> impl Iterator<Item = (ChunkId, &Chunk)> {
        let pages = self.pages.pages.entries();
        let chunks =
            pages.flat_map(|(id, page)| set_bits(page.occupied).map(move |it| id.chunk(it)));
        chunks.map(|chunk| (chunk, &self.chunks[chunk]))
    }

    /// The chunks in use, in query order.
    pub(crate) fn ranked_chunks(&self) -> Vec<(ChunkId, &Chunk)> {
        let mut chunks: Vec<_> = self.live_chunks().collect();
        chunks.sort_unstable_by_key(|(_, header)| header.rank);
        chunks
    }

    #[inline]
    pub(crate) fn entities_in(&self, chunk: ChunkId) -> &[Entity] {
        let first = chunk.location(0).row_in_page();
        &self.pages.pages[chunk.page()].entities[first..first + self.chunks[chunk].len()]
    }
}

//! Where entities and their components lie in memory.
//!
//! Archetype → groups → chunks is the logical side; table → pages → chunks is the physical one.
//! Everything that has an order is ordered by the chunks' ranks. No result depends on any other id.

pub(crate) mod anchors;
pub(crate) mod archetype;
pub(crate) mod block;
pub(crate) mod chunk;
pub(crate) mod chunk_values;
pub(crate) mod compaction;
pub(crate) mod entities;
pub(crate) mod free_list;
pub(crate) mod group;
pub(crate) mod ids;
mod invariants;
pub(crate) mod mask;
pub(crate) mod moves;
pub(crate) mod page;
pub(crate) mod ranks;
pub(crate) mod rows;
pub(crate) mod shared;
pub(crate) mod table;
pub(crate) mod windows;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use self::anchors::Anchors;
use self::archetype::{Archetype, Archetypes};
use self::chunk::Chunk;
use self::entities::Entities;
use self::group::Groups;
use self::ids::{ChunkId, GroupId, IdVec};
use self::mask::set_bits;
use self::page::Pages;
use self::ranks::Sections;
use self::shared::SharedValues;
use self::windows::Usage;
use crate::Entity;
use crate::batch::graveyard::Graveyard;
use crate::query::kernel::Kernel;
use crate::types::registry::Registry;

pub(crate) struct Storage {
    pub(crate) registry: Registry,
    pub(crate) entities: Entities,
    pub(crate) anchors: Anchors,
    pub(crate) archetypes: Archetypes,
    pub(crate) groups: Groups,
    pub(crate) shared: SharedValues,
    pub(crate) pages: Pages,
    /// A header for every window of every page.
    pub(crate) chunks: IdVec<ChunkId, Chunk>,
    pub(crate) sections: Sections,
    pub(crate) usage: Usage,
    pub(crate) graveyard: Graveyard,
    /// Advances whenever a group gains or loses a chunk.
    pub(crate) layout_version: u64,
    /// Counts the times that archetypes have been numbered anew.
    pub(crate) compactions: u64,
    /// The change version that a write gets now. Only the order of versions means anything. It is
    /// never rewound, so within a lineage a chunk's version also identifies its contents.
    pub(crate) version: AtomicU64,
    pub(crate) identity: WorldId,
    /// The same in a world and its snapshots, which then agree on component ids and on versions.
    pub(crate) lineage: WorldId,
    /// Counts restores and loads, after which nothing that was cached holds.
    pub(crate) timeline: u64,
    pub(crate) kernel: Kernel,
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
            anchors: Anchors::default(),
            archetypes: Archetypes::default(),
            groups: Groups::default(),
            shared: SharedValues::default(),
            pages: Pages::default(),
            chunks: IdVec::default(),
            sections: Sections::default(),
            usage: Usage::default(),
            graveyard: Graveyard::default(),
            layout_version: 0,
            compactions: 0,
            version: AtomicU64::new(1),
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
        let first = chunk.slot(0).row_in_page();
        &self.pages.pages[chunk.page()].entities[first..first + self.chunks[chunk].len()]
    }
}

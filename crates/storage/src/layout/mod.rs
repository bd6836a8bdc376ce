//! Where entities and their components lie in memory.
//!
//! Archetype → groups → chunks is the logical side; table → pages → chunks is the physical one.
//! Everything that has an order is ordered by chunk id, which follows memory but not addresses.

pub(crate) mod archetype;
pub(crate) mod block;
pub(crate) mod chunk;
pub(crate) mod chunk_values;
pub(crate) mod entities;
pub(crate) mod group;
pub(crate) mod ids;
mod invariants;
pub(crate) mod mask;
pub(crate) mod moves;
pub(crate) mod page;
pub(crate) mod rows;
pub(crate) mod shared;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use self::archetype::{Archetype, Archetypes};
use self::chunk::Chunk;
use self::entities::Entities;
use self::group::Groups;
use self::ids::{ChunkId, GroupId, IdVec};
use self::page::Pages;
use self::shared::SharedValues;
use crate::Entity;
use crate::batch::graveyard::Graveyard;
use crate::query::kernel::Kernel;
use crate::types::registry::Registry;

pub(crate) struct Storage {
    pub(crate) registry: Registry,
    pub(crate) entities: Entities,
    pub(crate) archetypes: Archetypes,
    pub(crate) groups: Groups,
    pub(crate) shared: SharedValues,
    pub(crate) pages: Pages,
    /// A header for every window of every page.
    pub(crate) chunks: IdVec<ChunkId, Chunk>,
    pub(crate) graveyard: Graveyard,
    /// Advances whenever a group gains or loses a chunk.
    pub(crate) layout_version: u64,
    /// The change version that a write gets now. Only the order of versions means anything. It is
    /// never rewound, so within a lineage a chunk's version also identifies its contents.
    pub(crate) version: AtomicU64,
    pub(crate) identity: WorldId,
    /// The same in a world and its snapshots, which then agree on ids and on what a version means.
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
            archetypes: Archetypes::default(),
            groups: Groups::default(),
            shared: SharedValues::default(),
            pages: Pages::default(),
            chunks: IdVec::default(),
            graveyard: Graveyard::default(),
            layout_version: 0,
            version: AtomicU64::new(1),
            identity: WorldId::default(),
            lineage: WorldId::default(),
            timeline: 0,
            kernel: Kernel::detect(),
        };
        let empty = storage.archetypes.find_or_add(&[], &storage.registry);
        storage.find_or_add_group(empty, &[]);
        storage.sweep_groups();
        storage
    }

    #[inline]
    pub(crate) fn archetype_of(&self, group: GroupId) -> &Archetype {
        &self.archetypes.list[self.groups.list[group].archetype]
    }

    /// The chunks in use, by ascending id.
    pub(crate) fn live_chunks(&self) -> impl Iterator<Item = (ChunkId, &Chunk)> {
        self.chunks.entries().filter(|(_, header)| header.len > 0)
    }

    #[inline]
    pub(crate) fn entities_in(&self, chunk: ChunkId) -> &[Entity] {
        let first = chunk.slot(0).row_in_page();
        &self.pages.pages[chunk.page()].entities[first..first + self.chunks[chunk].len()]
    }
}

//! The state hash.

use std::hash::{Hash, Hasher};

use crate::layout::ids::ChunkId;
use crate::layout::mask::RowMask;
use crate::{StateHasher, Unhashable, World};

impl World {
    /// A hash of the world's state: entities and the free list, row order, components, enable bits,
    /// the hierarchy, resources, events that can still be read, and the `Local`s of its systems.
    ///
    /// Values are hashed through `Hash`, so never by padding or address, and types go by stable
    /// name. Transient values, change versions and all that onlookers hold are left out. Fails if
    /// the world has a value of non-zero size that is neither `Hash` nor transient.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, Hash)]
    /// struct Gold(u32);
    ///
    /// let hash_with = |gold| {
    ///     let mut world = World::new();
    ///     world.spawn(Gold(gold));
    ///     world.state_hash().unwrap()
    /// };
    /// assert_eq!(hash_with(1), hash_with(1));
    /// assert_ne!(hash_with(1), hash_with(2));
    /// ```
    pub fn state_hash(&self) -> Result<u64, Unhashable> {
        let mut hasher = StateHasher::default();
        (self.tick, &self.storage.entities).hash(&mut hasher);
        for (chunk, _) in self.storage.live_chunks() {
            self.hash_chunk(chunk, &mut hasher)?;
        }
        self.resources.hash_state(&mut hasher)?;
        self.events.hash_state(&mut hasher)?;
        self.slots.hash_state(&mut hasher)?;
        Ok(hasher.finish())
    }

    fn hash_chunk(&self, chunk: ChunkId, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        let storage = &self.storage;
        let header = &storage.chunks[chunk];
        (chunk, header.position, header.len).hash(hasher);
        for &entity in storage.entities_in(chunk) {
            entity.hash(hasher);
            self.children(entity).for_each(|child| (entity, child).hash(hasher));
        }
        for component in storage.registry.by_name(&storage.archetype_of(header.group).components) {
            let info = &storage.registry[component];
            storage.registry.name(component).hash(hasher);
            if info.transient {
                continue;
            }
            let track = storage.pages.track(chunk.page(), component);
            let enabled = track.enabled_rows(chunk) & RowMask::first(header.len());
            enabled.0.into_iter().for_each(|word| hasher.write_u64(word));
            if let Some(values) = &track.chunk_values {
                values.hash_state(chunk.window(), hasher)?;
            }
            let rows = if info.is_row() { header.len() } else { 1 };
            for value in (0..rows).filter_map(|row| storage.value(chunk.slot(row), component)) {
                value.hash_state(hasher)?;
            }
        }
        Ok(())
    }
}

//! The state hash.

use std::hash::{Hash, Hasher};
use std::sync::atomic::Ordering::Relaxed;

use crate::base::hasher::StateHasher;
use crate::layout::ids::ChunkId;
use crate::layout::mask::RowMask;
use crate::parts::part::Hashes;
use crate::types::registry::ComponentId;
use crate::{Unhashable, World};

/// The hash of one named part of the state, such as a resource.
pub(crate) type Part = (String, u64);

impl World {
    /// A hash of the world's state: entities and the free list, row order, components, enable bits,
    /// relations, resources, events that can still be read, and what its systems keep and have
    /// yet to see as changed. It is the same in every run and build.
    ///
    /// Values are hashed through `Hash` or else `Serialize`, so never by padding or address, and
    /// types go by stable name. Transient values and what read-only schedules hold are left out. Fails
    /// if the world has a value of non-zero size that is neither hashable nor transient.
    ///
    /// Through `Serialize`, the names of fields count, and the order of a map or a set does not. A
    /// field that serde skips is not hashed.
    ///
    /// The hash does not depend on the word size. To allow that, a 64-bit number from -2³¹ to -1 in
    /// a slice that goes through `Hash` hashes like the number 2³² above it.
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
        let storage = &self.storage;
        for (chunk, header) in storage.ranked_chunks() {
            for &entity in storage.entities_in(chunk) {
                self.children(entity).for_each(|child| (entity, child).hash(&mut hasher));
            }
            for component in
                storage.registry.by_name(&storage.archetype_of(header.group).components)
            {
                storage.registry.name(component).hash(&mut hasher);
                self.hash_values(chunk, component, 0..header.len(), &mut hasher)?;
            }
        }
        self.global_parts()?.hash(&mut hasher);
        Ok(hasher.finish())
    }

    /// Hashes the values and enable bits that some rows of a chunk have for one component.
    pub(crate) fn hash_values(
        &self,
        chunk: ChunkId,
        component: ComponentId,
        rows: std::ops::Range<usize>,
        hasher: &mut StateHasher,
    ) -> Result<(), Unhashable> {
        let (storage, info) = (&self.storage, &self.storage.registry[component]);
        if info.transient {
            return Ok(());
        }
        let column = storage.pages.column(chunk.page(), component);
        let disabled =
            !column.enabled_rows(chunk) & RowMask::first(rows.end) & !RowMask::first(rows.start);
        hasher.write_usize(disabled.count());
        disabled.rows().for_each(|row| hasher.write_usize(row - rows.start));
        let values = storage.values(chunk, rows, component);
        if column.chunk_values.is_some() {
            values.is_some().hash(hasher);
        }
        values.map_or(Ok(()), |it| info.descriptor.hash_state(it, hasher))
    }

    /// All of the state that belongs to no single entity.
    pub(crate) fn global_parts(&self) -> Result<Vec<Part>, Unhashable> {
        let mut hashes = Hashes::default();
        for store in self.storage.relations.others() {
            hashes.add(format!("relation `{}`", store.name), |hasher| store.hash_state(hasher))?;
        }
        self.parts.hash_state(&mut hashes)?;
        self.hash_resource_versions(&mut hashes)?;
        hashes.0.extend([
            ("the tick".to_owned(), self.tick),
            (
                "the ids of future entities".to_owned(),
                hash_of(|hasher| self.storage.entities.hash(hasher)),
            ),
            ("the order of rows".to_owned(), hash_of(|hasher| self.hash_layout(hasher))),
            (
                "what systems will see as changed".to_owned(),
                hash_of(|hasher| self.hash_versions(hasher)),
            ),
        ]);
        Ok(hashes.0)
    }

    fn hash_layout(&self, hasher: &mut StateHasher) {
        for (chunk, header) in self.storage.ranked_chunks() {
            (header.rank, header.position, header.len).hash(hasher);
            self.storage.entities_in(chunk).iter().for_each(|entity| entity.hash(hasher));
        }
    }

    /// A version's number depends on rollbacks and on readers outside the simulation. How many
    /// systems have seen it does not.
    fn hash_versions(&self, hasher: &mut StateHasher) {
        let storage = &self.storage;
        let mut last_runs: Vec<_> =
            self.parts.systems.last_runs.0.values().map(|it| it.load(Relaxed)).collect();
        last_runs.sort_unstable();
        let seen_by =
            |version: u64| last_runs.len() - last_runs.partition_point(|&it| it < version);
        for (key, last_run) in
            self.parts.systems.last_runs.labelled().filter(|(_, it)| it.load(Relaxed) > 0)
        {
            (key, seen_by(last_run.load(Relaxed))).hash(hasher);
        }
        let watched = storage.pages.watches.of_simulation();
        for (chunk, header) in storage.ranked_chunks() {
            let components =
                storage.registry.by_name(&storage.archetype_of(header.group).components);
            for component in components.into_iter().filter(|&it| !storage.registry[it].transient) {
                let column = storage.pages.column(chunk.page(), component);
                let of_chunk = seen_by(storage.chunk_version(column, chunk));
                hasher.write_usize(of_chunk);
                if watched.iter().any(|name| name == storage.registry.name(component)) {
                    let of_row = |row| seen_by(storage.row_version(column, chunk.location(row)));
                    let rows = (0..header.len()).map(|row| (row, of_row(row)));
                    rows.filter(|it| it.1 != of_chunk).for_each(|it| it.hash(hasher));
                }
            }
        }
    }
}

fn hash_of(hash: impl FnOnce(&mut StateHasher)) -> u64 {
    let mut hasher = StateHasher::default();
    hash(&mut hasher);
    hasher.finish()
}

//! Looking inside a world: one entity's components, and how full the storage is.

use std::fmt;

use crate::base::kernel::Kernel;
use crate::layout::ids::CHUNK_ROWS;
use crate::types::relation::End;
use crate::{Entity, EntityError, World};

/// An entity's components by name, from [`World::inspect`]. Print it with `{}`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// The entity.
    pub entity: Entity,
    /// Its components, sorted by name.
    pub components: Vec<InspectedComponent>,
    /// The relations in which it has a pair, sorted by name. `ChildOf` is among the components.
    pub relations: Vec<InspectedRelation>,
}

/// The pairs that the entity of an [`Inspection`] has in one relation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InspectedRelation {
    /// The stable name.
    pub name: String,
    /// In order, each with the pair's data as `Debug` prints it.
    pub targets: Vec<(Entity, Option<String>)>,
    /// In order.
    pub sources: Vec<Entity>,
}

/// One line of an [`Inspection`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InspectedComponent {
    /// The stable name.
    pub name: String,
    /// The value as `Debug` prints it; `None` without `Debug`, or for an unset chunk component.
    pub value: Option<String>,
    /// False only for an enableable component that is switched off.
    pub enabled: bool,
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "entity {}", self.entity)?;
        for InspectedComponent { name, value, enabled } in &self.components {
            write!(f, "\n  {name}{}", if *enabled { "" } else { " (disabled)" })?;
            if let Some(value) = value.as_ref().filter(|&value| value != name) {
                write!(f, ": {value}")?;
            }
        }
        for InspectedRelation { name, targets, sources } in &self.relations {
            for (target, data) in targets {
                write!(f, "\n  {name} -> {target}")?;
                data.iter().filter(|&it| it != name).try_for_each(|it| write!(f, ": {it}"))?;
            }
            sources.iter().try_for_each(|source| write!(f, "\n  {name} <- {source}"))?;
        }
        Ok(())
    }
}

/// The size and shape of a world's storage, from [`World::stats`]. Print it with `{}`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Living entities.
    pub entities: usize,
    /// Entity indices, in use or free.
    pub entity_slots: usize,
    /// Chunks in use.
    pub chunks: usize,
    /// Distinct values of shared components.
    pub shared_values: usize,
    /// Bytes held by pages, chunk headers, the entity table and relations. What components
    /// own on the heap is not counted.
    pub bytes: usize,
    /// How often commands have been played back.
    pub sync_points: u64,
    /// Whether passes run their AVX2 kernel.
    pub simd: bool,
    /// The archetypes that have entities, sorted by their components' names.
    pub archetypes: Vec<ArchetypeStats>,
}

/// One archetype in [`Stats`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct ArchetypeStats {
    /// Stable names, sorted.
    pub components: Vec<String>,
    /// Rows in use.
    pub entities: usize,
    /// Chunks in use.
    pub chunks: usize,
    /// Rows that those chunks have room for.
    pub capacity: usize,
    /// Bytes of the columns of those chunks.
    pub bytes: usize,
}

impl ArchetypeStats {
    /// The share of its chunks' rows that is in use, from 0 to 1.
    pub fn occupancy(&self) -> f64 {
        self.entities as f64 / self.capacity as f64
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} entities in {} chunks, {} bytes", self.entities, self.chunks, self.bytes)?;
        write!(f, "{:>10} {:>7} {:>5} {:>12}  archetype", "entities", "chunks", "full", "bytes")?;
        for it in &self.archetypes {
            let (full, components) = (it.occupancy() * 100.0, it.components.join(", "));
            write!(
                f,
                "\n{:>10} {:>7} {full:>4.0}% {:>12}  ({components})",
                it.entities, it.chunks, it.bytes
            )?;
        }
        Ok(())
    }
}

impl World {
    /// All of an entity's components and pairs, with the values of those that implement `Debug`.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, Debug)]
    /// struct Hunger(u8);
    /// #[derive(Component)]
    /// struct Asleep;
    ///
    /// let mut world = World::new();
    /// let villager = world.spawn((Hunger(3), Asleep));
    /// let text = world.inspect(villager).unwrap().to_string();
    /// assert_eq!(text, "entity 0v1\n  Asleep\n  Hunger: Hunger(3)");
    /// ```
    pub fn inspect(&self, entity: Entity) -> Result<Inspection, EntityError> {
        let storage = &self.storage;
        let location = storage.entities.location(entity).ok_or(EntityError::NotAlive(entity))?;
        let archetype = storage.archetype_of(storage.chunks[location.chunk()].group);
        let components =
            storage.registry.by_name(&archetype.components).into_iter().map(|component| {
                let column = storage.pages.column(location.page(), component);
                let value = storage.value(location, component);
                InspectedComponent {
                    name: storage.registry.name(component).to_owned(),
                    value: value
                        .and_then(|it| storage.registry[component].descriptor.traits.print(it)),
                    enabled: column.enabled_rows(location.chunk()).contains(location.row()),
                }
            });
        let stores = storage.relations.others().filter(|it| it.graph.contains(entity));
        let relations = stores.map(|store| {
            let print = |(target, data)| (target, store.info.descriptor.traits.print(data));
            InspectedRelation {
                name: store.name.clone(),
                targets: store.pairs(entity, End::Source).map(print).collect(),
                sources: store.pairs(entity, End::Target).map(|it| it.0).collect(),
            }
        });
        Ok(Inspection { entity, components: components.collect(), relations: relations.collect() })
    }

    /// The entities of the archetypes that `is_wanted` picks by their components' stable names. It
    /// is asked once for each archetype, and enable bits do not count.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Asleep;
    ///
    /// let mut world = World::new();
    /// let (_, sleeper) = (world.spawn(()), world.spawn(Asleep));
    /// assert_eq!(world.entities_with(|names| names.contains(&"Asleep")), [sleeper]);
    /// ```
    pub fn entities_with(&self, mut is_wanted: impl FnMut(&[&str]) -> bool) -> Vec<Entity> {
        let (storage, mut chunks) = (&self.storage, Vec::new());
        for archetype in storage.archetypes.list.iter() {
            let names = storage.registry.by_name(&archetype.components).into_iter();
            let groups = archetype.groups.iter().map(|&it| &storage.groups.list[it].chunks);
            if groups.clone().any(|chunks| !chunks.is_empty())
                && is_wanted(&Vec::from_iter(names.map(|it| storage.registry.name(it))))
            {
                chunks.extend(groups.flatten().copied());
            }
        }
        chunks.sort_unstable_by_key(|&chunk| storage.chunks[chunk].rank);
        Vec::from_iter(chunks.into_iter().map(|chunk| storage.entities_in(chunk))).concat()
    }

    /// Counts archetypes, chunks, occupancy and bytes.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component)]
    /// struct Age(u32);
    ///
    /// let mut world = World::new();
    /// world.spawn_batch((0..384).map(Age));
    /// let stats = world.stats();
    /// assert_eq!((stats.chunks, stats.archetypes[0].occupancy()), (2, 0.75));
    ///
    /// world.clear();
    /// world.shrink_to_fit();
    /// assert!(world.stats().bytes < stats.bytes);
    /// ```
    pub fn stats(&self) -> Stats {
        let storage = &self.storage;
        let mut archetypes = Vec::new();
        for archetype in storage.archetypes.list.iter() {
            let chunks = || archetype.groups.iter().flat_map(|&it| &storage.groups.list[it].chunks);
            let capacity = chunks().count() * CHUNK_ROWS;
            let row_bytes: usize =
                archetype.components.iter().map(|&it| storage.registry[it].stride()).sum();
            if capacity > 0 {
                let components = storage.registry.by_name(&archetype.components).into_iter();
                archetypes.push(ArchetypeStats {
                    components: components.map(|it| storage.registry.name(it).to_owned()).collect(),
                    entities: chunks().map(|&chunk| storage.chunks[chunk].len()).sum(),
                    chunks: chunks().count(),
                    capacity,
                    bytes: capacity * (row_bytes + size_of::<Entity>()),
                });
            }
        }
        archetypes.sort();
        let pages = storage.pages.bytes();
        Stats {
            entities: self.len(),
            entity_slots: storage.entities.indices(),
            chunks: archetypes.iter().map(|archetype| archetype.chunks).sum(),
            shared_values: storage.shared.iter().count(),
            bytes: pages
                + size_of_val(storage.chunks.as_slice())
                + storage.entities.bytes()
                + storage.relations.bytes(),
            sync_points: self.sync_points,
            simd: storage.kernel != Kernel::Plain,
            archetypes,
        }
    }
}

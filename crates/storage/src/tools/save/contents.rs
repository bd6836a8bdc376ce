//! A save as it can be read with no schema: every entity and value, by name.

use std::collections::BTreeMap;
use std::io::Read;

use serde::Serialize;

use super::format::{Body, SavedChunk, SavedColumn, SavedValues};
use super::frame::MAX_LENGTH;
use super::parse::Parsed;
use crate::encoding::dynamic::DynamicValue;
use crate::encoding::save_error::corrupt;
use crate::encoding::values::{Encoding, Run, decode};
use crate::layout::mask::RowMask;
use crate::layout::relations::saved::SavedPairs;
use crate::parts::all::{SavedParts, StateParts};
use crate::parts::global::{Global, GlobalKind};
use crate::types::input::{SavedType, unreadable};
use crate::{ChildOf, Component, Entity, LoadError, MAX_CHUNK_ROWS};

/// What a save of any game holds. It is what `throng inspect` and `throng diff` print.
///
/// Format 1 stores no shapes, so there it knows the entities and the names of types, but no values.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component, serde::Serialize, serde::Deserialize)]
/// struct Health { now: u32 }
///
/// let mut world = World::new();
/// let knight = world.spawn(Health { now: 7 });
/// let mut save = Vec::new();
/// world.save(&mut save)?;
///
/// let contents = throng::SaveContents::read(&save[..])?;
/// let health = &contents.entity(knight).unwrap().components[0];
/// assert_eq!(health.value.as_ref().unwrap().to_string(), "{now: 7}");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct SaveContents {
    pub(super) body: Body,
    pub(super) parts: SavedParts,
    encoding: Encoding,
    /// Each entity with its chunk and row, sorted.
    rows: Vec<(Entity, usize, usize)>,
    /// By chunk, column and row: how much of the run is left where that value begins.
    starts: Vec<Vec<Vec<usize>>>,
    children: BTreeMap<Entity, Vec<Entity>>,
    /// By the relation's name.
    pairs: Vec<PairIndex>,
}

/// The pairs of one relation, sorted for look-up by either end.
struct PairIndex {
    /// Its position in the save.
    relation: usize,
    /// The source, the target and the start of the value.
    by_source: Vec<(Entity, Entity, usize)>,
    /// The target and the source.
    by_target: Vec<(Entity, Entity)>,
}

/// One entity of a [`SaveContents`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedEntity<'a> {
    /// By name.
    pub components: Vec<SavedComponent<'a>>,
    /// In their order.
    pub children: &'a [Entity],
    /// The other relations in which it has a pair, by name.
    pub relations: Vec<SavedRelation<'a>>,
}

/// The pairs that a [`SavedEntity`] has in one relation.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedRelation<'a> {
    /// Its stable name.
    pub name: &'a str,
    /// Its type's version.
    pub version: u32,
    /// In their order, each with the pair's data.
    pub targets: Vec<(Entity, DynamicValue)>,
    /// In their order.
    pub sources: Vec<Entity>,
}

/// One component of a [`SavedEntity`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SavedComponent<'a> {
    /// Its stable name.
    pub name: &'a str,
    /// Its type's version.
    pub version: u32,
    /// Its enable bit.
    pub enabled: bool,
    /// `None` for a transient component, a chunk component with no value, and in format 1.
    pub value: Option<DynamicValue>,
}

/// The entities of a [`SaveContents`] that have the same components.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SavedArchetype<'a> {
    /// Their stable names, sorted.
    pub components: Vec<&'a str>,
    /// How many entities there are.
    pub entities: usize,
    /// How many chunks those fill.
    pub chunks: usize,
}

impl SaveContents {
    /// Reads one save, and checks that all its values have the shapes that it gives.
    pub fn read(reader: impl Read) -> Result<Self, LoadError> {
        let Parsed { body, parts, encoding, .. } = Parsed::read(reader, MAX_LENGTH)?;
        let mut rows: Vec<_> = (body.chunks.iter().enumerate())
            .flat_map(|(chunk, it)| {
                it.entities.iter().zip(0..).map(move |(&it, row)| (it, chunk, row))
            })
            .collect();
        rows.sort_unstable();
        if let Some([(entity, ..), _]) = rows.array_windows().find(|[a, b]| a.0.index == b.0.index)
        {
            return Err(corrupt(format!("duplicate entity id {}", entity.index)));
        }
        let mut contents = Self {
            body,
            parts,
            encoding,
            rows,
            starts: Vec::new(),
            children: BTreeMap::new(),
            pairs: Vec::new(),
        };
        let starts = contents.body.chunks.iter().map(|chunk| contents.starts_in(chunk));
        contents.starts = starts.collect::<Result<_, _>>()?;
        contents.check_globals()?;
        contents.children = contents.families()?;
        contents.pairs = contents.index_pairs()?;
        Ok(contents)
    }

    /// The version of the file's format.
    pub fn format(&self) -> u32 {
        match self.encoding {
            Encoding::Positional { .. } => 1,
            Encoding::Named(_) => 2,
        }
    }

    /// The number of ticks that had begun.
    pub fn tick(&self) -> u64 {
        self.body.tick
    }

    /// The number of entity indices that are alive, free or retired.
    pub fn entity_indices(&self) -> usize {
        self.body.ids.indices as usize
    }

    /// The living, by index.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = Entity> {
        self.rows.iter().map(|&(entity, ..)| entity)
    }

    /// The entities whose components' stable names `is_wanted` picks, as [`World::entities_with`](crate::World::entities_with)
    /// gives them. It is asked once for each chunk.
    pub fn entities_with(&self, mut is_wanted: impl FnMut(&[&str]) -> bool) -> Vec<Entity> {
        let wanted = self.ranked_chunks().into_iter().filter(|it| is_wanted(&self.names_in(it)));
        wanted.flat_map(|chunk| chunk.entities.iter().copied()).collect()
    }

    pub(super) fn ranked_chunks(&self) -> Vec<&SavedChunk> {
        let mut chunks: Vec<_> = self.body.chunks.iter().collect();
        chunks.sort_by_key(|chunk| chunk.rank);
        chunks
    }

    fn names_in(&self, chunk: &SavedChunk) -> Vec<&str> {
        let mut names: Vec<_> = chunk.columns.iter().map(|it| &*self.type_of(it).name).collect();
        names.sort_unstable();
        names
    }

    /// Each set of components that some entity has, sorted.
    pub fn archetypes(&self) -> Vec<SavedArchetype<'_>> {
        let mut counts = BTreeMap::<_, (usize, usize)>::new();
        for chunk in &self.body.chunks {
            let (entities, chunks) = counts.entry(self.names_in(chunk)).or_default();
            (*entities, *chunks) = (*entities + chunk.entities.len(), *chunks + 1);
        }
        let archetype =
            |(components, (entities, chunks))| SavedArchetype { components, entities, chunks };
        counts.into_iter().map(archetype).collect()
    }

    /// `None` if it is not alive in the save.
    pub fn entity(&self, entity: Entity) -> Option<SavedEntity<'_>> {
        let (_, chunk, row) = self.rows[self.rows.binary_search_by_key(&entity, |it| it.0).ok()?];
        let columns = self.body.chunks[chunk].columns.iter().zip(&self.starts[chunk]);
        let components = columns.map(|(column, starts)| {
            let SavedType { name, version } = self.type_of(column);
            let start = starts.get(row).or(starts.first());
            SavedComponent {
                name,
                version: *version,
                enabled: !RowMask(column.disabled).contains(row),
                value: column
                    .values
                    .run()
                    .zip(start)
                    .and_then(|(run, &at)| self.values(run, Some(at)).next()),
            }
        });
        let children = self.children.get(&entity).map_or(&[][..], Vec::as_slice);
        let relations = self.pairs.iter().filter_map(|it| self.relation_of(entity, it)).collect();
        Some(SavedEntity { components: components.collect(), children, relations })
    }

    fn relation_of(&self, entity: Entity, index: &PairIndex) -> Option<SavedRelation<'_>> {
        let PairIndex { relation, by_source, by_target } = index;
        let SavedPairs { of_type, values, .. } = &self.parts.relations[*relation];
        let targets = by_source[by_source.partition_point(|it| it.0 < entity)..].iter();
        let targets: Vec<_> = (targets.take_while(|it| it.0 == entity))
            .filter_map(|&(_, target, at)| Some((target, self.values(values, Some(at)).next()?)))
            .collect();
        let sources = by_target[by_target.partition_point(|it| it.0 < entity)..].iter();
        let sources: Vec<_> = sources.take_while(|it| it.0 == entity).map(|it| it.1).collect();
        let (SavedType { name, version }, is_related) =
            (of_type, targets.len() + sources.len() > 0);
        is_related.then_some(SavedRelation { name, version: *version, targets, sources })
    }

    /// The names of the resources, the queues and the `Local`s.
    pub fn globals(&self) -> impl Iterator<Item = (GlobalKind, &str)> {
        self.all_globals().map(|(name, _)| name)
    }

    /// The value of one of the [`globals`](Self::globals); `None` if there is none, and in format 1.
    pub fn global(&self, kind: GlobalKind, name: &str) -> Option<DynamicValue> {
        self.value_of(self.all_globals().find(|it| it.0 == (kind, name))?.1)
    }

    pub(super) fn all_globals(&self) -> impl Iterator<Item = ((GlobalKind, &str), Global<'_>)> {
        StateParts::list(&self.parts).into_iter().map(|it| ((it.kind, it.name), it))
    }

    pub(super) fn value_of(&self, Global { run, combine, .. }: Global<'_>) -> Option<DynamicValue> {
        match combine {
            _ if self.format() == 1 => None,
            None => self.values(run, None).next(),
            Some(combine) => Some(combine(self.values(run, None).collect())),
        }
    }

    /// The values of a run that has been checked, from its start or from one of its `starts`.
    fn values<'a>(
        &'a self,
        run: &'a Run,
        start: Option<usize>,
    ) -> impl Iterator<Item = DynamicValue> {
        let mut values = self.encoding.open(run).expect("it was checked");
        start.into_iter().for_each(|unread| values.skip_to(unread));
        std::iter::from_fn(move || {
            (values.unread() > 0).then(|| values.dynamic().expect("it was checked"))
        })
    }

    pub(super) fn type_of(&self, column: &SavedColumn) -> &SavedType {
        &self.body.components[column.component as usize]
    }

    fn starts_in(&self, chunk: &SavedChunk) -> Result<Vec<Vec<usize>>, LoadError> {
        let rows = chunk.entities.len();
        if !(1..=MAX_CHUNK_ROWS).contains(&rows) {
            return Err(corrupt(format!("a chunk has {rows} rows")));
        }
        let starts = chunk.columns.iter().map(|column| {
            let of_type = self.body.components.get(column.component as usize);
            let of_type = of_type
                .ok_or_else(|| corrupt(format!("there is no component {}", column.component)))?;
            match &column.values {
                SavedValues::Absent => Ok(Vec::new()),
                SavedValues::EachRow(run) => self.starts_of(of_type, run, Some(rows)),
                SavedValues::One(run) => self.starts_of(of_type, run, Some(1)),
            }
        });
        starts.collect()
    }

    /// `count` is the number of values that the run must have, all of one shape.
    fn starts_of(
        &self,
        of_type: &SavedType,
        run: &Run,
        count: Option<usize>,
    ) -> Result<Vec<usize>, LoadError> {
        if self.format() == 1 {
            return Ok(Vec::new());
        }
        let mut values = self.encoding.open(run).map_err(|cause| unreadable(of_type, cause))?;
        let mut starts = Vec::new();
        while values.unread() > 0 {
            starts.push(values.unread());
            values.dynamic().map_err(|cause| unreadable(of_type, cause))?;
        }
        if count.is_some_and(|count| count != starts.len() || values.shape_count() != 1) {
            return Err(unreadable(of_type, "it has a wrong number of values"));
        }
        Ok(starts)
    }

    fn check_globals(&self) -> Result<(), LoadError> {
        self.all_globals().try_for_each(|(_, it)| {
            self.starts_of(it.of_type, it.run, it.combine.is_none().then_some(1)).map(drop)
        })
    }

    fn index_pairs(&self) -> Result<Vec<PairIndex>, LoadError> {
        let living_at = |index| {
            Some(self.rows[self.rows.binary_search_by_key(&index, |it| it.0.index).ok()?].0)
        };
        let mut indices = Vec::new();
        for (relation, saved) in self.parts.relations.iter().enumerate() {
            let ends = saved.checked_ends(living_at)?;
            let starts = self.starts_of(&saved.of_type, &saved.values, Some(ends.len()))?;
            let mut by_source: Vec<_> =
                ends.iter().zip(starts).map(|(it, start)| (it[0], it[1], start)).collect();
            let in_order = saved.by_target.iter().map(|&it| ends[it as usize]);
            let mut by_target: Vec<_> = in_order.map(|[source, target]| (target, source)).collect();
            by_source.sort_by_key(|it| it.0);
            by_target.sort_by_key(|it| it.0);
            indices.push(PairIndex { relation, by_source, by_target });
        }
        indices.sort_by_key(|it| &self.parts.relations[it.relation].of_type.name);
        Ok(indices)
    }

    fn families(&self) -> Result<BTreeMap<Entity, Vec<Entity>>, LoadError> {
        let (name, mut parents) = ((ChildOf::DESCRIPTOR.name)(), BTreeMap::new());
        for chunk in &self.body.chunks {
            let column = chunk.columns.iter().find(|it| self.type_of(it).name == name);
            let Some((column, run)) = column.and_then(|it| Some((it, it.values.run()?))) else {
                continue;
            };
            let unreadable = |cause| unreadable(self.type_of(column), cause);
            let mut values = self.encoding.open(run).map_err(unreadable)?;
            for &child in &chunk.entities {
                parents.insert(child.index, (decode(&mut values).map_err(unreadable)?, child));
            }
        }
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for (parent, child) in self.body.children.iter().filter_map(|it| parents.remove(it)) {
            families.entry(parent).or_default().push(child);
        }
        Ok(families)
    }
}

impl SavedValues {
    fn run(&self) -> Option<&Run> {
        match self {
            Self::Absent => None,
            Self::EachRow(run) | Self::One(run) => Some(run),
        }
    }
}

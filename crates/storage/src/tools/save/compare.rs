//! Where two saves differ, found with no schema.

use std::collections::BTreeSet;
use std::fmt;

use super::contents::{SaveContents, SavedComponent, SavedEntity, SavedRelation};
use super::marks::row_versions;
use crate::encoding::dynamic::{DynamicValue, paired};
use crate::layout::watches::SavedMarks;
use crate::{Entity, GlobalKind, LoadError};

/// One place in which two saves differ; see [`SaveContents::differences`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SaveDifference {
    /// What holds the values.
    pub place: SavedPlace,
    /// The way to them inside it, such as `.bag[2].count`. It is empty if they differ as a whole.
    pub field: String,
    /// What each save has there, if anything.
    pub values: [Option<DynamicValue>; 2],
}

/// A part of a save.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SavedPlace {
    /// An entity that only one has, or its `.children`.
    Entity(Entity),
    /// A component's value, by its stable name. Its enable bit and its type's version are the fields
    /// ` (enabled)` and ` (version)`.
    Component(Entity, String),
    /// An entity's pairs in the relation of this stable name: its `.targets`, the `.data` for each of
    /// those, its `.sources`, or the type's `.version`.
    Relation(Entity, String),
    /// A resource, a queue or a `Local`.
    Global(GlobalKind, String),
    /// The world's own bookkeeping, such as the tick. The wording is for people, and may change.
    World(&'static str),
}

impl SaveContents {
    /// Every difference: in entities by index, then in resources, events and `Local`s, and then the
    /// first in each part of the world's bookkeeping. The order of a map, a set or a struct's fields
    /// is none, nor is a trace that a rollback or a read-only schedule leaves in a file.
    ///
    /// Fails if either is of format 1.
    pub fn differences<'a>(
        &'a self,
        other: &'a Self,
    ) -> Result<impl Iterator<Item = SaveDifference> + 'a, LoadError> {
        let both = [self, other];
        if both.iter().any(|save| save.format() == 1) {
            return Err(LoadError::Unnamed);
        }
        let entities: BTreeSet<_> = self.entities().chain(other.entities()).collect();
        let in_entities = entities
            .into_iter()
            .flat_map(move |it| in_entity(it, both.map(|save| save.entity(it))));
        let globals = paired(both.map(Self::all_globals)).into_iter();
        let in_globals = globals.flat_map(move |(((kind, name), _), [ours, theirs])| {
            let values =
                [ours.and_then(|it| self.value_of(it)), theirs.and_then(|it| other.value_of(it))];
            compared(&|| SavedPlace::Global(kind, name.to_owned()), "", values)
        });
        Ok(in_entities.chain(in_globals).chain(in_bookkeeping(both)))
    }

    /// For each system and each column, how many systems have run since. The change versions
    /// themselves depend on rollbacks.
    fn changes(&self) -> impl Iterator<Item = (String, usize)> {
        let mut runs: Vec<_> = self.parts.systems.0.iter().map(|&(_, version)| version).collect();
        runs.sort_unstable();
        let systems = self.parts.systems.0.iter().filter(|it| it.1 > 0).cloned();
        let columns = self.ranked_chunks().into_iter().flat_map(move |chunk| {
            chunk.columns.iter().map(move |it| {
                let name = format!("{} beside {}", self.type_of(it).name, chunk.entities[0]);
                (name, it.change_version.max(chunk.rows_version))
            })
        });
        let runs_since = move |version| runs.len() - runs.partition_point(|&it| it < version);
        let rows = self.row_marks(runs_since.clone());
        let resources = self.parts.resource_versions.iter().cloned();
        let versions = systems.chain(resources).chain(columns);
        versions.map(move |(name, version)| (name, runs_since(version))).chain(rows)
    }

    /// The rows that more systems have seen than have seen their chunk, with how many.
    fn row_marks(&self, runs_since: impl Fn(u64) -> usize) -> Vec<(String, usize)> {
        let mut rows = Vec::new();
        for SavedMarks { component, chunks } in &self.parts.row_marks {
            for (position, runs) in chunks {
                let Some(chunk) = self.body.chunks.get(*position as usize) else { continue };
                let columns = chunk.columns.iter().filter(|it| self.type_of(it).name == *component);
                let latest = columns.map(|it| it.change_version).fold(chunk.rows_version, u64::max);
                let each = chunk.entities.iter().zip(row_versions(runs).map(&runs_since));
                let older = each.filter(|it| it.1 != runs_since(latest));
                rows.extend(older.map(|(entity, runs)| (format!("{component} of {entity}"), runs)));
            }
        }
        rows
    }
}

fn compared(
    place: &dyn Fn() -> SavedPlace,
    field: &str,
    [ours, theirs]: [Option<DynamicValue>; 2],
) -> Vec<SaveDifference> {
    let mut found = Vec::new();
    DynamicValue::compare(ours.as_ref(), theirs.as_ref(), field, &mut |field, ours, theirs| {
        let values = [ours.cloned(), theirs.cloned()];
        found.push(SaveDifference { place: place(), field: field.to_owned(), values });
    });
    found
}

fn in_entity(entity: Entity, both: [Option<SavedEntity<'_>>; 2]) -> Vec<SaveDifference> {
    let shown = |it: SavedComponent<'_>| it.value.unwrap_or_else(|| DynamicValue::word("no value"));
    let both = match both {
        [Some(ours), Some(theirs)] if ours == theirs => return Vec::new(),
        [Some(ours), Some(theirs)] => [ours, theirs],
        one => {
            let whole = |it: SavedEntity<'_>| {
                DynamicValue::fields(it.components.into_iter().map(|it| (it.name, shown(it))))
            };
            return compared(&|| SavedPlace::Entity(entity), "", one.map(|it| it.map(whole)));
        }
    };
    let children = both
        .each_ref()
        .map(|it| Some(DynamicValue::list(it.children.iter().map(DynamicValue::word))));
    let relations = paired(both.each_ref().map(|it| it.relations.iter().map(|it| (it.name, it))));
    let in_relations: Vec<_> = (relations.into_iter())
        .flat_map(|((name, _), pair)| {
            let place = &|| SavedPlace::Relation(entity, name.to_owned());
            compared(place, "", pair.map(|it| it.map(shown_pairs)))
        })
        .collect();
    let mut found = Vec::new();
    for ((name, _), pair) in
        paired(both.map(|it| it.components.into_iter().map(|it| (it.name, it))))
    {
        let place = &|| SavedPlace::Component(entity, name.to_owned());
        if let [Some(a), Some(b)] = &pair {
            let (enabled, version) = ([a.enabled, b.enabled], [a.version, b.version]);
            found.extend(compared(
                place,
                " (enabled)",
                enabled.map(|it| Some(DynamicValue::word(it))),
            ));
            found.extend(compared(
                place,
                " (version)",
                version.map(|it| Some(DynamicValue::word(it))),
            ));
        }
        found.extend(compared(place, "", pair.map(|it| it.map(shown))));
    }
    found.extend(compared(&|| SavedPlace::Entity(entity), ".children", children));
    found.extend(in_relations);
    found
}

fn shown_pairs(it: &SavedRelation<'_>) -> DynamicValue {
    DynamicValue::fields([
        ("targets", DynamicValue::list(it.targets.iter().map(|it| DynamicValue::word(it.0)))),
        ("data", DynamicValue::list(it.targets.iter().map(|it| it.1.clone()))),
        ("sources", DynamicValue::list(it.sources.iter().map(DynamicValue::word))),
        ("version", DynamicValue::word(it.version)),
    ])
}

/// One entity more shifts all that follows it, so only the first difference of each part tells.
fn in_bookkeeping(both: [&SaveContents; 2]) -> impl Iterator<Item = SaveDifference> {
    let rows = both.map(|save| {
        let chunks = save.ranked_chunks().into_iter();
        chunks.flat_map(|chunk| chunk.entities.iter().map(|it| Label(*it, chunk.rank)))
    });
    let ids = both.map(|save| {
        let ids = &save.body.ids;
        let free =
            ids.free.iter().rev().map(|(first, step)| format!("a free run from {first} by {step}"));
        let retired = ids.retired.iter().map(|index| format!("the retired index {index}"));
        free.chain(retired).chain([format!("{} indices", ids.indices)])
    });
    let changes =
        both.map(|save| save.changes().map(|(name, runs)| format!("{name}: {runs} runs since")));
    let removed = both.map(|save| save.parts.resources.1.iter());
    [
        first_difference("the tick", both.map(|save| [save.tick()].into_iter())),
        first_difference("the ids of future entities", ids),
        first_difference("the order of rows", rows),
        first_difference("what systems will see as changed", changes),
        first_difference("the resources that were once removed", removed),
    ]
    .into_iter()
    .flatten()
}

/// An entity and the rank of its chunk.
#[derive(PartialEq)]
struct Label(Entity, u32);

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} in chunk {}", self.0, self.1)
    }
}

fn first_difference<T: PartialEq + fmt::Display>(
    part: &'static str,
    mut both: [impl Iterator<Item = T>; 2],
) -> Option<SaveDifference> {
    let pairs = std::iter::repeat_with(|| both.each_mut().map(Iterator::next));
    let pair = pairs.take_while(|pair| *pair != [None, None]).find(|[a, b]| a != b)?;
    let values = pair.map(|it| it.map(DynamicValue::word));
    Some(SaveDifference { place: SavedPlace::World(part), field: String::new(), values })
}

impl fmt::Display for SaveDifference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            SavedPlace::Entity(entity) => write!(f, "entity {entity}"),
            SavedPlace::Component(entity, name) | SavedPlace::Relation(entity, name) => {
                write!(f, "entity {entity} {}", name.escape_debug())
            }
            SavedPlace::Global(kind, name) => write!(f, "{kind} {}", name.escape_debug()),
            SavedPlace::World(part) => f.write_str(part),
        }?;
        let [ours, theirs] = self
            .values
            .each_ref()
            .map(|it| it.as_ref().map_or("absent".into(), ToString::to_string));
        write!(f, "{}: {ours} | {theirs}", self.field)
    }
}

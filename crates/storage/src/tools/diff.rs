//! Finding where two worlds differ.

use std::collections::BTreeSet;
use std::fmt;
use std::hash::Hasher;

use crate::base::hasher::StateHasher;
use crate::parts::part::Hashes;
use crate::world::hash::Part;
use crate::{Entity, Unhashable, World};

/// The first place in which two worlds differ; see [`World::diff`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Difference {
    /// The entity is alive in only one of them.
    Entity(Entity),
    /// The component, given by its stable name, is absent from one or has another value or state.
    Component(Entity, String),
    /// The entity's children differ, or are in another order.
    Children(Entity),
    /// The entity's pairs differ in the relation of this stable name: in ends, data or order.
    Relation(Entity, String),
    /// The entities agree, but what is described here does not: a resource or a queue, for example.
    /// The wording is for people, and may change.
    Other(String),
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Entity(entity) => write!(f, "entity {entity} is alive in only one world"),
            Self::Component(entity, name) => {
                write!(f, "the worlds differ in `{name}` of entity {entity}")
            }
            Self::Children(entity) => {
                write!(f, "the worlds differ in the children of entity {entity}")
            }
            Self::Relation(entity, name) => {
                write!(f, "the worlds differ in the `{name}` pairs of entity {entity}")
            }
            Self::Other(part) => write!(f, "the worlds differ in {part}"),
        }
    }
}

impl World {
    /// The first difference, by entity index and then by component name; `None` if the
    /// [state hashes](Self::state_hash) agree. [`inspect`](Self::inspect) shows the two values.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, Clone, Hash)]
    /// struct Gold(u32);
    ///
    /// let mut world = World::new();
    /// let miser = world.spawn(Gold(9));
    /// let mut fork = world.fork().unwrap();
    /// assert_eq!(world.diff(&fork), Ok(None));
    ///
    /// fork.insert(miser, Gold(8)).unwrap();
    /// assert_eq!(world.diff(&fork), Ok(Some(throng::Difference::Component(miser, "Gold".into()))));
    /// ```
    pub fn diff(&self, other: &World) -> Result<Option<Difference>, Unhashable> {
        let entities: BTreeSet<_> =
            self.storage.entities.iter().chain(other.storage.entities.iter()).collect();
        for entity in entities {
            let (Some(ours), Some(theirs)) = (self.parts_of(entity)?, other.parts_of(entity)?)
            else {
                return Ok(Some(Difference::Entity(entity)));
            };
            if let Some(component) = unmatched(&ours, &theirs).min() {
                return Ok(Some(Difference::Component(entity, component.clone())));
            }
            if !self.children(entity).eq(other.children(entity)) {
                return Ok(Some(Difference::Children(entity)));
            }
            if let Some(name) = unmatched(&self.pairs_of(entity)?, &other.pairs_of(entity)?).min() {
                return Ok(Some(Difference::Relation(entity, name.clone())));
            }
        }
        Ok(unmatched(&self.global_parts()?, &other.global_parts()?)
            .next()
            .cloned()
            .map(Difference::Other))
    }

    /// The hash of the entity's pairs in each relation in which it has one.
    fn pairs_of(&self, entity: Entity) -> Result<Vec<Part>, Unhashable> {
        let mut hashes = Hashes::default();
        for store in self.storage.relations.others().filter(|it| it.graph.contains(entity)) {
            hashes.add(store.name.clone(), |hasher| store.hash_entity(entity, hasher))?;
        }
        Ok(hashes.0)
    }

    /// The hash of each component of a living entity.
    fn parts_of(&self, entity: Entity) -> Result<Option<Vec<Part>>, Unhashable> {
        let storage = &self.storage;
        let Some(location) = storage.entities.location(entity) else { return Ok(None) };
        let components = &storage.archetype_of(storage.chunks[location.chunk()].group).components;
        let parts = components.iter().map(|&component| {
            let mut hasher = StateHasher::default();
            self.hash_values(
                location.chunk(),
                component,
                location.row()..location.row() + 1,
                &mut hasher,
            )?;
            Ok((storage.registry.name(component).to_owned(), hasher.finish()))
        });
        parts.collect::<Result<_, _>>().map(Some)
    }
}

/// The names of the parts that only one side has with that hash.
fn unmatched<'a>(ours: &'a [Part], theirs: &'a [Part]) -> impl Iterator<Item = &'a String> {
    let only_in = |a: &'a [Part], b: &'a [Part]| a.iter().filter(|part| !b.contains(part));
    only_in(ours, theirs).chain(only_in(theirs, ours)).map(|(name, _)| name)
}

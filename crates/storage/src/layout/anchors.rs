//! Anchors: the entities that prefabs link to from outside their families.
//!
//! An id says nothing of the world that it is from, so a prefab cannot tell its harbour from a
//! stranger with that id. The world therefore notes each such entity as the prefab is made, and the
//! note goes wherever the entity goes: into snapshots, forks and saves. A link holds only where its
//! anchor is found. Like the prefabs that they serve, anchors are not hashed.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Entity;
use crate::layout::Storage;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Anchor {
    entity: Entity,
    /// The names of the components that it had. A program that makes its prefabs again at each
    /// start arrives at the same anchors, and so finds those of its saves.
    components: Vec<String>,
}

/// Prefabs are made through `&World`, hence the lock.
#[derive(Default)]
pub(crate) struct Anchors(Mutex<BTreeSet<Anchor>>);

impl Anchors {
    pub(crate) fn lock(&self) -> MutexGuard<'_, BTreeSet<Anchor>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Storage {
    /// Notes an entity, if it is alive.
    pub(crate) fn anchor(&self, entity: Entity) -> Option<Anchor> {
        let anchor = self.anchor_of(entity)?;
        let mut anchors = self.anchors.lock();
        if anchors.len() > 2 * self.entities.alive() {
            anchors.retain(|it| self.entities.slot(it.entity).is_some());
        }
        anchors.insert(anchor.clone());
        Some(anchor)
    }

    /// Whether the anchor's entity is alive here, and is the one that it was made for.
    pub(crate) fn holds(&self, anchor: &Anchor) -> bool {
        self.entities.place(anchor.entity).is_some() && self.anchors.lock().contains(anchor)
    }

    /// Takes on the anchors of `source`, whose image this has just become. A prefab may be younger
    /// than a snapshot, so its own stay where their entities are still as they were.
    pub(crate) fn copy_anchors(&mut self, source: &Self) {
        let mut anchors = self.anchors.lock();
        anchors.retain(|it| self.anchor_of(it.entity).as_ref() == Some(it));
        anchors.extend(source.anchors.lock().iter().cloned());
    }

    #[cfg(feature = "serde")]
    pub(crate) fn living_anchors(&self) -> Vec<Anchor> {
        let anchors = self.anchors.lock();
        anchors.iter().filter(|it| self.entities.slot(it.entity).is_some()).cloned().collect()
    }

    fn anchor_of(&self, entity: Entity) -> Option<Anchor> {
        let archetype = self.archetype_of(self.chunks[self.entities.slot(entity)?.chunk()].group);
        let components = self.registry.by_name(&archetype.components).into_iter();
        let components = components.map(|it| self.registry.name(it).to_owned()).collect();
        Some(Anchor { entity, components })
    }
}

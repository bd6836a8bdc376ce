//! Anchors: the entities that prefabs link to from outside their families.
//!
//! An id says nothing of the world that it is from, so a prefab cannot tell its harbour from a
//! stranger with that id. The world therefore notes each such entity as the prefab is made, and the
//! note goes wherever the entity goes: into snapshots, forks and saves. A link holds only where its
//! anchor is found. Like the prefabs that they serve, anchors are not hashed.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::Entity;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub(crate) struct Anchor {
    pub(super) entity: Entity,
    /// The names of the components that it had. A program that makes its prefabs again at each
    /// start arrives at the same anchors, and so finds those of its saves.
    pub(super) components: Vec<String>,
}

/// Prefabs are made through `&World`, hence the lock.
#[derive(Default)]
pub(crate) struct Anchors(Mutex<BTreeSet<Anchor>>);

impl Anchors {
    pub(crate) fn lock(&self) -> MutexGuard<'_, BTreeSet<Anchor>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

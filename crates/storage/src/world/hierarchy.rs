//! Parents and children.
//!
//! Invariant: an entity is in the child list of `parent` exactly if it has `ChildOf(parent)`. Every
//! parent is alive, and there is no cycle. Batches keep this up as they insert and remove.

mod links;

use std::any::TypeId;

pub(crate) use self::links::Hierarchy;
use crate::layout::Storage;
use crate::{Component, Description, Entity, World};

/// The component that makes an entity a child. Despawning the parent despawns it too.
///
/// Insert it to attach or move a child, and remove it to detach one; it cannot be borrowed mutably.
/// A dead parent or a cycle is refused. [`World::children`] goes the other way.
///
/// ```
/// # use throng::prelude::*;
/// let mut world = World::new();
/// let ship = world.spawn(());
/// let turret = world.spawn(ChildOf(ship));
/// assert!(world.children(ship).eq([turret]));
/// assert!(world.insert(ship, ChildOf(turret)).is_err());
///
/// world.despawn(ship).unwrap();
/// assert!(!world.contains(turret));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct ChildOf<P: Parent = Entity>(pub P);

/// Only an [`Entity`]. It is a trait so that the compiler can say what to write for anything else.
#[diagnostic::on_unimplemented(
    message = "`ChildOf` takes an `Entity`, not a `{Self}`",
    label = "not an `Entity`",
    note = "a `Pending` gets its id at the sync point, so link to it there: \
            `commands.spawn_with(move |ids| ChildOf(ids.get(parent)))`, or `insert_with`"
)]
pub trait Parent {}

impl Parent for Entity {}

impl Component for ChildOf {
    const DESCRIPTION: Description<Self> =
        crate::describe!(Self, || "throng::ChildOf".to_owned(), false, 1, None);
    const MUTABLE: bool = false;

    fn map_entities(&mut self, map: &mut dyn FnMut(&mut Entity)) {
        map(&mut self.0);
    }
}

impl Hierarchy {
    pub(crate) fn check_invariants(&self, storage: &Storage) {
        let mut listed = 0;
        let mut marked = 0;
        for &entity in storage.live_chunks().flat_map(|(chunk, _)| storage.entities_in(chunk)) {
            marked += usize::from(storage.find(entity, TypeId::of::<ChildOf>()).is_some());
            for child in self.children(self.first_child(entity)) {
                assert_eq!(storage.get(child), Some(&ChildOf(entity)), "{child} is wrongly listed");
                assert_eq!(self.parent(child), Some(entity), "{child} has the wrong parent");
                listed += 1;
            }
        }
        assert_eq!(listed, marked, "a child is missing from its parent's list");
    }
}

impl World {
    /// The entity's parent; `None` if it has none or is dead.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.hierarchy.parent(entity).filter(|_| self.contains(entity))
    }

    /// The entity's children, in the order in which they were attached; none if it is dead.
    pub fn children(&self, entity: Entity) -> impl Iterator<Item = Entity> + use<'_> {
        self.hierarchy
            .children(self.hierarchy.first_child(entity).filter(|_| self.contains(entity)))
    }
}

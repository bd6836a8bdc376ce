//! Parents and children.
//!
//! Invariant: an entity is in the child list of `parent` exactly if it has `ChildOf(parent)`. Every
//! parent is alive, and there is no cycle. Batches keep this up as they insert and remove.

use std::any::TypeId;
use std::iter::successors;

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

/// Links by entity index, up to the highest that was ever part of a family.
#[derive(Default)]
pub(crate) struct Hierarchy(Vec<Node>);

#[derive(Clone, Copy, Default)]
struct Node {
    parent: Option<Entity>,
    first_child: Option<Entity>,
    last_child: Option<Entity>,
    previous: Option<Entity>,
    next: Option<Entity>,
}

impl Hierarchy {
    #[inline]
    fn node(&self, entity: Entity) -> Option<&Node> {
        self.0.get(entity.index() as usize)
    }

    fn node_mut(&mut self, entity: Entity) -> &mut Node {
        let index = entity.index() as usize;
        if self.0.len() <= index {
            self.0.resize(index + 1, Node::default());
        }
        &mut self.0[index]
    }

    #[inline]
    pub(crate) fn parent(&self, entity: Entity) -> Option<Entity> {
        self.node(entity)?.parent
    }

    #[inline]
    pub(crate) fn first_child(&self, entity: Entity) -> Option<Entity> {
        self.node(entity)?.first_child
    }

    /// Whether `entity` is `root` or one of its descendants.
    pub(crate) fn is_within(&self, entity: Entity, root: Entity) -> bool {
        if self.first_child(root).is_none() {
            return entity == root;
        }
        successors(Some(entity), |&it| self.parent(it)).any(|it| it == root)
    }

    /// Makes `child` the last child of `parent`, unless it is a child of it already.
    pub(crate) fn attach(&mut self, child: Entity, parent: Entity) {
        if self.parent(child) == Some(parent) {
            return;
        }
        self.detach(child);
        let previous = self.node_mut(parent).last_child.replace(child);
        match previous {
            Some(previous) => self.node_mut(previous).next = Some(child),
            None => self.node_mut(parent).first_child = Some(child),
        }
        let node = self.node_mut(child);
        (node.parent, node.previous) = (Some(parent), previous);
    }

    pub(crate) fn detach(&mut self, child: Entity) {
        let node = self.node_mut(child);
        let Some(parent) = node.parent.take() else { return };
        let (previous, next) = (node.previous.take(), node.next.take());
        match previous {
            Some(previous) => self.node_mut(previous).next = next,
            None => self.node_mut(parent).first_child = next,
        }
        match next {
            Some(next) => self.node_mut(next).previous = previous,
            None => self.node_mut(parent).last_child = previous,
        }
    }

    pub(crate) fn children(&self, first: Option<Entity>) -> impl Iterator<Item = Entity> {
        successors(first, |&child| self.node(child)?.next)
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.capacity() * size_of::<Node>()
    }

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

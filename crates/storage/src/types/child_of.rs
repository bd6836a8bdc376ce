//! The component that makes an entity a child.

use super::descriptor::DescriptorOf;
use super::relation::Relation;
use crate::{Component, Entity};

/// The component that makes an entity a child. Despawning the parent despawns it too.
///
/// Insert it to attach or move a child, and remove it to detach one; it cannot be borrowed mutably.
/// A dead parent or a cycle is refused. [`World::children`](crate::World::children) goes the other
/// way.
///
/// It is also a [`Relation`] from child to parent: `exclusive`, `acyclic` and `despawn_sources`.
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
    const DESCRIPTOR: DescriptorOf<Self> =
        crate::describe!(|| "throng::ChildOf".to_owned(), false, 1, None, |it, visit| visit(
            &mut it.0, true
        ));
    const MUTABLE: bool = false;
}

impl Relation for ChildOf {
    const DESCRIPTOR: DescriptorOf<Self> = <Self as Component>::DESCRIPTOR;
    const EXCLUSIVE: bool = true;
    const ACYCLIC: bool = true;
    const DESPAWN_SOURCES: bool = true;
    const IS_COMPONENT: bool = true;
}

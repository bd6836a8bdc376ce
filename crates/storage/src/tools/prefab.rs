//! Prefabs: copies of an entity and its descendants, kept outside any world.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::Arc;

use bumpalo::Bump;
use hashbrown::HashMap;

use super::template::{Copier, Refusal, Template};
use crate::base::bounds::bound_hint;
use crate::base::erased::{AnyBox, Owned};
use crate::layout::anchors::Anchor;
use crate::types::descriptor::Descriptor;
use crate::types::payload::Payload;
use crate::world::batch::open::Batch;
use crate::{Bundle, Entity, EntityError, World};

/// A copy of an entity and its descendants, from which any number of instances can be spawned.
///
/// No query sees it, and the original may be despawned. Cloning it is cheap. The root's parent is
/// left out, and so are pairs of a relation whose other end is no member. Each instance gets the
/// default of a transient component. A prefab is a definition, not state: keep it in a transient
/// resource.
///
/// In an instance, links (`#[entities]` fields) to members of the original point at the instance's
/// own members. Other links, and unmarked fields of [`Entity`], keep their target in the world that
/// the prefab was made from, and in its forks, later snapshots and later saves. Elsewhere they are
/// dead. In a [cosmetic world](World::cosmetic), links to entities of the simulation stay as they are.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component, Clone)]
/// struct Fuel(u8);
/// #[derive(Component, Clone)]
/// struct Feeds(#[entities] Entity);
///
/// let mut world = World::new();
/// let ship = world.spawn(Fuel(9));
/// world.spawn((ChildOf(ship), Feeds(ship)));
/// let prefab = world.prefab(ship)?;
/// world.despawn(ship)?;
///
/// let fleet = world.instantiate_batch(&prefab, [Fuel(1), Fuel(2)])?;
/// let tank = world.children(fleet[1]).next().unwrap();
/// assert_eq!(world.get::<Feeds>(tank).unwrap().0, fleet[1]);
/// assert_eq!(world.get::<Fuel>(fleet[1]).unwrap().0, 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Prefab(Arc<Members>);

struct Members {
    /// The root is its first member.
    template: Template<AnyBox>,
    positions: HashMap<Entity, usize>,
    /// For the links that are not mapped, if their targets were alive.
    anchors: HashMap<Entity, Anchor>,
}

/// Why a [`Prefab`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrefabError {
    /// The root is not alive.
    NotAlive(Entity),
    /// A member has a component or a relation, given by its Rust name, that does not implement `Clone`.
    NotClone(Entity, &'static str),
    /// A member has a transient component, given by its Rust name, that has no `Default`.
    NotDefault(Entity, &'static str),
}

impl fmt::Display for PrefabError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotAlive(entity) => EntityError::NotAlive(entity).fmt(f),
            Self::NotClone(entity, component) => write!(
                f,
                "`{component}` of entity {entity} cannot be copied; derive `Clone` for it{}",
                bound_hint(component, "Clone")
            ),
            Self::NotDefault(entity, component) => write!(
                f,
                "`{component}` of entity {entity} is transient, so each instance needs a value of \
                 its own; derive `Default` for it{}",
                bound_hint(component, "Default")
            ),
        }
    }
}

impl std::error::Error for PrefabError {}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("entities", &self.0.template.members.len()).finish()
    }
}

impl World {
    /// Copies an entity and its descendants into a [`Prefab`].
    pub fn prefab(&self, root: Entity) -> Result<Prefab, PrefabError> {
        let found = Template::of(self, [root]).map_err(|refusal| match refusal {
            Refusal::NotAlive(entity) => PrefabError::NotAlive(entity),
            Refusal::NotDefault(entity, name) => PrefabError::NotDefault(entity, name),
        })?;
        let (positions, mut outside) = (found.positions(), BTreeSet::new());
        let template = found.try_map(|entity, descriptor, &value| {
            let not_clone = || PrefabError::NotClone(entity, (descriptor.rust_name)());
            let mut model = descriptor.traits.duplicate(value).ok_or_else(not_clone)?;
            descriptor.traits.visit_links(&mut model, &mut |&mut link, is_marked| {
                if !(is_marked && positions.contains_key(&link)) {
                    outside.insert(link);
                }
            });
            Ok(model)
        })?;
        let anchored = |link| Some((link, self.storage.anchor(link)?));
        let anchors = outside.into_iter().filter_map(anchored).collect();
        Ok(Prefab(Arc::new(Members { template, positions, anchors })))
    }

    /// Spawns an instance with `overrides` inserted into its root, which it returns. For a plain
    /// copy, pass `()`. It fails, and spawns nothing, if `overrides` names a dead parent.
    ///
    /// An override of a component that the root has runs its `on_replace` hook, with the prefab's value.
    #[track_caller]
    pub fn instantiate<B: Bundle>(
        &mut self,
        prefab: &Prefab,
        overrides: B,
    ) -> Result<Entity, EntityError> {
        Batch::run(self, |batch| batch.instantiate(prefab, batch.stage(overrides)))
    }

    /// [`instantiate`](Self::instantiate) for each of `overrides`, but faster.
    ///
    /// It stops with an error at an override that names a dead parent; the instances before stay.
    #[track_caller]
    pub fn instantiate_batch<B: Bundle>(
        &mut self,
        prefab: &Prefab,
        overrides: impl IntoIterator<Item = B>,
    ) -> Result<Vec<Entity>, EntityError> {
        Batch::run(self, |batch| {
            overrides.into_iter().map(|it| batch.instantiate(prefab, batch.stage(it))).collect()
        })
    }
}

impl<'scope> Batch<'scope, '_> {
    /// Spawns one instance, whole or not at all: every value is cloned and tried out before
    /// anything changes.
    pub fn instantiate(
        &mut self,
        prefab: &Prefab,
        overrides: Payload<'scope>,
    ) -> Result<Entity, EntityError> {
        self.check_parent(None, &overrides)?;
        let Members { template, positions, anchors } = &*prefab.0;
        let (storage, entities) = (&self.world.storage, &self.world.storage.entities);
        let relink = |link: &mut Entity, is_marked| match positions.get(link) {
            Some(&position) if is_marked => *link = entities.upcoming(position),
            _ if entities.is_cosmetic() && !link.is_cosmetic() => {}
            _ if entities.is_past(*link) => {}
            _ if anchors.get(link).is_some_and(|anchor| storage.holds(anchor)) => {}
            _ => *link = Entity::DANGLING,
        };
        let staged = template.stage(self.arena, Cloner(relink));
        self.prepare(&overrides);
        let root = staged.spawn(self)?[0];
        self.insert(root, overrides)?;
        Ok(root)
    }
}

/// Holds the function that maps a link.
struct Cloner<F>(F);

impl<F: FnMut(&mut Entity, bool)> Copier<AnyBox> for Cloner<F> {
    const ADDS_REQUIRED: bool = false;

    fn boxed(&mut self, descriptor: &Descriptor, model: &AnyBox) -> AnyBox {
        let mut copy = descriptor.traits.duplicate(model.as_slice()).expect("it is a clone itself");
        descriptor.traits.visit_links(&mut copy, &mut self.0);
        copy
    }

    fn in_arena<'a>(
        &mut self,
        descriptor: &Descriptor,
        model: &AnyBox,
        arena: &'a Bump,
    ) -> Owned<'a> {
        descriptor.traits.instantiate(Some(model.as_slice()), arena, &mut self.0)
    }
}

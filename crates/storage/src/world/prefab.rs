//! Prefabs: copies of an entity and its descendants, kept outside any world.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;

use crate::batch::{Batch, batch};
use crate::types::bundle::SwitchedOff;
use crate::types::payload::Payload;
use crate::{Bundle, Component, Entity, EntityError, World};

/// A copy of an entity and its descendants, from which any number of instances can be spawned.
///
/// No query sees it, and the original may be despawned. Cloning it is cheap. In an instance, links
/// (`#[entities]` fields) to members of the original point at the instance's own members; other
/// links are kept. The root's parent is left out. A prefab is a definition, not state: keep it in
/// a transient resource.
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
    /// The root first, then level by level, with siblings in order.
    components: Vec<Vec<Box<dyn Template>>>,
    positions: HashMap<Entity, usize>,
}

/// Why a [`Prefab`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrefabError {
    /// The root is not alive.
    NotAlive(Entity),
    /// A member has a component, given by its Rust name, that does not implement `Clone`.
    NotClone(Entity, &'static str),
}

impl fmt::Display for PrefabError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::NotAlive(entity) => EntityError::NotAlive(entity).fmt(f),
            Self::NotClone(entity, component) => {
                write!(
                    f,
                    "`{component}` of entity {entity} cannot be copied; derive `Clone` for it"
                )
            }
        }
    }
}

impl std::error::Error for PrefabError {}

impl fmt::Debug for Prefab {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prefab").field("entities", &self.0.components.len()).finish()
    }
}

/// One component of one member.
pub(crate) trait Template: Send + Sync {
    fn stage<'s>(&self, batch: &Batch<'s, '_>, relink: &mut dyn FnMut(&mut Entity)) -> Payload<'s>;
}

struct ComponentTemplate<T> {
    value: T,
    enabled: bool,
}

impl<T: Component> Template for ComponentTemplate<T> {
    fn stage<'s>(&self, batch: &Batch<'s, '_>, relink: &mut dyn FnMut(&mut Entity)) -> Payload<'s> {
        let mut value = T::DESCRIPTION.duplicate(&self.value).expect("it was copied once already");
        value.map_entities(relink);
        if self.enabled { batch.stage(value) } else { batch.stage(SwitchedOff(value)) }
    }
}

struct BundleTemplate<B>(B);

impl<B: Bundle + Clone> Template for BundleTemplate<B> {
    fn stage<'s>(&self, batch: &Batch<'s, '_>, _: &mut dyn FnMut(&mut Entity)) -> Payload<'s> {
        batch.stage(self.0.clone())
    }
}

pub(crate) fn component_template<T: Component>(
    value: &T,
    enabled: bool,
) -> Option<Box<dyn Template>> {
    Some(Box::new(ComponentTemplate { value: T::DESCRIPTION.duplicate(value).ok()?, enabled }))
}

pub(crate) fn bundle_template(bundle: impl Bundle + Clone) -> Box<dyn Template> {
    Box::new(BundleTemplate(bundle))
}

impl World {
    /// Copies an entity and its descendants into a [`Prefab`].
    pub fn prefab(&self, root: Entity) -> Result<Prefab, PrefabError> {
        let storage = &self.storage;
        let mut members = vec![root];
        let mut components = Vec::new();
        while let Some(&entity) = members.get(components.len()) {
            let slot = storage.entities.slot(entity).ok_or(PrefabError::NotAlive(entity))?;
            let archetype = storage.archetype_of(storage.chunks[slot.chunk()].group);
            let mut templates = Vec::new();
            for component in storage.registry.by_name(&archetype.components) {
                let info = &storage.registry[component];
                let track = storage.pages.track(slot.page(), component);
                if entity == root && info.is_child_of() {
                    continue;
                }
                let template = match storage.value(slot, component) {
                    Some(value) => {
                        value.template(track.enabled_rows(slot.chunk()).contains(slot.row()))
                    }
                    None => track.chunk_values.as_ref().map(|values| values.template()),
                };
                templates.push(template.ok_or(PrefabError::NotClone(entity, (info.rust_name)()))?);
            }
            components.push(templates);
            members.extend(self.children(entity));
        }
        let positions = members.into_iter().zip(0..).collect();
        Ok(Prefab(Arc::new(Members { components, positions })))
    }

    /// Spawns an instance with `overrides` inserted into its root, which it returns. For a plain
    /// copy, pass `()`. It fails, and spawns nothing, if `overrides` names a dead parent.
    #[track_caller]
    pub fn instantiate<B: Bundle>(
        &mut self,
        prefab: &Prefab,
        overrides: B,
    ) -> Result<Entity, EntityError> {
        batch(self, |batch| batch.instantiate(prefab, batch.stage(overrides)))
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
        batch(self, |batch| {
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
        let Members { components, positions } = &*prefab.0;
        let entities = &self.world.storage.entities;
        let mut relink = |link: &mut Entity| {
            if let Some(&position) = positions.get(link) {
                *link = entities.upcoming(position);
            }
        };
        let root = entities.upcoming(0);
        let staged: Vec<_> =
            components.iter().flatten().map(|it| it.stage(self, &mut relink)).collect();
        staged.iter().chain([&overrides]).for_each(|value| self.rehearse(value));
        let mut staged = staged.into_iter();
        for member in components {
            let entity = self.spawn(self.stage(()))?;
            staged.by_ref().take(member.len()).try_for_each(|value| self.insert(entity, value))?;
        }
        self.insert(root, overrides)?;
        Ok(root)
    }
}

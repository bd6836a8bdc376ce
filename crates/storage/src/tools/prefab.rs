//! Prefabs: copies of an entity and its descendants, kept outside any world.

use std::fmt;
use std::sync::Arc;

use hashbrown::HashMap;

use crate::base::bounds::bound_hint;
use crate::base::erased::AnyBox;
use crate::layout::anchors::Anchor;
use crate::types::info::{ComponentInfo, Kind};
use crate::types::payload::Payload;
use crate::world::batch::open::Batch;
use crate::{Bundle, Entity, EntityError, World};

/// A copy of an entity and its descendants, from which any number of instances can be spawned.
///
/// No query sees it, and the original may be despawned. Cloning it is cheap. The root's parent is
/// left out, and each instance gets the default of a transient component. A prefab is a definition,
/// not state: keep it in a transient resource.
///
/// In an instance, links (`#[entities]` fields) to members of the original point at the instance's
/// own members. Other links, and unmarked fields of [`Entity`], keep their target in the world that
/// the prefab was made from, and in its forks, later snapshots and later saves. Elsewhere they are
/// dead.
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
    components: Vec<Vec<Kept>>,
    positions: HashMap<Entity, usize>,
    /// For the links that are not mapped, if their targets were alive.
    anchors: HashMap<Entity, Anchor>,
}

/// One component of one member.
struct Kept {
    info: &'static ComponentInfo,
    /// `None` for a chunk component, and for a transient one, which may stand for something that
    /// has one owner.
    model: Option<AnyBox>,
    enabled: bool,
}

/// Why a [`Prefab`] could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PrefabError {
    /// The root is not alive.
    NotAlive(Entity),
    /// A member has a component, given by its Rust name, that does not implement `Clone`.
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
        f.debug_struct("Prefab").field("entities", &self.0.components.len()).finish()
    }
}

impl World {
    /// Copies an entity and its descendants into a [`Prefab`].
    pub fn prefab(&self, root: Entity) -> Result<Prefab, PrefabError> {
        let storage = &self.storage;
        let mut members = vec![root];
        let mut components = Vec::new();
        while let Some(&entity) = members.get(components.len()) {
            let location =
                storage.entities.location(entity).ok_or(PrefabError::NotAlive(entity))?;
            let archetype = storage.archetype_of(storage.chunks[location.chunk()].group);
            let mut kept = Vec::new();
            for component in storage.registry.by_name(&archetype.components) {
                let info = storage.registry.info(component);
                let column = storage.pages.column(location.page(), component);
                if entity == root && info.reactions.sets_parent() {
                    continue;
                }
                let (descriptor, name) = (info.descriptor, info.rust_name);
                let model = match storage.value(location, component) {
                    _ if column.chunk_values.is_some() => None,
                    Some(value) if !info.transient => Some(
                        descriptor
                            .duplicate(value)
                            .map_err(|_| PrefabError::NotClone(entity, name()))?,
                    ),
                    _ if descriptor.traits.has_default() => None,
                    _ => return Err(PrefabError::NotDefault(entity, name())),
                };
                let enabled = column.enabled_rows(location.chunk()).contains(location.row());
                kept.push(Kept { info, model, enabled });
            }
            components.push(kept);
            members.extend(self.children(entity));
        }
        let positions: HashMap<_, _> = members.into_iter().zip(0..).collect();
        let mut anchors = HashMap::new();
        for Kept { info, model, .. } in components.iter_mut().flatten() {
            let Some(model) = model else { continue };
            info.descriptor.traits.visit_links(model, &mut |&mut link, is_marked| {
                if !(is_marked && positions.contains_key(&link) || anchors.contains_key(&link)) {
                    anchors.extend(storage.anchor(link).map(|anchor| (link, anchor)));
                }
            });
        }
        Ok(Prefab(Arc::new(Members { components, positions, anchors })))
    }

    /// Spawns an instance with `overrides` inserted into its root, which it returns. For a plain
    /// copy, pass `()`. It fails, and spawns nothing, if `overrides` names a dead parent.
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
        let Members { components, positions, anchors } = &*prefab.0;
        let (storage, entities) = (&self.world.storage, &self.world.storage.entities);
        let mut relink = |link: &mut Entity, is_marked| match positions.get(link) {
            Some(&position) if is_marked => *link = entities.upcoming(position),
            _ if entities.is_past(*link) => {}
            _ if anchors.get(link).is_some_and(|anchor| storage.holds(anchor)) => {}
            _ => *link = Entity::DANGLING,
        };
        let root = entities.upcoming(0);
        let stage = |it: &Kept| {
            let (traits, model) =
                (&it.info.descriptor.traits, it.model.as_ref().map(AnyBox::as_slice));
            let has_value = !matches!(it.info.kind, Kind::Chunk(..));
            let value = has_value.then(|| traits.instantiate(model, self.arena, &mut relink));
            Payload::of_component(value, it.info, it.enabled)
        };
        let staged: Vec<_> = components.iter().flatten().map(stage).collect();
        staged.iter().chain([&overrides]).for_each(|value| self.prepare(value));
        let mut staged = staged.into_iter();
        for member in components {
            let entity = self.spawn(self.stage(()))?;
            staged
                .by_ref()
                .take(member.len())
                .try_for_each(|value| self.insert_alone(entity, value))?;
        }
        self.insert(root, overrides)?;
        Ok(root)
    }
}

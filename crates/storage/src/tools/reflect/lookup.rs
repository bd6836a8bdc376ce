//! Finding an entity's components by name.
//!
//! Only its own are searched: which other types a world has met depends on its rollbacks.

use crate::layout::ids::Location;
use crate::layout::storage::Storage;
use crate::types::registry::ComponentId;
use crate::{Entity, EntityError, ReflectError};

pub(super) fn components(
    storage: &Storage,
    entity: Entity,
) -> Result<(Location, &[ComponentId]), EntityError> {
    let location = storage.entities.location(entity).ok_or(EntityError::NotAlive(entity))?;
    Ok((location, &storage.archetype_of(storage.chunks[location.chunk()].group).components))
}

pub(super) fn find(
    storage: &Storage,
    entity: Entity,
    name: &str,
) -> Result<(Location, ComponentId), ReflectError> {
    let (location, components) = components(storage, entity)?;
    let found = components.iter().find(|&&it| storage.registry.name(it) == name);
    Ok((location, *found.ok_or_else(|| ReflectError::MissingComponent(entity, name.to_owned()))?))
}

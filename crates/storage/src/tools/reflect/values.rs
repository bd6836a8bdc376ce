//! Listing, reading and writing the values of entities and resources by name.

use super::lookup::{components, find};
use crate::base::panics::DelayedPanic;
use crate::query::dynamic_borrow::value_mut;
use crate::types::info::Kind;
use crate::types::payload::Payload;
use crate::types::value::Value;
use crate::world::batch::open::Batch;
use crate::{ComponentType, DynamicValue, Entity, EntityError, ReflectError, World};

impl World {
    /// The entity's components, enabled or not, sorted by name.
    pub fn components_of(&self, entity: Entity) -> Result<Vec<ComponentType>, EntityError> {
        let registry = &self.storage.registry;
        let sorted = registry.by_name(components(&self.storage, entity)?.1);
        Ok(sorted.into_iter().map(|it| ComponentType(registry.info(it))).collect())
    }

    /// The part at `path` of the entity's component of this stable name, which needs `Serialize`.
    /// The empty path is the whole value; [`DynamicValue::get`] lists the steps. A tag, and a chunk
    /// component that is not set, are null.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, serde::Serialize, serde::Deserialize)]
    /// struct Purse { coins: Vec<u8> }
    ///
    /// let mut world = World::new();
    /// let miser = world.spawn(Purse { coins: vec![1, 5] });
    /// world.set_value(miser, "Purse", "coins[1]", 10)?;
    /// assert_eq!(world.get_value(miser, "Purse", "coins")?.to_string(), "[1, 10]");
    ///
    /// let error = world.set_value(miser, "Purse", "coins[1]", 300).unwrap_err();
    /// assert_eq!(error.to_string(), "`coins[1]` of `Purse`: 300 does not fit in `u8`");
    /// # Ok::<(), throng::ReflectError>(())
    /// ```
    pub fn get_value(
        &self,
        entity: Entity,
        name: &str,
        path: &str,
    ) -> Result<DynamicValue, ReflectError> {
        let (location, component) = find(&self.storage, entity, name)?;
        match self.storage.value(location, component) {
            Some(value) => self.storage.registry[component].descriptor.get(value, path),
            None => DynamicValue::from(None::<()>)
                .get(path)
                .map_err(|it| ReflectError::value(name, &it)),
        }
    }

    /// Replaces the part at `path`; see [`get_value`](Self::get_value). It counts as a change, and
    /// like [`get_mut`](Self::get_mut) runs no hook. A component that can only be changed by
    /// inserting it, such as a shared one or [`ChildOf`](crate::ChildOf), is inserted.
    ///
    /// The component is serialized, edited and deserialized. So the time follows its size, and a
    /// field marked `serde(skip)` goes back to its default, as in a load.
    #[track_caller]
    pub fn set_value(
        &mut self,
        entity: Entity,
        name: &str,
        path: &str,
        value: impl Into<DynamicValue>,
    ) -> Result<(), ReflectError> {
        let storage = &mut self.storage;
        let (location, component) = find(storage, entity, name)?;
        let (info, chunk) = (storage.registry.info(component), location.chunk());
        let mut new =
            info.descriptor.edited(storage.value(location, component), path, value.into())?;
        let column = storage.pages.column_id(location.page(), component);
        let column = &mut storage.pages.columns[column];
        if info.is_mutable {
            value_mut(storage, location, component).swap(&mut new);
        } else if let (Kind::Chunk(..), Some(values)) = (info.kind, &mut column.chunk_values) {
            values.set(chunk.window(), Some(new), &mut storage.drops);
            column.mark_changed(chunk, *storage.version.get_mut());
            let mut panic = DelayedPanic::default();
            storage.drops.drop_all(&mut panic);
            panic.resume();
        } else {
            let enabled = column.enabled_rows(chunk).contains(location.row());
            Batch::run(self, |batch| {
                let value = Payload::of_component(Some(new.into_owned(batch.arena)), info, enabled);
                batch.insert_alone(entity, value)
            })?;
        }
        Ok(())
    }

    /// [`set_enabled`](Self::set_enabled) for the entity's component of this name.
    /// [`inspect`](Self::inspect) tells whether it is on.
    pub fn set_enabled_by_name(
        &mut self,
        entity: Entity,
        name: &str,
        enabled: bool,
    ) -> Result<(), ReflectError> {
        let (location, component) = find(&self.storage, entity, name)?;
        if !self.storage.registry[component].enableable {
            return Err(ReflectError::component(name, "it is not enableable"));
        }
        let now = *self.storage.version.get_mut();
        let column = self.storage.pages.column(location.page(), component);
        column.set_enabled(location, enabled);
        column.mark_row(location, now);
        Ok(())
    }

    /// The stable names of the world's resources, sorted.
    pub fn resource_names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self.parts.resources.iter().map(|(name, _)| name).collect();
        names.sort_unstable();
        names
    }

    /// [`get_value`](Self::get_value) for a resource.
    pub fn get_resource_value(&self, name: &str, path: &str) -> Result<DynamicValue, ReflectError> {
        let Value { descriptor, boxed } = self.resource_named(name)?;
        descriptor.get(boxed.as_slice(), path)
    }

    /// [`set_value`](Self::set_value) for a resource.
    pub fn set_resource_value(
        &mut self,
        name: &str,
        path: &str,
        value: impl Into<DynamicValue>,
    ) -> Result<(), ReflectError> {
        let &Value { descriptor, ref boxed } = self.resource_named(name)?;
        let boxed = descriptor.edited(Some(boxed.as_slice()), path, value.into())?;
        let _old = self.parts.resources.insert(Value { descriptor, boxed });
        self.mark_resource_changed(descriptor);
        Ok(())
    }

    fn resource_named(&self, name: &str) -> Result<&Value, ReflectError> {
        let found = self.parts.resources.iter().find(|(it, _)| *it == name);
        found.map(|it| it.1).ok_or_else(|| ReflectError::MissingResource(name.to_owned()))
    }
}

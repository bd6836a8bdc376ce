//! Spawning, inserting and removing components that are chosen at run time.

use super::lookup::find;
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::world::batch::open::Batch;
use crate::{ComponentType, DynamicBundle, DynamicValue, Entity, ReflectError, Schema, World};

impl World {
    /// [`try_spawn`](Self::try_spawn) for a [`DynamicBundle`].
    #[track_caller]
    pub fn spawn_dynamic(&mut self, bundle: DynamicBundle) -> Result<Entity, ReflectError> {
        self.check_names(bundle.types())?;
        Ok(Batch::run(self, |batch| batch.spawn(batch.stage_dynamic(bundle)))?)
    }

    /// [`insert`](Self::insert) for a [`DynamicBundle`]. Hooks run, and required components come too.
    #[track_caller]
    pub fn insert_dynamic(
        &mut self,
        entity: Entity,
        bundle: DynamicBundle,
    ) -> Result<(), ReflectError> {
        self.check_names(bundle.types())?;
        Ok(Batch::run(self, |batch| batch.insert(entity, batch.stage_dynamic(bundle)))?)
    }

    /// Removes those of the components that the entity has, in one move.
    #[track_caller]
    pub fn remove_dynamic(
        &mut self,
        entity: Entity,
        components: &[ComponentType],
    ) -> Result<(), ReflectError> {
        // One that the world has never met is on no entity, and its name may be another's.
        let is_met =
            |it: &&ComponentType| self.storage.registry.component_id(it.0.type_id).is_some();
        let bundle =
            BundleType::of_types(&Vec::from_iter(components.iter().filter(is_met).copied()));
        Ok(Batch::run(self, |batch| batch.remove(entity, bundle))?)
    }

    /// Inserts the schema's component of this name, with a value as
    /// [`DynamicBundle::with_value`] takes it.
    #[track_caller]
    pub fn insert_by_name(
        &mut self,
        schema: &Schema,
        entity: Entity,
        name: &str,
        value: impl Into<DynamicValue>,
    ) -> Result<(), ReflectError> {
        self.insert_dynamic(
            entity,
            DynamicBundle::new().with_value(schema.component_type(name)?, value)?,
        )
    }

    /// Removes the entity's component of this name. It is an error if it has none.
    #[track_caller]
    pub fn remove_by_name(&mut self, entity: Entity, name: &str) -> Result<(), ReflectError> {
        let (_, component) = find(&self.storage, entity, name)?;
        self.remove_dynamic(entity, &[ComponentType(self.storage.registry.info(component))])
    }

    fn check_names<'a>(
        &self,
        mut components: impl Iterator<Item = (&'a str, ComponentType)>,
    ) -> Result<(), ReflectError> {
        let registry = &self.storage.registry;
        let clash = components.find(|(name, it)| {
            registry.component_id(it.0.type_id).is_none() && registry.has_name(name)
        });
        clash.map_or(Ok(()), |(name, _)| Err(ReflectError::name_taken(name)))
    }
}

impl<'scope> Batch<'scope, '_> {
    /// [`stage`](Self::stage) for a [`DynamicBundle`].
    pub fn stage_dynamic(&self, bundle: DynamicBundle) -> Payload<'scope> {
        bundle.into_payload(self.arena)
    }
}

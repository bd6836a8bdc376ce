//! Immediate operations on single entities. A structural one that cannot be done directly is a
//! batch of its own.

use std::any::{TypeId, type_name};
use std::mem::MaybeUninit;

use super::batch::open::Batch;
use super::batch::short_cuts;
use crate::moves::direct;
use crate::types::component::{require_enable_bits, require_mutable};
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::{AnyComponent, Bundle, Columns, Component, Enableable, Entity, EntityError, World};

/// Spawns in one batch: enough to spread its cost, few enough for their values to stay in cache.
const SPAWNS_PER_BATCH: usize = 256;

impl World {
    /// Creates an entity. Panics if the bundle names a dead parent; see [`try_spawn`](Self::try_spawn).
    #[inline]
    #[track_caller]
    pub fn spawn<B: Bundle>(&mut self, bundle: B) -> Entity {
        spawned(self.try_spawn(bundle))
    }

    /// Creates an entity, unless the bundle has a [`ChildOf`](crate::ChildOf) whose parent is dead.
    #[inline]
    #[track_caller]
    pub fn try_spawn<B: Bundle>(&mut self, bundle: B) -> Result<Entity, EntityError> {
        if let Some(transition) = short_cuts::spawning(self, BundleType::of::<B>()) {
            return Ok(direct::spawn(&mut self.storage, transition, bundle));
        }
        self.spawn_in_batch(Payload::new(&mut MaybeUninit::uninit(), bundle))
    }

    #[track_caller]
    fn spawn_in_batch(&mut self, payload: Payload<'_>) -> Result<Entity, EntityError> {
        Batch::run(self, |batch| batch.spawn(payload))
    }

    /// [`spawn`](Self::spawn) for each bundle, but faster. If the iterator panics, the entities
    /// that it has yielded exist.
    #[track_caller]
    pub fn spawn_batch<B: Bundle>(&mut self, bundles: impl IntoIterator<Item = B>) -> Vec<Entity> {
        let mut bundles = bundles.into_iter();
        // The hint may be a lie, so it is trusted only with a little memory.
        let mut entities = Vec::with_capacity(bundles.size_hint().0.min(1 << 20));
        let Some(first) = bundles.next() else { return entities };
        // This also finds the transition, which the others can then take directly.
        entities.push(self.spawn(first));
        if short_cuts::spawn_all(self, &mut bundles, &mut entities) {
            return entities;
        }
        loop {
            let before = entities.len();
            spawned(Batch::run(self, |batch| {
                for bundle in bundles.by_ref().take(SPAWNS_PER_BATCH) {
                    entities.push(batch.spawn(batch.stage(bundle))?);
                }
                Ok(())
            }));
            if entities.len() - before < SPAWNS_PER_BATCH {
                return entities;
            }
        }
    }

    /// [`spawn_batch`](Self::spawn_batch) for values that lie in columns already, which it copies
    /// whole. Panics if their lengths differ.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// #[derive(Component, Clone, Copy)]
    /// struct Height(u8);
    /// #[derive(Component, Clone, Copy)]
    /// struct Age(u16);
    ///
    /// let (heights, ages) = (vec![Height(3), Height(9)], vec![Age(20), Age(300)]);
    /// let mut world = World::new();
    /// let trees = world.spawn_columns((&heights[..], &ages[..]));
    /// assert_eq!(world.get::<Age>(trees[1]).unwrap().0, 300);
    /// ```
    #[track_caller]
    pub fn spawn_columns<C: Columns>(&mut self, columns: C) -> Vec<Entity> {
        let len = columns.lengths().max().unwrap_or(0);
        assert!(
            columns.lengths().all(|it| it == len),
            "the columns of `{}` have the lengths {:?}; give each a value for every entity",
            std::any::type_name::<C::Row>(),
            Vec::from_iter(columns.lengths())
        );
        let mut entities = Vec::with_capacity(len);
        // This also finds the transition, which the others can then take directly.
        if len > 0 {
            entities.push(self.spawn(columns.row(0)));
        }
        match short_cuts::spawning(self, BundleType::of::<C::Row>()) {
            Some(way) => {
                direct::spawn_columns(&mut self.storage, way, (columns, len), &mut entities)
            }
            None => entities.extend(self.spawn_batch((1..len).map(|index| columns.row(index)))),
        }
        entities
    }

    /// Destroys an entity and its descendants, and their sources in `despawn_sources` relations.
    #[inline]
    #[track_caller]
    pub fn despawn(&mut self, entity: Entity) -> Result<(), EntityError> {
        if short_cuts::despawn(self, entity) { Ok(()) } else { self.despawn_in_batch(entity) }
    }

    #[track_caller]
    fn despawn_in_batch(&mut self, entity: Entity) -> Result<(), EntityError> {
        Batch::run(self, |batch| batch.despawn(entity))
    }

    /// Despawns every entity. Their handles stay dead; resources and events stay. Hooks run, and
    /// what they spawn stays too.
    #[track_caller]
    pub fn clear(&mut self) {
        self.all::<()>().despawn();
    }

    /// Gives the entity the bundle's components, dropping any values that it had for them.
    #[inline]
    #[track_caller]
    pub fn insert<B: Bundle>(&mut self, entity: Entity, bundle: B) -> Result<(), EntityError> {
        let mut memory = MaybeUninit::uninit();
        let payload = Payload::new(&mut memory, bundle);
        match short_cuts::insert(self, entity, payload) {
            Ok(()) => Ok(()),
            Err(payload) => Batch::run(self, |batch| batch.insert(entity, payload)),
        }
    }

    /// Removes those of the bundle's components that the entity has.
    #[inline]
    #[track_caller]
    pub fn remove<B: Bundle>(&mut self, entity: Entity) -> Result<(), EntityError> {
        let bundle = BundleType::of::<B>();
        if short_cuts::remove(self, entity, bundle) {
            return Ok(());
        }
        Batch::run(self, |batch| batch.remove(entity, bundle))
    }

    /// Removes a component and returns it. This does not build for a `track_removed` component,
    /// whose value belongs to its [`Removed`](crate::Removed) event.
    #[track_caller]
    pub fn take<T: Component>(&mut self, entity: Entity) -> Result<T, EntityError> {
        const { assert!(!T::TRACK_REMOVED, "a `track_removed` component cannot be taken; use `remove`") }
        let value = Batch::run(self, |batch| batch.take(entity))?;
        self.run_removal_hook(entity, &value);
        Ok(value)
    }

    /// The entity's component, enabled or not; `None` if it has none or is dead.
    #[inline]
    pub fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        self.storage.get(entity)
    }

    /// Like [`get`](Self::get), and marks the component as changed.
    #[inline]
    pub fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        require_mutable::<T>();
        self.storage.get_mut(entity)
    }

    /// The entity's value of a shared component; `None` if it has none or is dead.
    pub fn get_shared<T: crate::SharedComponent>(&self, entity: Entity) -> Option<&T> {
        let (column, location) = self.storage.find(entity, TypeId::of::<crate::Shared<T>>())?;
        self.storage.shared_as(location.chunk(), column.component)
    }

    /// Whether the entity is alive and has the component, enabled or not.
    #[inline]
    pub fn has<T: AnyComponent>(&self, entity: Entity) -> bool {
        self.storage.find(entity, TypeId::of::<T>()).is_some()
    }

    /// Whether the entity is alive and has the component switched on.
    #[inline]
    pub fn is_enabled<T: Enableable>(&self, entity: Entity) -> bool {
        let found = self.storage.find(entity, TypeId::of::<T>());
        found.is_some_and(|(column, location)| {
            column.enabled_rows(location.chunk()).contains(location.row())
        })
    }

    /// Switches a component on or off. Nothing moves.
    #[inline]
    pub fn set_enabled<T: Enableable>(
        &mut self,
        entity: Entity,
        enabled: bool,
    ) -> Result<(), EntityError> {
        require_enable_bits::<T>();
        let version = *self.storage.version.get_mut();
        match self.storage.find(entity, TypeId::of::<T>()) {
            Some((column, location)) => {
                column.set_enabled(location, enabled);
                column.mark_row(location, version);
                Ok(())
            }
            None if self.contains(entity) => {
                Err(EntityError::MissingComponent(entity, type_name::<T>()))
            }
            None => Err(EntityError::NotAlive(entity)),
        }
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.storage.entities.location(entity).is_some()
    }

    /// The number of living entities.
    pub fn len(&self) -> usize {
        self.storage.entities.alive()
    }

    /// Whether no entity is alive.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}

#[inline]
#[track_caller]
fn spawned<T>(result: Result<T, EntityError>) -> T {
    match result {
        Ok(value) => value,
        Err(error) => panic!("cannot spawn: {error}; use `try_spawn` where a parent may be gone"),
    }
}

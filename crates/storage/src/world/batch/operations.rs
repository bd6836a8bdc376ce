//! The operations of an open batch.
//!
//! Each one first does all that can fail or panic, and only then takes its payload over.

use super::open::Batch;
use super::short_cuts::forgettable_row;
use crate::layout::entities::Place;
use crate::layout::ids::{GroupId, Location};
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::moves::copy::give_up_row;
use crate::moves::edits::{Edit, NO_WRITE, Write};
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::types::registry::BundleId;
use crate::types::relation::RelationInfo;
use crate::{ChildOf, Entity, EntityError, StructuralChange, World};

impl<'scope> Batch<'scope, '_> {
    /// Fails only if the bundle names a parent that is not alive.
    #[inline]
    pub fn spawn(&mut self, payload: Payload<'scope>) -> Result<Entity, EntityError> {
        let transition = self.insertion_transition(Storage::EMPTY_GROUP, &payload);
        if !transition.has_effects {
            return Ok(self.spawn_along(transition, payload));
        }
        self.check_parent_in(None, transition.bundle, &payload)?;
        let required = self.required(None, transition.bundle, transition.to)?;
        let entity = self.spawn_along(transition, payload);
        if !required.is_empty() {
            required.into_iter().try_for_each(|it| self.insert_alone(entity, it))?;
        }
        Ok(entity)
    }

    #[inline(always)]
    fn spawn_along(&mut self, transition: Transition, payload: Payload<'scope>) -> Entity {
        let edits = &mut self.world.buffers.edits;
        let edit = edits.len();
        let entity = self.world.storage.entities.allocate(Place::Edit(edit));
        let (row, group) = (Edit::NO_ROW, Storage::EMPTY_GROUP);
        edits.push(Edit { entity, row, group, last_write: NO_WRITE });
        self.note(entity, StructuralChange::Spawn, Some(payload.bundle_type()));
        self.take_over(edit, transition, payload);
        entity
    }

    /// Adds the bundle's components and those that they require, or overwrites what the entity has.
    #[inline(always)]
    pub fn insert(&mut self, entity: Entity, payload: Payload<'scope>) -> Result<(), EntityError> {
        let (edit, from) = self.edit(entity)?;
        let transition = self.insertion_transition(from, &payload);
        if transition.has_effects {
            return self.insert_with_effects(entity, edit, transition, payload);
        }
        self.insert_along(entity, edit, transition, payload);
        Ok(())
    }

    fn insert_with_effects(
        &mut self,
        entity: Entity,
        edit: usize,
        transition: Transition,
        payload: Payload<'scope>,
    ) -> Result<(), EntityError> {
        self.check_parent_in(Some(entity), transition.bundle, &payload)?;
        let required = self.required(Some(entity), transition.bundle, transition.to)?;
        self.insert_along(entity, edit, transition, payload);
        required.into_iter().try_for_each(|it| self.insert_alone(entity, it))
    }

    /// [`insert`](Self::insert) without the required components.
    pub(crate) fn insert_alone(
        &mut self,
        entity: Entity,
        payload: Payload<'scope>,
    ) -> Result<(), EntityError> {
        let (edit, from) = self.edit(entity)?;
        let transition = self.insertion_transition(from, &payload);
        if transition.has_effects {
            self.check_parent_in(Some(entity), transition.bundle, &payload)?;
        }
        self.insert_along(entity, edit, transition, payload);
        Ok(())
    }

    #[inline(always)]
    fn insert_along(
        &mut self,
        entity: Entity,
        edit: usize,
        transition: Transition,
        payload: Payload<'scope>,
    ) {
        self.note(entity, StructuralChange::Insert, Some(payload.bundle_type()));
        self.take_over(edit, transition, payload);
    }

    /// Removes those of the bundle's components that the entity has.
    #[inline(always)]
    pub fn remove(
        &mut self,
        entity: Entity,
        bundle: &'static BundleType,
    ) -> Result<(), EntityError> {
        let (edit, from) = self.edit(entity)?;
        let transition = self.removal_transition(from, bundle);
        if transition.to != from {
            self.note(entity, StructuralChange::Remove, Some(bundle));
            self.remove_along(edit, transition);
        }
        Ok(())
    }

    /// Despawns the entity's descendants and other dependent sources, and then the entity.
    #[inline(always)]
    pub fn despawn(&mut self, entity: Entity) -> Result<(), EntityError> {
        let Some(row) = forgettable_row(self.world, entity) else {
            return self.despawn_family(entity);
        };
        self.forget_row(entity, row);
        give_up_row(&mut self.world.storage, row);
        Ok(())
    }

    /// Ends an entity whose row is [`forgettable_row`]. The caller then gives that row up.
    #[inline(always)]
    pub(super) fn forget_row(&mut self, entity: Entity, row: Location) {
        let (group, last_write) = (Edit::NO_GROUP, NO_WRITE);
        self.world.buffers.edits.push(Edit { entity, row, group, last_write });
        self.world.storage.entities.release(entity);
    }

    #[inline]
    fn despawn_family(&mut self, root: Entity) -> Result<(), EntityError> {
        let (root_edit, _) = self.edit(root)?;
        if self.world.storage.relations.involve(root) {
            self.despawn_related(root);
        } else {
            self.despawn_leaf(root_edit);
        }
        Ok(())
    }

    /// Goes down to each source before its target. It removes every pair that it follows, so it ends
    /// in a cycle too, where it meets an entity a second time and despawns it then.
    fn despawn_related(&mut self, root: Entity) {
        let mut stack = std::mem::take(&mut self.world.storage.relations.stack);
        stack.push(root);
        while let Some(&entity) = stack.last() {
            let Storage { relations, drops, .. } = &mut self.world.storage;
            if let Some(source) = relations.take_dependant(entity, drops) {
                stack.push(source);
                continue;
            }
            stack.pop();
            relations.forget(entity, drops);
            if let Ok((edit, _)) = self.edit(entity) {
                self.despawn_leaf(edit);
            }
        }
        self.world.storage.relations.stack = stack;
    }

    /// Sets an enable bit; `switch` comes from `BundleType::switching`.
    pub fn set_enabled(
        &mut self,
        entity: Entity,
        switch: &'static BundleType,
    ) -> Result<(), EntityError> {
        let (edit, group) = self.edit(entity)?;
        let storage = &mut self.world.storage;
        let bundle = storage.registry.bundle_id(switch, &mut self.world.parts.events);
        for part in storage.registry.parts(bundle) {
            if !storage.archetype_of(group).contains(part.component) {
                return Err(EntityError::MissingComponent(entity, (part.info.rust_name)()));
            }
        }
        self.push_write(edit, bundle);
        Ok(())
    }

    /// The entity's edit, begun now if there is none, and the group that it is bound for.
    #[inline(always)]
    pub(super) fn edit(&mut self, entity: Entity) -> Result<(usize, GroupId), EntityError> {
        let storage = &mut self.world.storage;
        let edits = &mut self.world.buffers.edits;
        match storage.entities.place(entity).ok_or(EntityError::NotAlive(entity))? {
            Place::Edit(edit) => Ok((edit, edits[edit].group)),
            Place::Row(location) => {
                let (edit, group) = (edits.len(), storage.chunks[location.chunk()].group);
                storage.entities.set_place(entity, Place::Edit(edit));
                edits.push(Edit { entity, row: location, group, last_write: NO_WRITE });
                Ok((edit, group))
            }
        }
    }

    /// Adds a write that has no payload yet, and returns its number.
    #[inline(always)]
    pub(super) fn push_write(&mut self, edit: usize, bundle: BundleId) -> usize {
        let writes = &mut self.world.buffers.writes;
        assert!(writes.len() < NO_WRITE as usize, "too many insertions in one batch");
        writes.push(Write { edit: edit as u32, previous: NO_WRITE, bundle, payload: None });
        writes.len() - 1
    }

    #[inline(always)]
    fn remove_along(&mut self, edit: usize, transition: Transition) {
        if transition.has_effects {
            self.retire_bundle(edit, transition.bundle);
        }
        self.world.buffers.edits[edit].group = transition.to;
    }

    #[inline]
    fn despawn_leaf(&mut self, edit: usize) {
        let entity = self.world.buffers.edits[edit].entity;
        self.note(entity, StructuralChange::Despawn, None);
        self.retire_all(edit);
        self.world.buffers.edits[edit].group = Edit::NO_GROUP;
        self.world.storage.entities.release(entity);
    }

    /// Checks the parent that the payload names, if any, for a new entity or a living one.
    pub(crate) fn check_parent(
        &mut self,
        child: Option<Entity>,
        payload: &Payload<'_>,
    ) -> Result<(), EntityError> {
        let World { storage, parts, .. } = &mut *self.world;
        let bundle = storage.registry.bundle_id(payload.bundle_type(), &mut parts.events);
        self.check_parent_in(child, bundle, payload)
    }

    /// The same where the id of the payload's bundle is known.
    #[inline]
    fn check_parent_in(
        &mut self,
        child: Option<Entity>,
        bundle: BundleId,
        payload: &Payload<'_>,
    ) -> Result<(), EntityError> {
        let Some(parent) = self.parent_in(payload, bundle) else { return Ok(()) };
        if self.world.storage.entities.place(parent).is_none() {
            return Err(EntityError::ParentNotAlive(parent));
        }
        let Some(child) = child else { return Ok(()) };
        let hierarchy = self.world.storage.relations.open(RelationInfo::of::<ChildOf>());
        if hierarchy.refuses([child, parent]) {
            Err(EntityError::Cycle { child, parent })
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub(super) fn note(
        &mut self,
        entity: Entity,
        change: StructuralChange,
        bundle: Option<&BundleType>,
    ) {
        if self.world.journal.is_on() {
            let world = &mut *self.world;
            let name = bundle.map(|it| it.rust_name);
            world.journal.record(world.tick, entity, change, name, self.origin);
        }
    }
}

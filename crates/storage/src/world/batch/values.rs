//! Who owns which value during a batch.
//!
//! Invariant: for each component in the group of an edit, the entity owns exactly one value: the
//! one in its latest write that has the component, or else the one in its source row. All other
//! copies are stale bytes, which may be copied and overwritten but are never used or dropped.
#![allow(unsafe_code)]

use super::open::Batch;
use crate::base::erased::{AnySlice, Owned};
use crate::base::memory::Address;
use crate::layout::ids::Location;
use crate::layout::storage::Storage;
use crate::layout::transition::Transition;
use crate::moves::edits::{Edit, NO_WRITE};
use crate::parts::hook_calls::HookCall;
use crate::types::info::BundleType;
use crate::types::payload::Payload;
use crate::types::reactions::Occasion;
use crate::types::registry::{BundleId, BundlePart, ComponentId, Registry};
use crate::{ChildOf, Component, Entity, EntityError, StructuralChange};

impl<'scope> Batch<'scope, '_> {
    /// Makes the payload's values the entity's. `transition` is for that payload and the edit's group.
    #[inline(always)]
    pub(super) fn take_over(
        &mut self,
        edit: usize,
        transition: Transition,
        payload: Payload<'scope>,
    ) {
        let write = self.push_write(edit, transition.bundle);
        let payload = payload.into_address();
        if transition.has_effects {
            self.apply_insertion_effects(edit, transition.bundle, payload);
        }
        let buffers = &mut self.world.buffers;
        let (edit, entry) = (&mut buffers.edits[edit], &mut buffers.writes[write]);
        entry.payload = Some(payload);
        entry.previous = std::mem::replace(&mut edit.last_write, write as u32);
        edit.group = transition.to;
    }

    fn apply_insertion_effects(&mut self, edit: usize, bundle: BundleId, payload: Address) {
        let Edit { entity, group, .. } = self.world.buffers.edits[edit];
        let may_overwrite = group != Storage::EMPTY_GROUP;
        let reacts =
            |it: &BundlePart| it.reacts_to_gain || (may_overwrite && it.reacts_to_overwrite);
        let mut next = 0;
        while let Some(skipped) =
            self.world.storage.registry.parts(bundle)[next..].iter().position(reacts)
        {
            let part = self.world.storage.registry.parts(bundle)[next + skipped];
            next += skipped + 1;
            // SAFETY: The part lies inside the bundle.
            let new = unsafe { payload.add(part.offset) };
            let is_present = may_overwrite && self.has(edit, part.component);
            let call =
                |hook| HookCall { hook, component: part.component, entity, is_despawn: false };
            if !is_present && let Some(hook) = &part.info.reactions.on_add {
                self.world.hooks.push(call(hook), None, self.origin);
            }
            if is_present && let Some(hook) = &part.info.reactions.on_replace {
                let old = self.owned(edit, part.component);
                // SAFETY: We own the value, and the caller is about to record the write that replaces it.
                let old = unsafe { Owned::new(part.info.descriptor.type_id, old) };
                self.world.hooks.push(call(hook), Some(old), self.origin);
            } else if let Some(drop) = part.info.reactions.drop
                && (is_present || part.info.is_shared())
            {
                // A shared value has been interned by cloning, so the bundle's own is surplus.
                let surplus =
                    if part.info.is_shared() { new } else { self.owned(edit, part.component) };
                // SAFETY: We own the value. No column takes a shared one, and the caller is about
                // to record the write that replaces any other.
                unsafe { self.world.storage.drops.push_erased(surplus, part.info.layout, drop) };
            }
            if !is_present && let Some((event, log)) = part.info.reactions.added {
                log(self.world.parts.events.list_mut(event), entity);
            }
            if part.info.reactions.sets_parent() {
                // SAFETY: The part is a `ChildOf`, as just checked.
                let ChildOf(parent) = unsafe { *new.cast::<ChildOf>() };
                let storage = &mut self.world.storage;
                storage.relations.attach(entity, parent, &mut storage.drops);
            }
        }
    }

    /// Retires the entity's values for the bundle. The caller then takes them out of its group.
    pub(super) fn retire_bundle(&mut self, edit: usize, bundle: BundleId) {
        for index in 0..self.world.storage.registry.parts(bundle).len() {
            let part = self.world.storage.registry.parts(bundle)[index];
            if part.info.reactions.any_on(Occasion::Loss) && self.has(edit, part.component) {
                self.retire(edit, part.component, false);
            }
        }
    }

    /// Retires the bundle's values in the source rows of the edits from `first_edit` on. They have no
    /// writes, and have just taken a removal of that bundle which has effects, all of them drops.
    pub(super) fn drop_removed(&mut self, first_edit: usize, bundle: BundleId) {
        let Storage { registry, pages, drops, .. } = &mut self.world.storage;
        let edits = &self.world.buffers.edits[first_edit..];
        // A lone part is the one that has to be dropped, and every row has it.
        if let [part] = registry.parts(bundle)
            && let Some(drop) = part.info.reactions.row_drop()
        {
            // SAFETY: The rows are in use and have the component, which the entities have lost.
            unsafe {
                let value = |row: Location| pages.column(row.page(), part.component).address(row);
                drops.push_each(edits.len(), |nth| value(edits[nth].row), part.info.layout, drop);
            }
            return;
        }
        for &Edit { row, .. } in edits {
            for part in registry.parts(bundle) {
                let column = pages.column(row.page(), part.component);
                if let Some(drop) =
                    part.info.reactions.row_drop().filter(|_| column.is_in(row.chunk()))
                {
                    // SAFETY: The row is in use and has the component, which the entity has lost.
                    unsafe { drops.push_erased(column.address(row), part.info.layout, drop) };
                }
            }
        }
    }

    /// Retires all of the entity's values. The caller then marks it as despawned.
    #[inline]
    pub(super) fn retire_all(&mut self, edit: usize) {
        let group = self.world.buffers.edits[edit].group;
        let archetype = self.world.storage.archetype_of(group);
        if !archetype.is_loss_reported {
            for index in 0..archetype.owning.len() {
                let owning = self.world.storage.archetype_of(group).owning[index];
                let value = self.owned(edit, owning.component);
                // SAFETY: The entity owns this value, and our caller takes the component from it.
                unsafe { self.world.storage.drops.push_erased(value, owning.layout, owning.drop) };
            }
            return;
        }
        for index in 0..archetype.retiring.len() {
            self.retire(edit, self.world.storage.archetype_of(group).retiring[index], true);
        }
    }

    fn retire(&mut self, edit: usize, component: ComponentId, despawned: bool) {
        let value = self.owned(edit, component);
        let world = &mut *self.world;
        let entity = world.buffers.edits[edit].entity;
        let info = world.storage.registry.info(component);
        // A despawn has removed all of the entity's pairs already.
        if !despawned && info.reactions.sets_parent() {
            world.storage.relations.detach(entity, &mut world.storage.drops);
        }
        // SAFETY: The entity owns this value, our callers take the component from it, and only one
        // branch below uses it.
        let owned = unsafe { Owned::new(info.descriptor.type_id, value) };
        if let Some(hook) = &info.reactions.on_remove {
            let call = HookCall { hook, component, entity, is_despawn: despawned };
            world.hooks.push(call, Some(owned), self.origin);
        } else if let Some((event, log)) = info.reactions.removed {
            log(world.parts.events.list_mut(event), entity, owned, despawned);
        } else if let Some(drop) = info.reactions.drop {
            // SAFETY: As above.
            unsafe { world.storage.drops.push_erased(value, info.layout, drop) };
        }
    }

    /// Removes a component and hands its value to the caller instead of retiring it.
    pub(crate) fn take<T: Component>(&mut self, entity: Entity) -> Result<T, EntityError> {
        let (edit, from) = self.edit(entity)?;
        let bundle = BundleType::of::<T>();
        let transition = self.removal_transition(from, bundle);
        if transition.to == from {
            return Err(EntityError::MissingComponent(entity, std::any::type_name::<T>()));
        }
        self.note(entity, StructuralChange::Remove, Some(bundle));
        let part = self.world.storage.registry.parts(transition.bundle)[0];
        if part.info.reactions.sets_parent() {
            let storage = &mut self.world.storage;
            storage.relations.detach(entity, &mut storage.drops);
        }
        let value = self.owned(edit, part.component);
        self.world.buffers.edits[edit].group = transition.to;
        // SAFETY: The entity owned this `T` until its group changed on the line above.
        Ok(unsafe { value.cast::<T>().read() })
    }

    #[inline]
    fn has(&self, edit: usize, component: ComponentId) -> bool {
        let group = self.world.buffers.edits[edit].group();
        group.is_some_and(|group| self.world.storage.archetype_of(group).contains(component))
    }

    /// The address of the value that the entity owns, for a component that it has.
    fn owned(&self, edit: usize, component: ComponentId) -> Address {
        let (storage, buffers) = (&self.world.storage, &self.world.buffers);
        let edit = &buffers.edits[edit];
        let mut next = edit.last_write;
        while next != NO_WRITE {
            let write = &buffers.writes[next as usize];
            let parts = storage.registry.parts(write.bundle);
            if let Some(part) = parts.iter().find(|part| part.component == component) {
                // SAFETY: The part lies inside the bundle, whose memory lasts until the commit.
                return unsafe { write.payload.expect("linked writes have one").add(part.offset) };
            }
            next = write.previous;
        }
        let location = edit.row().expect("a component that no write brought was there before");
        // SAFETY: The source is a row in use.
        unsafe { storage.pages.column(location.page(), component).address(location) }
    }

    /// The parent that a payload names, whose bundle has the id `bundle`.
    #[inline]
    pub(super) fn parent_in(&self, payload: &Payload<'_>, bundle: BundleId) -> Option<Entity> {
        let offset = self.world.storage.registry.bundle(bundle).parent_offset?;
        // SAFETY: The payload holds a `ChildOf` at this offset.
        Some(unsafe { *payload.address().add(offset).cast::<ChildOf>() }.0)
    }
}

/// The shared values in a payload, whose bundle has the id `bundle`.
pub(super) fn shared_parts<'a>(
    payload: &'a Payload<'_>,
    registry: &'a Registry,
    bundle: BundleId,
) -> impl Iterator<Item = (&'a BundlePart, AnySlice<'a>)> {
    registry.parts(bundle).iter().filter(|part| part.info.is_shared()).map(|part| {
        // SAFETY: The borrowed payload has a `Shared<T>`, which is laid out as `T`, at this offset.
        (part, unsafe {
            AnySlice::from_raw(part.info.descriptor.type_id, payload.address().add(part.offset), 1)
        })
    })
}

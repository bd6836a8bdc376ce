//! Reading and dropping the values in rows.
#![allow(unsafe_code)]

use std::any::TypeId;

use crate::layout::Storage;
use crate::layout::ids::{ComponentId, Slot};
use crate::layout::page::Track;
use crate::panics::DelayedPanic;
use crate::types::info::Kind;
use crate::types::value::Value;
use crate::{Component, Entity};

impl Storage {
    /// The track of a component that a living entity has, and the entity's row.
    #[inline]
    pub(crate) fn find(&self, entity: Entity, component: TypeId) -> Option<(&Track, Slot)> {
        let slot = self.entities.slot(entity)?;
        let track = self.pages.track(slot.page(), self.registry.component_id(component)?);
        track.is_in(slot.chunk()).then_some((track, slot))
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let (track, slot) = self.find(entity, TypeId::of::<T>())?;
        // SAFETY: The track is of `T`, and a living entity's row is initialized. Writers hold
        // `&mut self`, or have promised `QueryState::query_unchecked` that nobody calls this.
        Some(unsafe { &*track.address(slot).cast::<T>() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let version = *self.version.get_mut();
        let (track, slot) = self.find(entity, TypeId::of::<T>())?;
        track.mark_changed(slot.chunk(), version);
        // SAFETY: As in `get`, and `&mut self` rules out every other borrow.
        Some(unsafe { &mut *track.address(slot).cast::<T>() })
    }

    /// A row's own or shared value of a component; `None` for a chunk component.
    #[inline]
    pub(crate) fn value(&self, slot: Slot, component: ComponentId) -> Option<&dyn Value> {
        let track = self.pages.track(slot.page(), component);
        assert!(track.is_in(slot.chunk()) && slot.row() < self.chunks[slot.chunk()].len());
        match self.registry[component].kind {
            // SAFETY: The assertion shows that the row holds a value of this component, to which
            // `typed` belongs. Writers are ruled out as in `get`.
            Kind::Row(typed) => Some(unsafe { &*typed(track.address(slot).cast()) }),
            Kind::Shared(_) => self.shared_value(slot.chunk(), component).map(|it| it as _),
            Kind::Chunk(_) => None,
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let mut panic = DelayedPanic::default();
        for (chunk, header) in self.live_chunks() {
            for &component in &self.archetype_of(header.group).retiring {
                let Some(drop) = self.registry[component].drop else { continue };
                let track = self.pages.track(chunk.page(), component);
                for row in 0..header.len() {
                    // SAFETY: The row is initialized, and nothing reads it after this.
                    panic.catch(|| unsafe { drop(track.address(chunk.slot(row))) });
                }
            }
        }
        panic.resume_from_drop();
    }
}

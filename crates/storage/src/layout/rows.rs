//! Reading and dropping the values in rows.
#![allow(unsafe_code)]

use std::any::TypeId;

use super::ids::Location;
use super::page::Column;
use super::storage::Storage;
use crate::base::panics::DelayedPanic;
use crate::types::info::Kind;
use crate::types::registry::ComponentId;
use crate::types::value::Value;
use crate::{Component, Entity};

impl Storage {
    /// The column of a component that a living entity has, and the entity's row.
    #[inline]
    pub(crate) fn find(&self, entity: Entity, component: TypeId) -> Option<(&Column, Location)> {
        let location = self.entities.location(entity)?;
        let column = self.pages.column(location.page(), self.registry.component_id(component)?);
        column.is_in(location.chunk()).then_some((column, location))
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let (column, location) = self.find(entity, TypeId::of::<T>())?;
        // SAFETY: The column is of `T`, and a living entity's row is initialized. Writers hold
        // `&mut self`, or have promised `QueryState::query_unchecked` that nobody calls this.
        Some(unsafe { &*column.address(location).cast::<T>() })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let version = *self.version.get_mut();
        let (column, location) = self.find(entity, TypeId::of::<T>())?;
        column.mark_changed(location.chunk(), version);
        // SAFETY: As in `get`, and `&mut self` rules out every other borrow.
        Some(unsafe { &mut *column.address(location).cast::<T>() })
    }

    /// A row's own or shared value of a component; `None` for a chunk component.
    #[inline]
    pub(crate) fn value(&self, location: Location, component: ComponentId) -> Option<&dyn Value> {
        let column = self.pages.column(location.page(), component);
        assert!(
            column.is_in(location.chunk()) && location.row() < self.chunks[location.chunk()].len()
        );
        match self.registry[component].kind {
            // SAFETY: The assertion shows that the row holds a value of this component, to which
            // `typed` belongs. Writers are ruled out as in `get`.
            Kind::Row(typed) => Some(unsafe { &*typed(column.address(location).cast()) }),
            Kind::Shared(_) => self.shared_value(location.chunk(), component).map(|it| it as _),
            Kind::Chunk(_) => None,
        }
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let mut panic = DelayedPanic::default();
        for (chunk, header) in self.live_chunks() {
            for &component in &self.archetype_of(header.group).retiring {
                let Some(drop) = self.registry[component].reactions.drop else { continue };
                let column = self.pages.column(chunk.page(), component);
                for row in 0..header.len() {
                    // SAFETY: The row is initialized, and nothing reads it after this.
                    panic.catch(|| unsafe { drop(column.address(chunk.location(row))) });
                }
            }
        }
        panic.resume_from_drop();
    }
}

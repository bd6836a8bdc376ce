//! The values in rows: finding, reading, reallocating and dropping them.
#![allow(unsafe_code)]

use std::any::TypeId;
use std::ops::Range;

use super::ids::{ChunkId, Location, PageId};
use super::page::{Column, Pages};
use super::storage::Storage;
#[cfg(feature = "serde")]
use crate::base::erased::AnyBox;
use crate::base::erased::AnySlice;
use crate::base::memory::{Address, Block, copy_bytes};
use crate::base::panics::DelayedPanic;
use crate::base::type_key::TypeKey;
use crate::types::info::Kind;
use crate::types::registry::ComponentId;
use crate::{Component, Entity};

impl Storage {
    /// The column of a component that a living entity has, and the entity's row.
    #[inline]
    pub(crate) fn find(
        &self,
        entity: Entity,
        component: impl Into<TypeKey>,
    ) -> Option<(&Column, Location)> {
        let component = self.registry.component_id(component)?;
        // A vacant record's place is in no page, so one check covers that too.
        let location = self.entities.location_or_beyond(entity)?;
        let id = self.pages.pages.get(location.page().index())?.column_id(component);
        // SAFETY: A page names only columns that exist, and so does the default id.
        let column = unsafe { self.pages.columns.get_unchecked(id.index()) };
        column.is_in(location.chunk()).then_some((column, location))
    }

    #[inline]
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        let (column, location) = self.find(entity, TypeId::of::<T>())?;
        // SAFETY: The column is of `T`, and a living entity's row is initialized. Writers hold
        // `&mut self`, or have promised `QueryState::query_unchecked` that nobody calls this.
        Some(unsafe { &*column.data.cast::<T>().add(location.row_in_page()) })
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, entity: Entity) -> Option<&mut T> {
        let version = *self.version.get_mut();
        let (column, location) = self.find(entity, TypeId::of::<T>())?;
        column.mark_row(location, version);
        // SAFETY: As in `get`, and `&mut self` rules out every other borrow.
        Some(unsafe { &mut *column.data.cast::<T>().add(location.row_in_page()) })
    }

    /// What some rows of a chunk have for a component: a value each, or the one that they share.
    /// `None` for a chunk component that is not set.
    pub(crate) fn values(
        &self,
        chunk: ChunkId,
        rows: Range<usize>,
        component: ComponentId,
    ) -> Option<AnySlice<'_>> {
        let (column, info) =
            (self.pages.column(chunk.page(), component), &self.registry[component]);
        assert!(
            column.is_in(chunk) && rows.start < rows.end && rows.end <= self.chunks[chunk].len()
        );
        match info.kind {
            // SAFETY: The assertion shows that the rows hold values of this component. Writers are
            // ruled out as in `get`.
            Kind::Row => Some(unsafe {
                AnySlice::from_raw(
                    info.descriptor.key(),
                    column.address(chunk.location(rows.start)),
                    rows.len(),
                )
            }),
            Kind::Shared(_) => self.shared_value(chunk, component),
            Kind::Chunk(..) => column.chunk_values.as_ref()?.get(chunk.window()),
        }
    }

    /// What one row has for a component.
    pub(crate) fn value(&self, location: Location, component: ComponentId) -> Option<AnySlice<'_>> {
        self.values(location.chunk(), location.row()..location.row() + 1, component)
    }

    /// Moves the box's first value into a row, without dropping what is there.
    #[cfg(feature = "serde")]
    pub(crate) fn fill(&mut self, location: Location, component: ComponentId, values: &mut AnyBox) {
        let column = self.pages.column(location.page(), component);
        assert!(
            column.is_in(location.chunk()) && location.row() < self.chunks[location.chunk()].len()
        );
        assert!(values.as_slice().type_id() == self.registry[component].descriptor.key());
        // SAFETY: The assertions show that the row is in use, and is for a value of this type.
        unsafe { copy_bytes(values.give_up(1), column.address(location), column.stride) };
    }
}

impl Column {
    /// # Safety
    /// `location` must be a row for which this column's page has room.
    #[inline(always)]
    pub(crate) unsafe fn address(&self, location: Location) -> Address {
        // SAFETY: The array has a value's worth of bytes for every row of the page.
        unsafe { self.data.add(location.row_in_page() * self.stride) }
    }
}

impl Pages {
    /// Gives the page room for exactly `rows` rows, and keeps the rows that fit.
    pub(crate) fn resize(&mut self, page: PageId, rows: usize) {
        let page = &mut self.pages[page];
        let ids = page.columns.iter().map(|entry| entry.1);
        let columns: Vec<_> = ids.filter(|&id| self.columns[id].stride > 0).collect();
        let layouts: Vec<_> = columns.iter().map(|&id| self.columns[id].layout).collect();
        let (block, arrays) = Block::new(&layouts, rows);
        let kept = rows.min(page.rows());
        page.arrays.clear();
        for (id, array) in columns.into_iter().zip(arrays) {
            let column = &mut self.columns[id];
            // SAFETY: The old array and the new one are distinct, and have room for `kept` rows.
            unsafe { copy_bytes(column.data, array, kept * column.stride) };
            column.data = array;
            page.arrays.push((array, column.stride));
        }
        page.block = Some(block);
        page.entities.resize(rows, Entity::DANGLING);
        page.entities.shrink_to_fit();
        self.relocations += 1;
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

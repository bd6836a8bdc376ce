//! Component values that have been cloned or decoded, and wait for their rows.
#![allow(unsafe_code)]

use std::collections::VecDeque;

use crate::layout::Storage;
use crate::types::payload::Address;
use crate::{Component, Entity, SnapshotError};

/// A queue of values of one component type.
pub(crate) trait Staged: Send {
    /// Appends clones of the `count` values at `rows`, or defaults if the component is transient.
    ///
    /// # Safety
    /// There are that many values of the type there, and nobody is writing them.
    unsafe fn push_copies(&mut self, rows: Address, count: usize) -> Result<(), SnapshotError>;

    /// Trades the value at `position` for the entity's present one, if it has any.
    fn trade(&mut self, position: usize, entity: Entity, storage: &mut Storage);

    /// Moves the first `count` values to `rows`. Panics if there are fewer.
    ///
    /// # Safety
    /// There is room for that many values of the type there, and what it holds needs no drop.
    unsafe fn move_to(&mut self, rows: Address, count: usize);
}

pub(crate) fn new_staged<T: Component>() -> Box<dyn Staged> {
    Box::new(VecDeque::<T>::new())
}

impl<T: Component> Staged for VecDeque<T> {
    unsafe fn push_copies(&mut self, rows: Address, count: usize) -> Result<(), SnapshotError> {
        // SAFETY: The caller's duty.
        for value in unsafe { std::slice::from_raw_parts(rows.cast::<T>(), count) } {
            let description = &T::DESCRIPTION;
            self.push_back(if description.transient {
                description.fresh()
            } else {
                description.duplicate(value)
            }?);
        }
        Ok(())
    }

    fn trade(&mut self, position: usize, entity: Entity, storage: &mut Storage) {
        if let Some(present) = storage.get_mut::<T>(entity) {
            std::mem::swap(present, &mut self[position]);
        }
    }

    unsafe fn move_to(&mut self, rows: Address, count: usize) {
        for (row, value) in self.drain(..count).enumerate() {
            // SAFETY: The caller's duty.
            unsafe { rows.cast::<T>().add(row).write(value) };
        }
    }
}

//! Typed values on their way into rows, as clones or from a save, and out of rows into a log.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::ptr::NonNull;

use super::event_list::EventList;
use super::log::log_removed;
use crate::base::memory::Address;
use crate::{Component, Entity, SnapshotError};

/// A queue of values of one component type.
pub(crate) trait Staged: Send {
    /// Appends clones of the `count` values at `rows`, or defaults if the component is transient.
    ///
    /// # Safety
    /// There are that many values of the type there, and nobody is writing them.
    unsafe fn push_copies(&mut self, rows: Address, count: usize) -> Result<(), SnapshotError>;

    /// Where the value at `position` lies, until the queue is next used.
    fn address_of(&mut self, position: usize) -> Address;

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
            let description = &T::DESCRIPTOR;
            self.push_back(if description.transient {
                description.fresh()
            } else {
                description.duplicate(value)
            }?);
        }
        Ok(())
    }

    fn address_of(&mut self, position: usize) -> Address {
        Address(NonNull::from(&mut self[position]).cast())
    }

    unsafe fn move_to(&mut self, rows: Address, count: usize) {
        for (row, value) in self.drain(..count).enumerate() {
            // SAFETY: The caller's duty.
            unsafe { rows.cast::<T>().add(row).write(value) };
        }
    }
}

/// # Safety
/// The caller owns a `T` at `value`, and gives it up.
pub(crate) unsafe fn move_to_log<T: Component>(
    events: &mut dyn EventList,
    entity: Entity,
    value: Address,
    despawned: bool,
) {
    // SAFETY: The caller's duty.
    log_removed(events, entity, unsafe { value.cast::<T>().read() }, despawned);
}

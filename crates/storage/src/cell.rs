//! A cell whose borrows are checked by declared access instead of at run time, and the writes
//! to such cells that the schedule may make through a shared world.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;

use crate::world::resources::ResourceIndex;
use crate::world::slots::LocalSlot;
use crate::{Event, Outbox, Resource, World};

/// Holds a value that a system may write while other systems share the world.
pub(crate) struct AccessCell<T>(UnsafeCell<T>);

// SAFETY: Shared access is a plain `&T`, except through `get_unchecked_mut`, whose caller rules out
// every other borrow.
unsafe impl<T: Send + Sync> Sync for AccessCell<T> {}

impl<T> AccessCell<T> {
    pub(crate) fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    pub(crate) fn into_inner(self) -> T {
        self.0.into_inner()
    }

    #[inline]
    pub(crate) fn get(&self) -> &T {
        // SAFETY: Callers of `get_unchecked_mut` promise that nobody calls this meanwhile.
        unsafe { &*self.0.get() }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self) -> &mut T {
        self.0.get_mut()
    }

    /// # Safety
    /// No other borrow of the value may exist or be made while the result lives.
    #[inline]
    #[expect(clippy::mut_from_ref, reason = "the caller proves that the borrow is unique")]
    pub(crate) unsafe fn get_unchecked_mut(&self) -> &mut T {
        // SAFETY: The caller's duty.
        unsafe { &mut *self.0.get() }
    }
}

/// # Safety
/// Nobody else may borrow the resource while the result lives.
#[inline]
#[expect(clippy::mut_from_ref, reason = "the caller proves that the borrow is unique")]
pub unsafe fn resource_unchecked_mut<R: Resource>(
    world: &World,
    index: ResourceIndex,
) -> Option<&mut R> {
    // SAFETY: The caller's duty.
    world.resources.cell_at(index).map(|cell| unsafe { cell.get_unchecked_mut() })
}

/// Moves the outboxes' events to the world's queue, which `World::outbox` must have made.
///
/// # Safety
/// Nobody else may be using the queue of `E`.
pub unsafe fn publish<'a, E: Event>(
    world: &World,
    outboxes: impl Iterator<Item = &'a mut Outbox<E>>,
) {
    let mut filled = outboxes.filter(|outbox| !outbox.is_empty()).peekable();
    if filled.peek().is_some() {
        // SAFETY: The caller's duty.
        let queue = unsafe { world.events.cell_of::<E>().get_unchecked_mut() };
        filled.for_each(|outbox| queue.append(outbox));
    }
}

impl<T> LocalSlot<T> {
    /// # Safety
    /// While the result lives, nobody uses another slot that was claimed with this key, and nobody
    /// hashes, copies or saves the world that it was claimed from.
    pub unsafe fn get_mut(&mut self) -> &mut T {
        // SAFETY: The other references are the world's and such slots', which the caller keeps unused.
        unsafe { self.0.get_unchecked_mut() }
    }
}

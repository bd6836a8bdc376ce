//! A cell whose borrows are checked by declared access instead of at run time.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;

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

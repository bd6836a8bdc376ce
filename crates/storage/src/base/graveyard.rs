//! Values that have left the world and wait to be dropped.
//!
//! A `Drop` can panic, so none runs until the bookkeeping is done.
#![allow(unsafe_code)]

use std::alloc::Layout;
use std::mem::ManuallyDrop;
use std::ptr::NonNull;

use bumpalo::Bump;

use super::memory::{Address, DropFn, copy_bytes, drop_fn};
use super::panics::DelayedPanic;

#[derive(Default)]
pub(crate) struct Graveyard {
    arena: Bump,
    graves: Vec<(Address, DropFn)>,
}

// SAFETY: No method takes `&self`, so sharing a graveyard gives no access to the arena.
unsafe impl Sync for Graveyard {}

impl Graveyard {
    pub(crate) fn bury<T: Send + 'static>(&mut self, value: T) {
        if let Some(drop) = drop_fn::<T>() {
            let value = ManuallyDrop::new(value);
            let address = Address(NonNull::from(&value).cast());
            // SAFETY: The layout and the function are those of `T`, and the original is forgotten.
            unsafe { self.bury_erased(address, Layout::new::<T>(), drop) }
        }
    }

    /// # Safety
    /// `layout` and `drop` must be those of the `Send + 'static` value at `value`. The caller owns
    /// that value and gives it up.
    #[inline]
    pub(crate) unsafe fn bury_erased(&mut self, value: Address, layout: Layout, drop: DropFn) {
        // Unwinding would leave the caller unsure of who owns the value.
        let grave = self.arena.try_alloc_layout(layout);
        let grave = Address(grave.unwrap_or_else(|_| std::alloc::handle_alloc_error(layout)));
        // SAFETY: The grave is fresh memory of the value's size.
        unsafe { copy_bytes(value, grave, layout.size()) };
        self.graves.push((grave, drop));
    }

    /// Drops every value, in the order of burial.
    #[inline]
    pub(crate) fn drop_all(&mut self, panic: &mut DelayedPanic) {
        if self.graves.is_empty() {
            return;
        }
        for (value, drop) in self.graves.drain(..) {
            // SAFETY: `bury_erased` took the value over, and draining visits it once.
            panic.catch(|| unsafe { drop(value) });
        }
        self.arena.reset();
    }
}

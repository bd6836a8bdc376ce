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
pub(crate) struct PendingDrops {
    arena: Bump,
    values: Vec<(Address, DropFn)>,
}

// SAFETY: No method takes `&self`, so sharing the pending drops gives no access to the arena.
unsafe impl Sync for PendingDrops {}

impl PendingDrops {
    pub(crate) fn push<T: Send + 'static>(&mut self, value: T) {
        if let Some(drop) = drop_fn::<T>() {
            let value = ManuallyDrop::new(value);
            let address = Address(NonNull::from(&value).cast());
            // SAFETY: The layout and the function are those of `T`, and the original is forgotten.
            unsafe { self.push_erased(address, Layout::new::<T>(), drop) }
        }
    }

    /// # Safety
    /// `layout` and `drop` must be those of the `Send + 'static` value at `value`. The caller owns
    /// that value and gives it up.
    #[inline]
    pub(crate) unsafe fn push_erased(&mut self, value: Address, layout: Layout, drop: DropFn) {
        // Unwinding would leave the caller unsure of who owns the value.
        let copy = self.arena.try_alloc_layout(layout);
        let copy = Address(copy.unwrap_or_else(|_| std::alloc::handle_alloc_error(layout)));
        // SAFETY: The copy is fresh memory of the value's size.
        unsafe { copy_bytes(value, copy, layout.size()) };
        self.values.push((copy, drop));
    }

    /// Drops every value, in the order of their coming.
    #[inline]
    pub(crate) fn drop_all(&mut self, panic: &mut DelayedPanic) {
        if self.values.is_empty() {
            return;
        }
        for (value, drop) in self.values.drain(..) {
            // SAFETY: `push_erased` took the value over, and draining visits it once.
            panic.catch(|| unsafe { drop(value) });
        }
        self.arena.reset();
    }
}

//! Owned bundles whose type has been erased.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit, needs_drop};
use std::ptr::NonNull;

use bumpalo::Bump;

use crate::types::bundle::{Bundle, BundleType};

/// Owns a bundle that lies in memory borrowed for `'a`. Dropping the payload drops the bundle.
pub struct Payload<'a> {
    address: Address,
    bundle: &'static BundleType,
    memory: PhantomData<&'a ()>,
}

impl<'a> Payload<'a> {
    /// Moves `bundle` into `memory`.
    #[inline(always)]
    #[track_caller]
    pub fn new<B: Bundle>(memory: &'a mut MaybeUninit<B>, bundle: B) -> Self {
        Self {
            bundle: BundleType::of::<B>(),
            address: Address(NonNull::from(memory.write(bundle)).cast()),
            memory: PhantomData,
        }
    }

    /// Moves `bundle` into `arena`.
    #[inline(always)]
    #[track_caller]
    pub fn in_arena<B: Bundle>(arena: &'a Bump, bundle: B) -> Self {
        Self::new(arena.alloc_with(MaybeUninit::uninit), bundle)
    }

    #[inline]
    pub(crate) fn bundle_type(&self) -> &'static BundleType {
        self.bundle
    }

    #[inline]
    pub(crate) fn address(&self) -> Address {
        self.address
    }

    /// Gives up ownership: the caller has to move or drop every part.
    #[inline]
    pub(crate) fn into_address(self) -> Address {
        ManuallyDrop::new(self).address
    }
}

impl Drop for Payload<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Some(drop) = self.bundle.drop {
            // SAFETY: `new` put a value of this bundle type at the address, and we still own it.
            unsafe { drop(self.address) }
        }
    }
}

/// The address of a component value, or of an array or a bundle of them.
#[derive(Clone, Copy)]
pub struct Address(pub(crate) NonNull<u8>);

// SAFETY: Components are `Send + Sync`, and whoever reads through an address answers for that.
unsafe impl Send for Address {}
// SAFETY: As for `Send`.
unsafe impl Sync for Address {}

impl Address {
    /// An address that is valid for zero-sized values of this alignment, and for nothing else.
    pub(crate) fn dangling(layout: std::alloc::Layout) -> Self {
        Self(layout.dangling_ptr())
    }

    /// # Safety
    /// The result must lie in the same allocation, or at its end.
    #[inline(always)]
    pub(crate) unsafe fn add(self, bytes: usize) -> Self {
        // SAFETY: The caller's duty.
        Self(unsafe { self.0.add(bytes) })
    }

    #[inline(always)]
    pub(crate) fn cast<T>(self) -> *mut T {
        self.0.as_ptr().cast()
    }
}

/// Drops the value at an address. The caller must own that value, of the type the function is for.
pub(crate) type DropFn = unsafe fn(Address);

pub(crate) const fn drop_fn<T>() -> Option<DropFn> {
    unsafe fn drop_value<T>(value: Address) {
        // SAFETY: The caller owns a `T` at this address, as `DropFn` demands.
        unsafe { value.cast::<T>().drop_in_place() }
    }
    if needs_drop::<T>() { Some(drop_value::<T>) } else { None }
}

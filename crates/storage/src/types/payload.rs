//! Owned bundles whose type has been erased.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;

use bumpalo::Bump;

use super::bundle::Bundle;
use super::info::{BundleType, ComponentInfo};
use super::template::NewValue;
use crate::base::memory::Address;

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

    /// Takes over a value of the component that `info` describes.
    pub(crate) fn of_component(
        value: NewValue<'a>,
        info: &'static ComponentInfo,
        enabled: bool,
    ) -> Self {
        assert!(value.type_id == info.type_id, "a template makes values of its own component");
        Self {
            address: value.address,
            bundle: &info.alone[usize::from(enabled)],
            memory: PhantomData,
        }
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
            // SAFETY: A payload is made from a value of its bundle type, which we still own.
            unsafe { drop(self.address) }
        }
    }
}

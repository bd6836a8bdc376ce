//! Owned bundles whose type has been erased.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::mem::{ManuallyDrop, MaybeUninit};
use std::ptr::NonNull;

use bumpalo::Bump;

use super::bundle::Bundle;
use super::info::{BundleType, ComponentInfo, Kind};
use crate::base::erased::Owned;
use crate::base::memory::Address;
#[cfg(feature = "serde")]
use {
    super::run_time_bundle::RunTimeBundle,
    crate::base::{erased::AnyBox, memory::copy_bytes},
};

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

    /// Takes over a value of the component that `info` describes; a chunk component has none.
    pub(crate) fn of_component(
        value: Option<Owned<'a>>,
        info: &'static ComponentInfo,
        enabled: bool,
    ) -> Self {
        // `Shared<T>` is laid out as `T`, and `PerChunk<T>` holds nothing.
        assert_eq!(value.is_none(), matches!(info.kind, Kind::Chunk(..)));
        let address = value.map(|it| it.into_address(info.descriptor.key()));
        let address = address.unwrap_or(Address::dangling(info.layout));
        Self { address, bundle: &info.alone[usize::from(enabled)], memory: PhantomData }
    }

    /// Moves a value of each of the bundle's components into `arena`; a chunk component has none.
    #[cfg(feature = "serde")]
    pub(crate) fn of_values(
        arena: &'a Bump,
        bundle: &'static RunTimeBundle,
        mut values: Vec<Option<AnyBox>>,
    ) -> Self {
        assert_eq!(values.len(), bundle.parts().len());
        let address = Address(arena.alloc_layout(bundle.layout()));
        // SAFETY: The layout begins with room for this reference.
        unsafe { address.cast::<&RunTimeBundle>().write(bundle) };
        for (part, value) in bundle.parts().iter().zip(&mut values) {
            assert_eq!(value.is_none(), matches!(part.info.kind, Kind::Chunk(..)));
            let Some(value) = value else { continue };
            assert!(value.as_slice().type_id() == part.info.descriptor.key());
            // SAFETY: The box gives up a value of the part's type, which has room at its offset.
            unsafe {
                copy_bytes(value.give_up(1), address.add(part.offset), part.info.layout.size())
            };
        }
        Self { address, bundle: bundle.bundle_type(), memory: PhantomData }
    }

    /// The type of the bundle.
    #[inline]
    pub fn bundle_type(&self) -> &'static BundleType {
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

/// The one way to get a [`RunTimeBundle`] for payloads. The components must be distinct.
#[cfg(feature = "serde")]
pub(crate) fn run_time_bundle(components: &[&'static ComponentInfo]) -> &'static RunTimeBundle {
    unsafe fn drop_parts(bundle: Address) {
        // SAFETY: The caller owns what `of_values` wrote: a reference, and a value of each part.
        unsafe {
            for part in (*bundle.cast::<&RunTimeBundle>()).parts() {
                part.info.reactions.drop.into_iter().for_each(|drop| drop(bundle.add(part.offset)));
            }
        }
    }
    RunTimeBundle::intern(components, drop_parts)
}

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
        let address = value.map(|it| it.into_address(info.descriptor.type_id));
        let address = address.unwrap_or(Address::dangling(info.layout));
        Self { address, bundle: &info.alone[usize::from(enabled)], memory: PhantomData }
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

//! Bundles: sets of component values that are added or removed together.

use std::any::{TypeId, type_name};
use std::mem::offset_of;

use super::component::require_enable_bits;
use super::info::{BundleType, ComponentInfo, Erase, Part};
use crate::base::memory::drop_fn;
use crate::{ChunkComponent, Component, Disabled, Enableable, PerChunk, Shared, SharedComponent};

/// A component, a [`Shared`], [`PerChunk`] or [`Disabled`] one, or a tuple of up to 12 bundles.
///
/// Using a bundle that holds one component type twice panics before anything changes.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component or a tuple of components",
    note = "add `#[derive(Component)]`; pass a shared component as `Shared(value)`"
)]
pub trait Bundle: Parts {}

#[diagnostic::do_not_recommend]
impl<B: Parts> Bundle for B {}

/// The sealed part of [`Bundle`]. Each part that `visit` reports is a value of that component type
/// at that offset in `Self`, and the parts are all that `Self` owns.
pub trait Parts: Sized + Send + Sync + 'static {
    fn visit(offset: usize, visitor: &mut impl FnMut(Part));
}

macro_rules! single_part {
    ($($bound:ident: $bundle:ty => $component:ty, enabled: $enabled:expr;)*) => {$(
        impl<T: $bound> Parts for $bundle {
            #[inline(always)]
            fn visit(offset: usize, visitor: &mut impl FnMut(Part)) {
                visitor(Part { info: <$component>::INFO, offset, enabled: $enabled });
            }
        }
    )*};
}

single_part! {
    Component: T => T, enabled: true;
    Enableable: Disabled<T> => T, enabled: { require_enable_bits::<T>(); false };
    SharedComponent: Shared<T> => Self, enabled: true;
    ChunkComponent: PerChunk<T> => Self, enabled: true;
}

macro_rules! tuple_parts {
    ($($name:ident $value:ident $index:tt),*) => {
        impl<$($name: Bundle),*> Parts for ($($name,)*) {
            #[inline(always)]
            fn visit(_offset: usize, _visitor: &mut impl FnMut(Part)) {
                $($name::visit(_offset + offset_of!(Self, $index), _visitor);)*
            }
        }
    };
}

crate::for_each_tuple!(tuple_parts);

impl BundleType {
    /// Panics if `B` holds a component type twice. Optimized builds decide that at compile time.
    #[inline]
    #[track_caller]
    pub fn of<B: Bundle>() -> &'static Self {
        let mut repeated = None;
        B::visit(0, &mut |part| {
            let mut count = 0;
            B::visit(0, &mut |other| {
                count += usize::from(other.info.type_id == part.info.type_id);
            });
            if count > 1 {
                repeated = Some(part.info);
            }
        });
        if let Some(component) = repeated {
            refuse_repeated(type_name::<B>(), component);
        }
        const {
            &Self {
                type_id: TypeId::of::<B>(),
                rust_name: type_name::<B>,
                serial: 0,
                parts: |_| {
                    let mut parts = Vec::new();
                    B::visit(0, &mut |part| parts.push(part));
                    parts
                },
                drop: drop_fn::<B>(),
            }
        }
    }

    /// The type of `T` or of `Disabled<T>`: the form in which a batch is told to set an enable bit.
    #[inline]
    pub fn switching<T: Enableable>(enabled: bool) -> &'static Self {
        if enabled { Self::of::<T>() } else { Self::of::<Disabled<T>>() }
    }
}

#[cold]
#[track_caller]
fn refuse_repeated(bundle: &str, component: &ComponentInfo) -> ! {
    panic!(
        "the bundle `{bundle}` holds `{}` twice; an entity has one value of each component \
         type, so remove one of them",
        (component.rust_name)()
    );
}

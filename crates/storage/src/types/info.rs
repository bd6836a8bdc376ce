//! The type-erased forms of component and bundle types, on which the rest of the storage works.

use std::alloc::Layout;
use std::any::{TypeId, type_name};
use std::marker::PhantomData;

use super::chunk_values::{ChunkValues, new_chunk_values};
use super::description::Description;
use super::reactions::Reactions;
use super::staged::{Staged, new_staged};
use super::value::{SharedValue, Value};
use crate::base::memory::{DropFn, drop_fn};
use crate::{ChunkComponent, Component, PerChunk, Shared, SharedComponent};

/// A component of any kind, as filters name it: `T`, [`Shared<T>`] or [`PerChunk<T>`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "add `#[derive(Component)]`",
    note = "name a component as `T`, a shared one as `Shared<T>`, a chunk one as `PerChunk<T>`"
)]
pub trait AnyComponent: Erase {}

#[diagnostic::do_not_recommend]
impl<T: Erase> AnyComponent for T {}

/// The sealed part of [`AnyComponent`]. `INFO` always describes `Self`.
pub trait Erase: Sized + Send + Sync + 'static {
    const INFO: &'static ComponentInfo;
}

pub struct ComponentInfo {
    pub(crate) type_id: TypeId,
    pub(crate) rust_name: fn() -> &'static str,
    pub(crate) name: fn() -> String,
    /// Of the value as a bundle holds it.
    pub(crate) layout: Layout,
    pub(crate) kind: Kind,
    pub(crate) enableable: bool,
    pub(crate) transient: bool,
    pub(crate) reactions: Reactions,
    /// The bundles of just this component: switched off, and on.
    pub(crate) alone: [BundleType; 2],
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    pub(crate) version: u32,
    /// What each window of a page takes for the value of a chunk component.
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    pub(crate) chunk_value_bytes: usize,
    /// Makes a list for copies of the values; `None` if there are none, or their bytes will do.
    pub(crate) staging: Option<fn() -> Box<dyn Staged>>,
}

/// Where the values live, with the function that gives them their type back.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Row(fn(*const u8) -> *const dyn Value),
    Shared(fn(*const u8) -> *const dyn SharedValue),
    /// Makes room for the values of so many chunks.
    Chunk(fn(usize) -> Box<dyn ChunkValues>),
}

/// One component of a bundle.
#[derive(Clone, Copy)]
pub struct Part {
    pub(crate) info: &'static ComponentInfo,
    pub(crate) offset: usize,
    pub(crate) enabled: bool,
}

/// A bundle's type, erased. Its parts are of distinct component types.
pub struct BundleType {
    pub(crate) type_id: TypeId,
    pub(crate) rust_name: fn() -> &'static str,
    pub(crate) parts: fn() -> Vec<Part>,
    pub(crate) drop: Option<DropFn>,
}

/// Names the bundle of a `T` that is switched off, as `Disabled` does where `T` is known to be
/// enableable.
struct SwitchedOff<T>(PhantomData<T>);

impl BundleType {
    /// The bundle of just a `T`, under the id and the name of `Name`.
    const fn alone<T: Erase, Name: 'static, const ENABLED: bool>() -> Self {
        Self {
            type_id: TypeId::of::<Name>(),
            rust_name: type_name::<Name>,
            parts: || vec![Part { info: T::INFO, offset: 0, enabled: ENABLED }],
            drop: drop_fn::<T>(),
        }
    }
}

impl ComponentInfo {
    const fn new<T: Erase, Value>(kind: Kind, description: &Description<Value>) -> Self {
        let Description { name, transient, version, .. } = *description;
        Self {
            type_id: TypeId::of::<T>(),
            rust_name: type_name::<T>,
            name,
            layout: Layout::new::<T>(),
            kind,
            enableable: false,
            transient,
            reactions: Reactions::untracked::<T>(matches!(kind, Kind::Shared(_))),
            alone: [
                BundleType::alone::<T, SwitchedOff<T>, false>(),
                BundleType::alone::<T, T, true>(),
            ],
            version,
            chunk_value_bytes: 0,
            staging: None,
        }
    }

    pub(crate) fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row(_))
    }

    pub(crate) fn is_shared(&self) -> bool {
        matches!(self.kind, Kind::Shared(_))
    }

    /// Bytes per row in a table: none for tags, shared components and chunk components.
    pub(crate) fn stride(&self) -> usize {
        if self.is_row() { self.layout.size() } else { 0 }
    }
}

impl<T: Component> Erase for T {
    const INFO: &'static ComponentInfo = &ComponentInfo {
        enableable: T::ENABLEABLE,
        reactions: Reactions::of::<T>(),
        staging: if T::DESCRIPTOR.copy.is_some() && !T::DESCRIPTOR.transient {
            None
        } else {
            Some(new_staged::<T>)
        },
        ..ComponentInfo::new::<T, T>(Kind::Row(|value| value.cast::<T>()), &T::DESCRIPTOR)
    };
}

impl<T: SharedComponent> Erase for Shared<T> {
    const INFO: &'static ComponentInfo =
        &ComponentInfo::new::<Self, T>(Kind::Shared(|value| value.cast::<Self>()), &T::DESCRIPTOR);
}

impl<T: ChunkComponent> Erase for PerChunk<T> {
    const INFO: &'static ComponentInfo = &ComponentInfo {
        chunk_value_bytes: size_of::<Option<T>>(),
        ..ComponentInfo::new::<Self, T>(Kind::Chunk(new_chunk_values::<T>), &T::DESCRIPTOR)
    };
}

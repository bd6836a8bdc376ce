//! The type-erased form of a component type, on which the rest of the storage works.

use std::alloc::Layout;
use std::any::{TypeId, type_name};

use crate::events::log::Logs;
use crate::layout::chunk_values::{ChunkValues, new_chunk_values};
use crate::state::staged::{Staged, new_staged};
use crate::types::payload::{DropFn, drop_fn};
use crate::types::value::{SharedValue, Value};
use crate::{ChunkComponent, Component, Description, PerChunk, Shared, SharedComponent};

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
    pub(crate) drop: Option<DropFn>,
    pub(crate) kind: Kind,
    pub(crate) enableable: bool,
    pub(crate) transient: bool,
    pub(crate) logs: Logs,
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
    Chunk(fn() -> Box<dyn ChunkValues>),
}

impl ComponentInfo {
    const fn new<T: 'static, Value>(kind: Kind, description: &Description<Value>) -> Self {
        let Description { name, transient, version, .. } = *description;
        Self {
            type_id: TypeId::of::<T>(),
            rust_name: type_name::<T>,
            name,
            layout: Layout::new::<T>(),
            drop: drop_fn::<T>(),
            kind,
            enableable: false,
            transient,
            logs: Logs::NONE,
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

    pub(crate) fn is_child_of(&self) -> bool {
        self.type_id == TypeId::of::<crate::ChildOf>()
    }

    /// Bytes per row in a table: none for tags, shared components and chunk components.
    pub(crate) fn stride(&self) -> usize {
        if self.is_row() { self.layout.size() } else { 0 }
    }

    /// Whether losing the component takes more than forgetting its bytes.
    pub(crate) fn needs_retiring(&self) -> bool {
        self.is_row() && (self.drop.is_some() || self.logs.removed.is_some() || self.is_child_of())
    }
}

impl<T: Component> Erase for T {
    const INFO: &'static ComponentInfo = &ComponentInfo {
        enableable: T::ENABLEABLE,
        logs: Logs::of::<T>(),
        staging: if T::DESCRIPTION.copy.is_some() && !T::DESCRIPTION.transient {
            None
        } else {
            Some(new_staged::<T>)
        },
        ..ComponentInfo::new::<T, T>(Kind::Row(|value| value.cast::<T>()), &T::DESCRIPTION)
    };
}

impl<T: SharedComponent> Erase for Shared<T> {
    const INFO: &'static ComponentInfo =
        &ComponentInfo::new::<Self, T>(Kind::Shared(|value| value.cast::<Self>()), &T::DESCRIPTION);
}

impl<T: ChunkComponent> Erase for PerChunk<T> {
    const INFO: &'static ComponentInfo = &ComponentInfo {
        chunk_value_bytes: size_of::<Option<T>>(),
        ..ComponentInfo::new::<Self, T>(Kind::Chunk(new_chunk_values::<T>), &T::DESCRIPTION)
    };
}

//! The type-erased forms of component and bundle types, on which the rest of the storage works.

use std::alloc::Layout;
use std::any::{TypeId, type_name};
use std::hash::BuildHasher;
use std::marker::PhantomData;

use bumpalo::Bump;
use hashbrown::DefaultHashBuilder;

use super::chunk_values::ChunkValues;
use super::component::Require;
use super::descriptor::Descriptor;
use super::reactions::Reactions;
use crate::base::erased::{AnySlice, Owned};
use crate::base::memory::{DropFn, drop_fn};
use crate::base::type_key::TypeKey;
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

/// A descriptor, with how the storage keeps the values.
pub struct ComponentInfo {
    /// Of `T`, `Shared<T>` or `PerChunk<T>`, as are the name and the layout.
    pub(crate) type_id: TypeKey,
    pub(crate) rust_name: fn() -> &'static str,
    pub(crate) layout: Layout,
    /// Of `T`.
    pub(crate) descriptor: &'static Descriptor,
    pub(crate) kind: Kind,
    pub(crate) enableable: bool,
    /// Whether a value may be changed where it lies, and not only by inserting another.
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    pub(crate) is_mutable: bool,
    pub(crate) transient: bool,
    pub(crate) reactions: Reactions,
    pub(crate) requirements: Option<fn(&mut Requirements<'_, '_>)>,
    /// Lists the components that it requires directly, and makes no value.
    #[cfg_attr(not(feature = "serde"), expect(dead_code))]
    pub(crate) required: fn(&mut Vec<&'static ComponentInfo>),
    /// The bundles of just this component: switched off, and on.
    pub(crate) alone: [BundleType; 2],
}

/// Where the values live.
#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Row,
    Shared(Interning),
    /// Makes room for the values of so many chunks, each of so many bytes.
    Chunk(fn(usize) -> ChunkValues, #[cfg_attr(not(feature = "serde"), expect(dead_code))] usize),
}

/// How equal shared values are found.
#[derive(Clone, Copy)]
pub(crate) struct Interning {
    pub(crate) hash: fn(AnySlice<'_>, &DefaultHashBuilder) -> u64,
    pub(crate) equals: fn(AnySlice<'_>, AnySlice<'_>) -> bool,
}

/// Makes the values of required components, for an entity that lacks them.
pub(crate) struct Requirements<'a, 'arena> {
    pub(crate) arena: &'arena Bump,
    pub(crate) has: &'a dyn Fn(TypeId) -> bool,
    /// Those that the entity is getting.
    pub(crate) components: Vec<&'static ComponentInfo>,
    pub(crate) take: &'a mut dyn FnMut(Owned<'arena>, &'static ComponentInfo),
}

impl Require for Requirements<'_, '_> {
    fn require<T: Component>(&mut self, make: impl FnOnce() -> T) {
        let type_id = TypeId::of::<T>();
        if !(self.has)(type_id) && self.components.iter().all(|it| it.type_id != type_id) {
            self.components.push(T::INFO);
            (self.take)(Owned::in_arena(self.arena, make()), T::INFO);
        }
    }
}

impl Require for Vec<&'static ComponentInfo> {
    fn require<T: Component>(&mut self, _make: impl FnOnce() -> T) {
        self.push(T::INFO);
    }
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
    /// Tells apart those that are made at run time, which share a `type_id`. Zero for the others.
    pub(crate) serial: u32,
    pub(crate) rust_name: fn() -> &'static str,
    /// Takes the `serial`.
    pub(crate) parts: fn(u32) -> Vec<Part>,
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
            serial: 0,
            parts: |_| vec![Part { info: T::INFO, offset: 0, enabled: ENABLED }],
            drop: drop_fn::<T>(),
        }
    }
}

impl ComponentInfo {
    pub(super) const fn new<T: Erase>(kind: Kind, descriptor: &'static Descriptor) -> Self {
        Self {
            type_id: TypeKey::of::<T>(),
            rust_name: type_name::<T>,
            layout: Layout::new::<T>(),
            descriptor,
            kind,
            enableable: false,
            is_mutable: false,
            transient: descriptor.transient,
            reactions: Reactions::untracked::<T>(matches!(kind, Kind::Shared(_))),
            requirements: None,
            required: |_| {},
            alone: [
                BundleType::alone::<T, SwitchedOff<T>, false>(),
                BundleType::alone::<T, T, true>(),
            ],
        }
    }

    /// What messages call it: its Rust name, if it has one.
    pub(crate) fn type_name(&self) -> &'static str {
        self.type_id.record().map_or_else(self.rust_name, |record| record.name())
    }

    pub(crate) fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Row)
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
        is_mutable: T::MUTABLE,
        reactions: Reactions::of::<T>(),
        requirements: if T::HAS_REQUIREMENTS { Some(|list| T::requirements(list)) } else { None },
        required: if T::HAS_REQUIREMENTS { |list| T::requirements(list) } else { |_| {} },
        ..ComponentInfo::new::<T>(Kind::Row, T::DESCRIPTOR)
    };
}

impl<T: SharedComponent> Erase for Shared<T> {
    const INFO: &'static ComponentInfo = &ComponentInfo::new::<Self>(
        Kind::Shared(Interning {
            hash: |value, hasher| hasher.hash_one(value.downcast::<T>()),
            equals: |one, other| one.downcast::<T>() == other.downcast(),
        }),
        T::DESCRIPTOR,
    );
}

impl<T: ChunkComponent> Erase for PerChunk<T> {
    const INFO: &'static ComponentInfo = &ComponentInfo::new::<Self>(
        Kind::Chunk(ChunkValues::new::<T>, size_of::<Option<T>>()),
        T::DESCRIPTOR,
    );
}

//! The kinds of component: one value per entity, per group of chunks, or per chunk.

use std::fmt;
use std::hash::Hash;
use std::marker::PhantomData;

use super::descriptor::DescriptorOf;
use super::hooks::Hooks;

/// Data of which each entity has its own value. Derive it for any `Send + Sync + 'static` type.
///
/// | `#[component(...)]` | Effect |
/// |---|---|
/// | `name = "..."` | The stable name, unique in a world. By default, the type's own name. |
/// | `enableable` | A bit per entity turns it on and off; see [`Enableable`]. |
/// | `track_added` | Each gain is an [`Added`](crate::Added) event. |
/// | `track_removed` | Each loss is a [`Removed`](crate::Removed) event. |
/// | `on_add = f`, `on_replace = f`, `on_remove = f` | Hooks; see `DeferredWorld`. |
/// | `transient` | The value is no part of the state: not hashed, [restored](crate::World::restore) or saved. |
/// | `version = N` | The version of its saved form, 1 by default; raise it when the fields change. |
///
/// `#[require(A, B = expression)]` names components that are inserted with this one, in the same
/// move, unless the entity or the bundle has them. One with no expression gets its `Default`. What
/// those require comes too, and the nearest requirement wins. They can be removed afterwards, and a
/// prefab, a restore and a load bring back just what the entity had.
///
/// A generic type gets its arguments added to the name: `Timer<Spell>`. To keep Rust names out of
/// it, give an expression for the whole name, such as `name = format!("Timer<{}>", T::NAME)`. The
/// version may be a constant expression too.
///
/// What the engine can do with a component, resource or event follows from the traits that the
/// derive sees it implement:
///
/// | Trait | Needed for |
/// |---|---|
/// | `Clone` | snapshots, forks and prefabs; `Copy` columns are copied in bulk, and only if changed |
/// | `Hash`, or else `Serialize` | the state hash |
/// | `Serialize` and `Deserialize` | saves |
/// | `Default` | a transient component in a restore, a load or a prefab |
/// | `Debug` | values in [`World::inspect`](crate::World::inspect) |
///
/// A struct with no fields needs none of them. For a generic type only the bounds on its own
/// parameters count: write `struct Timer<T: Clone>`. The derive warns where one is missing:
///
/// ```compile_fail
/// #![deny(deprecated)]
/// #[derive(throng::Component, Clone)]
/// struct Timer<T>(T);
/// ```
///
/// ```
/// #![deny(deprecated)]
/// #[derive(throng::Component, Clone)]
/// struct Timer<T: Clone>(T);
/// ```
///
/// `#[entities]` marks a field that holds entity handles; see [`MapEntities`](crate::MapEntities).
/// A type from another crate becomes a component inside a newtype:
///
/// ```
/// # use throng::prelude::*;
/// use std::time::Duration;
///
/// #[derive(Component)]
/// struct Cooldown(Duration);
///
/// let mut world = World::new();
/// let sword = world.spawn(Cooldown(Duration::from_secs(2)));
/// assert_eq!(world.get::<Cooldown>(sword).unwrap().0.as_secs(), 2);
/// ```
///
/// # Transient components
///
/// Which entities have one is part of the state, and so is its enable bit. Only the value is left
/// out. A transient chunk component is `None` after a restore, a fork or a load. A shared component
/// cannot be transient, because its value decides the order of rows.
///
/// # Clashing names
///
/// Two types with one stable name panic when a schedule that names them is prepared. A type that
/// only commands name is checked at its first use.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a component",
    note = "add `#[derive(Component)]`; wrap a type from another crate in a struct of your own",
    note = "a shared component is spawned as `Shared(value)`, read as `&Shared<T>` and changed by inserting it"
)]
pub trait Component: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DESCRIPTOR: DescriptorOf<Self>;
    #[doc(hidden)]
    const ENABLEABLE: bool = false;
    #[doc(hidden)]
    const TRACK_ADDED: bool = false;
    #[doc(hidden)]
    const TRACK_REMOVED: bool = false;
    /// False where the engine has to see every change.
    #[doc(hidden)]
    const MUTABLE: bool = true;
    #[doc(hidden)]
    const HOOKS: Hooks<Self> = Hooks::NONE;
    #[doc(hidden)]
    const HAS_REQUIREMENTS: bool = false;

    #[doc(hidden)]
    fn requirements(_list: &mut impl Require) {}

    /// Stops the build unless gains, or else losses, are tracked. The derive names the type.
    #[doc(hidden)]
    fn require_tracking<const ADDED: bool>() {
        const {
            let is_tracked = if ADDED { Self::TRACK_ADDED } else { Self::TRACK_REMOVED };
            assert!(is_tracked, "the gains and losses of this component are not tracked");
        }
    }
}

/// Takes the components that another one requires, each with the function that makes it.
#[doc(hidden)]
pub trait Require {
    fn require<T: Component>(&mut self, make: impl FnOnce() -> T);
}

/// Stops the build if `T` may only be changed by inserting it.
#[inline(always)]
pub(crate) fn require_mutable<T: Component>() {
    const { assert!(T::MUTABLE, "`ChildOf` cannot be borrowed mutably; insert a new one instead") }
}

/// Stops the build if `Enableable` was implemented by hand, which gives `T` no enable bits.
#[inline(always)]
pub(crate) const fn require_enable_bits<T: Enableable>() {
    const { assert!(T::ENABLEABLE, "use `#[component(enableable)]` instead of `impl Enableable`") }
}

/// A component marked `#[component(enableable)]`: it can be switched off without moving the entity.
///
/// Queries take a disabled component for an absent one. [`Toggle`](crate::Toggle) reaches it in
/// either state, and later systems of the same tick see the switch.
///
/// `With` and `Without` of an enableable component do not keep two queries apart, because the bit
/// may change between them.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// #[component(enableable)]
/// struct Burning;
///
/// let mut world = World::new();
/// let tree = world.spawn(Disabled(Burning));
/// assert_eq!(world.query::<&Burning>().count(), 0);
///
/// world.query_mut::<Toggle<Burning>>().par_for_each(|mut burning| burning.set_enabled(true));
/// assert_eq!(world.query::<&Burning>().count(), 1);
/// assert!(world.is_enabled::<Burning>(tree));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be enabled and disabled",
    note = "add `#[component(enableable)]` below its `#[derive(Component)]`"
)]
pub trait Enableable: Component {}

/// In a bundle: an [`Enableable`] component that starts switched off.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Disabled<T>(pub T);

/// Data that is stored once for all entities with an equal value; see [`Shared`].
///
/// The derive takes the options `name` and `version`, and `#[entities]`, as that of [`Component`] does.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a shared component",
    note = "add `#[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]`"
)]
pub trait SharedComponent: Clone + Eq + Hash + Send + Sync + 'static {
    #[doc(hidden)]
    const DESCRIPTOR: DescriptorOf<Self>;
}

/// A [`SharedComponent`] in a bundle, a filter or (as `&Shared<T>`) a query.
///
/// All entities of a chunk have the same value. Inserting another value moves the entity to
/// another chunk of the same archetype. Each value in use costs at least one chunk, so share what
/// many entities have in common.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(SharedComponent, Clone, Debug, PartialEq, Eq, Hash)]
/// struct Team(u8);
///
/// let mut world = World::new();
/// let spy = world.spawn(Shared(Team(1)));
/// world.spawn(Shared(Team(2)));
/// world.insert(spy, Shared(Team(2))).unwrap();
///
/// assert_eq!(world.query::<&Shared<Team>>().get(spy), Ok(&Team(2)));
/// assert_eq!(world.query::<Entity>().sharing(&Team(2)).count(), 2);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Shared<T>(pub T);

/// A summary of the entities in one chunk, such as their bounds; see [`PerChunk`].
///
/// The derive takes the options `name`, `version` and `transient`, as that of [`Component`] does.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a chunk component",
    note = "add `#[derive(ChunkComponent)]`"
)]
pub trait ChunkComponent: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DESCRIPTOR: DescriptorOf<Self>;
}

/// A [`ChunkComponent`] in a bundle, a filter or (as `&PerChunk<T>` or `&mut PerChunk<T>`) a query.
///
/// The value belongs to the chunk and never travels with an entity. It is `None` until a chunk
/// pass sets it, and **it is dropped whenever a row enters or leaves the chunk**, so it never
/// describes other entities than the ones it was computed from. To a query that writes the value,
/// [`Changed`](crate::Changed) reports such a chunk whole, for every component. Per-entity passes
/// can read the value but not write it.
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Component)]
/// struct Height(u32);
/// #[derive(ChunkComponent)]
/// struct Tallest(u32);
///
/// let mut world = World::new();
/// let oak = world.spawn((Height(30), PerChunk::<Tallest>::new()));
/// world.query_mut::<(&Height, &mut PerChunk<Tallest>)>().for_each_chunk(|(heights, tallest)| {
///     *tallest = heights.iter().map(|height| height.0).max().map(Tallest);
/// });
/// assert_eq!(world.query::<&PerChunk<Tallest>>().get(oak).unwrap().unwrap().0, 30);
///
/// world.spawn((Height(90), PerChunk::<Tallest>::new()));
/// assert!(world.query::<&PerChunk<Tallest>>().get(oak).unwrap().is_none());
/// ```
pub struct PerChunk<T>(PhantomData<fn() -> T>);

impl<T> PerChunk<T> {
    /// The bundle element that gives the entity's chunk room for a `T`.
    pub const fn new() -> Self {
        Self(PhantomData)
    }
}

impl<T> Default for PerChunk<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Clone for PerChunk<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PerChunk<T> {}

impl<T> fmt::Debug for PerChunk<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PerChunk<{}>", std::any::type_name::<T>())
    }
}

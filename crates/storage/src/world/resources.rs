//! Resources: values of which a world has one for each type.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use crate::batch::graveyard::Graveyard;
use crate::cell::AccessCell;
#[cfg(feature = "serde")]
use crate::encoding::values::ValueWriter;
use crate::types::description::{Names, short_name};
use crate::{Description, SnapshotError, StateHasher, Unhashable, World};

/// Data that belongs to the whole world, or (as a `Local`) to one system. Derive it for any
/// `Send + Sync + 'static` type; `#[resource(...)]` takes `name`, `version` and `transient`,
/// as for a [`Component`](crate::Component).
///
/// ```
/// # use throng::prelude::*;
/// #[derive(Resource)]
/// struct Score(u32);
///
/// let mut world = World::new();
/// world.insert_resource(Score(1));
/// world.resource_mut::<Score>().0 += 1;
/// assert_eq!(world.resource::<Score>().0, 2);
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a resource",
    note = "add `#[derive(Resource)]`; wrap a type from another crate in a struct of your own"
)]
pub trait Resource: Sized + Send + Sync + 'static {
    #[doc(hidden)]
    const DESCRIPTION: Description<Self>;
}

// So that a counter or a flag can be a system's `Local` as it is.
macro_rules! plain_resources {
    ($($type:ty),*) => {$(
        impl Resource for $type {
            const DESCRIPTION: Description<Self> = crate::describe!(Self, short_name::<Self>, false, 1, None);
        }
    )*};
}

plain_resources!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

#[derive(Default)]
pub(crate) struct Resources {
    /// An entry stays when its resource is removed, as the type keeps its name.
    entries: Vec<(String, Option<Box<dyn AnyResource>>)>,
    indices: HashMap<TypeId, usize>,
    names: Names,
    pub(crate) history: History,
    /// Whether the world has been saved, or has had its state replaced.
    is_past_set_up: AtomicBool,
}

/// What tells a resource that is new in the game from one that a saved world did not have just
/// then. It has no effect on a tick, so it is copied and saved, but not hashed.
#[derive(Clone, Default)]
pub(crate) struct History {
    /// The names of those that were inserted before the game began.
    set_up: Arc<BTreeSet<String>>,
    /// The names of those that were removed at some time.
    pub(crate) removed: Arc<BTreeSet<String>>,
}

fn note(names: &mut Arc<BTreeSet<String>>, name: &str) {
    if !names.contains(name) {
        Arc::make_mut(names).insert(name.to_owned());
    }
}

/// A resource, or a system's `Local`, in its cell.
pub(crate) trait AnyResource: Any + Send + Sync {
    fn is_transient(&self) -> bool;
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable>;
    fn duplicate(&self) -> Result<Box<dyn AnyResource>, SnapshotError>;
    /// The place of its type among a world's resources. Panics if the name is taken.
    fn index_in(&self, resources: &mut Resources) -> usize;
    #[cfg(feature = "serde")]
    fn saved(
        &self,
        writer: &mut ValueWriter,
    ) -> Result<crate::save::format::SavedValue, crate::SaveError>;
}

impl<R: Resource> AnyResource for AccessCell<R> {
    fn is_transient(&self) -> bool {
        R::DESCRIPTION.transient
    }

    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        R::DESCRIPTION.hash_state(self.get(), hasher)
    }

    fn duplicate(&self) -> Result<Box<dyn AnyResource>, SnapshotError> {
        Ok(Box::new(Self::new(R::DESCRIPTION.duplicate(self.get())?)))
    }

    fn index_in(&self, resources: &mut Resources) -> usize {
        resources.index_of::<R>()
    }

    #[cfg(feature = "serde")]
    fn saved(
        &self,
        writer: &mut ValueWriter,
    ) -> Result<crate::save::format::SavedValue, crate::SaveError> {
        let bytes = R::DESCRIPTION.saved(self.get(), writer)?;
        Ok(crate::save::format::SavedValue { of_type: R::DESCRIPTION.saved_type(), bytes })
    }
}

impl Resources {
    fn index_of<R: Resource>(&mut self) -> usize {
        *self.indices.entry(TypeId::of::<R>()).or_insert_with(|| {
            let name = (R::DESCRIPTION.name)();
            self.names.claim("resource", &name, type_name::<R>());
            self.entries.push((name, None));
            self.entries.len() - 1
        })
    }

    #[inline]
    pub(crate) fn cell<R: Resource>(&self) -> Option<&AccessCell<R>> {
        self.cell_at(ResourceIndex(*self.indices.get(&TypeId::of::<R>())?))
    }

    #[inline]
    pub(crate) fn cell_at<R: Resource>(&self, index: ResourceIndex) -> Option<&AccessCell<R>> {
        (self.entries[index.0].1.as_deref()? as &dyn Any).downcast_ref()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &dyn AnyResource)> {
        self.entries.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_deref()?)))
    }

    /// Those that are not transient, by name.
    pub(crate) fn state(&self) -> Vec<(&str, &dyn AnyResource)> {
        let mut state: Vec<_> = self.iter().filter(|(_, value)| !value.is_transient()).collect();
        state.sort_unstable_by_key(|(name, _)| *name);
        state
    }

    /// Replaces those that are not transient.
    pub(crate) fn replace_state(&mut self, state: ResourceState, graveyard: &mut Graveyard) {
        let ResourceState { values, history, kept } = state;
        for (_, value) in self.entries.iter_mut().filter(|(name, _)| !kept.contains(name)) {
            graveyard.bury(value.take_if(|value| !value.is_transient()));
        }
        values.into_iter().for_each(|value| graveyard.bury(self.insert(value)));
        if !Arc::ptr_eq(&self.history.set_up, &history.set_up) {
            history.set_up.iter().for_each(|name| note(&mut self.history.set_up, name));
        }
        self.history.removed = history.removed;
        self.end_set_up();
    }

    pub(crate) fn duplicate_state(&self) -> Result<ResourceState, SnapshotError> {
        let values = self.state().iter().map(|it| it.1.duplicate()).collect::<Result<_, _>>()?;
        Ok(ResourceState { values, history: self.history.clone(), kept: Vec::new() })
    }

    /// The state after a load. It keeps what the game has set up and the saved world never had.
    #[cfg(feature = "serde")]
    pub(crate) fn loaded_state(
        &self,
        values: Vec<Box<dyn AnyResource>>,
        removed: BTreeSet<String>,
    ) -> ResourceState {
        // Those that are in the save are replaced all the same.
        let kept = self.history.set_up.difference(&removed).cloned().collect();
        ResourceState {
            values,
            history: History { removed: removed.into(), ..History::default() },
            kept,
        }
    }

    /// From now on, a new resource counts as one that arose in play.
    pub(crate) fn end_set_up(&self) {
        self.is_past_set_up.store(true, Relaxed);
    }

    pub(crate) fn insert(&mut self, value: Box<dyn AnyResource>) -> Option<Box<dyn AnyResource>> {
        let index = value.index_in(self);
        self.entries[index].1.replace(value)
    }
}

/// The resources of a snapshot or a save, ready to replace a world's.
pub(crate) struct ResourceState {
    pub(crate) values: Vec<Box<dyn AnyResource>>,
    history: History,
    /// The names of the world's own that stay.
    kept: Vec<String>,
}

/// Where a world keeps the resource of one type, if it has one. That never changes.
#[derive(Clone, Copy)]
pub struct ResourceIndex(usize);

impl ResourceIndex {
    /// Panics if `R` has another resource's name.
    pub fn of<R: Resource>(world: &mut World) -> Self {
        Self(world.resources.index_of::<R>())
    }

    /// `None` if the world lacks the resource, or the index is for another type.
    #[inline]
    pub fn get<R: Resource>(self, world: &World) -> Option<&R> {
        world.resources.cell_at(self).map(AccessCell::get)
    }
}

fn unbox<R: Resource>(value: Box<dyn AnyResource>) -> Option<R> {
    (value as Box<dyn Any>).downcast::<AccessCell<R>>().ok().map(|cell| cell.into_inner())
}

impl World {
    /// Adds a resource, and returns the one that it replaces.
    pub fn insert_resource<R: Resource>(&mut self, resource: R) -> Option<R> {
        let resources = &mut self.resources;
        if self.tick == 0 && !*resources.is_past_set_up.get_mut() {
            note(&mut resources.history.set_up, &(R::DESCRIPTION.name)());
        }
        unbox(resources.insert(Box::new(AccessCell::new(resource)))?)
    }

    /// Takes a resource out of the world.
    pub fn remove_resource<R: Resource>(&mut self) -> Option<R> {
        let index = *self.resources.indices.get(&TypeId::of::<R>())?;
        let (name, entry) = &mut self.resources.entries[index];
        let value = entry.take()?;
        if !R::DESCRIPTION.transient {
            note(&mut self.resources.history.removed, name);
        }
        unbox(value)
    }

    /// The resource, if the world has it.
    #[inline]
    pub fn get_resource<R: Resource>(&self) -> Option<&R> {
        self.resources.cell().map(AccessCell::get)
    }

    /// The resource, if the world has it.
    #[inline]
    pub fn get_resource_mut<R: Resource>(&mut self) -> Option<&mut R> {
        let index = *self.resources.indices.get(&TypeId::of::<R>())?;
        let value: &mut dyn Any = self.resources.entries[index].1.as_deref_mut()?;
        value.downcast_mut().map(AccessCell::get_mut)
    }

    /// The resource. Panics if the world lacks it.
    #[inline]
    #[track_caller]
    pub fn resource<R: Resource>(&self) -> &R {
        let Some(resource) = self.get_resource() else { missing(type_name::<R>()) };
        resource
    }

    /// The resource. Panics if the world lacks it.
    #[inline]
    #[track_caller]
    pub fn resource_mut<R: Resource>(&mut self) -> &mut R {
        let Some(resource) = self.get_resource_mut() else { missing(type_name::<R>()) };
        resource
    }
}

#[cold]
#[track_caller]
fn missing(resource: &str) -> ! {
    panic!("the world has no resource `{resource}`; add it with `World::insert_resource`");
}

//! Resources: values of which a world has one for each type.

use std::any::{Any, TypeId, type_name};
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashMap;

use super::part::{Hashes, StatePart};
#[cfg(feature = "serde")]
use crate::SaveError;
use crate::base::drops::PendingDrops;
use crate::base::hasher::StateHasher;
use crate::base::memory::AccessCell;
#[cfg(feature = "serde")]
use crate::encoding::values::ValueWriter;
use crate::types::description::Names;
#[cfg(feature = "serde")]
use crate::types::saved::SavedValue;
use crate::{Resource, SnapshotError, Unhashable};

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
    fn saved(&self, writer: &mut ValueWriter) -> Result<SavedValue, SaveError>;
}

impl<R: Resource> AnyResource for AccessCell<R> {
    fn is_transient(&self) -> bool {
        R::DESCRIPTOR.transient
    }

    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        R::DESCRIPTOR.hash_state(self.get(), hasher)
    }

    fn duplicate(&self) -> Result<Box<dyn AnyResource>, SnapshotError> {
        Ok(Box::new(Self::new(R::DESCRIPTOR.duplicate(self.get())?)))
    }

    fn index_in(&self, resources: &mut Resources) -> usize {
        resources.index_of::<R>()
    }

    #[cfg(feature = "serde")]
    fn saved(&self, writer: &mut ValueWriter) -> Result<SavedValue, SaveError> {
        let bytes = R::DESCRIPTOR.saved(self.get(), writer)?;
        Ok(SavedValue { of_type: R::DESCRIPTOR.saved_type(), bytes })
    }
}

impl Resources {
    pub(crate) fn index_of<R: Resource>(&mut self) -> usize {
        *self.indices.entry(TypeId::of::<R>()).or_insert_with(|| {
            let name = (R::DESCRIPTOR.name)();
            self.names.claim("resource", &name, type_name::<R>());
            self.entries.push((name, None));
            self.entries.len() - 1
        })
    }

    pub(crate) fn put<R: Resource>(
        &mut self,
        resource: R,
        is_before_first_tick: bool,
    ) -> Option<R> {
        if is_before_first_tick && !*self.is_past_set_up.get_mut() {
            note(&mut self.history.set_up, &(R::DESCRIPTOR.name)());
        }
        unbox(self.insert(Box::new(AccessCell::new(resource)))?)
    }

    pub(crate) fn remove<R: Resource>(&mut self) -> Option<R> {
        let index = *self.indices.get(&TypeId::of::<R>())?;
        let (name, entry) = &mut self.entries[index];
        let value = entry.take()?;
        if !R::DESCRIPTOR.transient {
            note(&mut self.history.removed, name);
        }
        unbox(value)
    }

    #[inline]
    pub(crate) fn get_mut<R: Resource>(&mut self) -> Option<&mut R> {
        let index = *self.indices.get(&TypeId::of::<R>())?;
        let value: &mut dyn Any = self.entries[index].1.as_deref_mut()?;
        value.downcast_mut().map(AccessCell::get_mut)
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

impl StatePart for Resources {
    type State = ResourceState;

    fn hash_state(&self, hashes: &mut Hashes) -> Result<(), Unhashable> {
        self.state().into_iter().try_for_each(|(name, resource)| {
            hashes.add(format!("resource `{name}`"), |hasher| resource.hash_state(hasher))
        })
    }

    fn copy_state(&self) -> Result<ResourceState, SnapshotError> {
        let values = self.state().iter().map(|it| it.1.duplicate()).collect::<Result<_, _>>()?;
        Ok(ResourceState { values, history: self.history.clone(), kept: Vec::new() })
    }

    fn claim_names(&mut self, state: &ResourceState) {
        state.values.iter().for_each(|value| _ = value.index_in(self));
    }

    fn replace_state(&mut self, state: ResourceState, drops: &mut PendingDrops) {
        let ResourceState { values, history, kept } = state;
        for (_, value) in self.entries.iter_mut().filter(|(name, _)| !kept.contains(name)) {
            drops.push(value.take_if(|value| !value.is_transient()));
        }
        values.into_iter().for_each(|value| drops.push(self.insert(value)));
        if !Arc::ptr_eq(&self.history.set_up, &history.set_up) {
            history.set_up.iter().for_each(|name| note(&mut self.history.set_up, name));
        }
        self.history.removed = history.removed;
        self.end_set_up();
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
pub struct ResourceIndex(pub(crate) usize);

fn unbox<R: Resource>(value: Box<dyn AnyResource>) -> Option<R> {
    (value as Box<dyn Any>).downcast::<AccessCell<R>>().ok().map(|cell| cell.into_inner())
}

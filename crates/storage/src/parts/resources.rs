//! Resources: values of which a world has one for each type.

use std::any::TypeId;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

#[cfg(feature = "serde")]
use super::global::{Global, GlobalKind};
use super::part::{Hashes, StatePart};
use crate::base::erased::PendingDrops;
use crate::base::memory::AccessCell;
use crate::base::type_map::TypeMap;
use crate::types::descriptor::Descriptor;
use crate::types::names::Names;
use crate::types::value::Value;
#[cfg(feature = "serde")]
use crate::types::{catalog::Loader, input::SavedValue};
#[cfg(feature = "serde")]
use crate::{LoadError, SaveError, encoding::values::ValueWriter};
use crate::{Resource, SnapshotError, Unhashable};

#[derive(Default)]
pub(crate) struct Resources {
    /// An entry stays when its resource is removed, as the type keeps its name.
    entries: Vec<(String, Option<Value>)>,
    indices: TypeMap<usize>,
    names: Names,
    history: History,
    /// Whether the world has been saved, or has had its state replaced.
    is_past_set_up: AtomicBool,
}

/// What tells a resource that is new in the game from one that a saved world did not have just
/// then. It has no effect on a tick, so it is copied and saved, but not hashed.
#[derive(Clone, Default)]
struct History {
    /// The names of those that were inserted before the game began.
    set_up: Arc<BTreeSet<String>>,
    /// The names of those that were removed at some time.
    removed: Arc<BTreeSet<String>>,
}

fn note(names: &mut Arc<BTreeSet<String>>, name: &str) {
    if !names.contains(name) {
        Arc::make_mut(names).insert(name.to_owned());
    }
}

impl Resources {
    /// The place of a type among the resources. Panics if its name is taken.
    pub(crate) fn index_of(&mut self, descriptor: &Descriptor) -> usize {
        *self.indices.entry(descriptor.type_id).or_insert_with(|| {
            let name = (descriptor.name)();
            self.names.claim("resource", &name, (descriptor.rust_name)());
            self.entries.push((name, None));
            self.entries.len() - 1
        })
    }

    pub(crate) fn name_of(&mut self, descriptor: &Descriptor) -> &str {
        let index = self.index_of(descriptor);
        &self.entries[index].0
    }

    pub(crate) fn put<R: Resource>(
        &mut self,
        resource: R,
        is_before_first_tick: bool,
    ) -> Option<R> {
        if is_before_first_tick && !*self.is_past_set_up.get_mut() {
            note(&mut self.history.set_up, &(R::DESCRIPTOR.name)());
        }
        Some(self.insert(Value::new(resource))?.boxed.take())
    }

    pub(crate) fn remove<R: Resource>(&mut self) -> Option<R> {
        let index = *self.indices.get(&TypeId::of::<R>())?;
        let (name, entry) = &mut self.entries[index];
        let mut value = entry.take()?;
        if !R::DESCRIPTOR.transient {
            note(&mut self.history.removed, name);
        }
        Some(value.boxed.take())
    }

    #[inline]
    pub(crate) fn get_mut<R: Resource>(&mut self) -> Option<&mut R> {
        let index = *self.indices.get(&TypeId::of::<R>())?;
        self.entries[index].1.as_mut()?.boxed.downcast_mut()?.first_mut()
    }

    #[inline]
    pub(crate) fn cell<R: Resource>(&self) -> Option<&AccessCell<R>> {
        self.cell_at(ResourceIndex(*self.indices.get(&TypeId::of::<R>())?))
    }

    #[inline]
    pub(crate) fn cell_at<R: Resource>(&self, index: ResourceIndex) -> Option<&AccessCell<R>> {
        self.entries[index.0].1.as_ref()?.cell()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries.iter().filter_map(|(name, value)| Some((name.as_str(), value.as_ref()?)))
    }

    /// Those that are not transient, by name.
    fn state(&self) -> Vec<(&str, &Value)> {
        let mut state: Vec<_> =
            self.iter().filter(|(_, value)| !value.descriptor.transient).collect();
        state.sort_unstable_by_key(|(name, _)| *name);
        state
    }

    /// From now on, a new resource counts as one that arose in play.
    pub(crate) fn end_set_up(&self) {
        self.is_past_set_up.store(true, Relaxed);
    }

    pub(crate) fn insert(&mut self, value: Value) -> Option<Value> {
        let index = self.index_of(value.descriptor);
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
        state.values.iter().for_each(|value| _ = self.index_of(value.descriptor));
    }

    fn replace_state(&mut self, state: ResourceState, drops: &mut PendingDrops) {
        let ResourceState { values, history, kept } = state;
        for (_, value) in self.entries.iter_mut().filter(|(name, _)| !kept.contains(name)) {
            drops.push(value.take_if(|value| !value.descriptor.transient));
        }
        values.into_iter().for_each(|value| drops.push(self.insert(value)));
        if !Arc::ptr_eq(&self.history.set_up, &history.set_up) {
            history.set_up.iter().for_each(|name| note(&mut self.history.set_up, name));
        }
        self.history.removed = history.removed;
        self.end_set_up();
    }

    /// The values, and the names of those that were removed at some time.
    #[cfg(feature = "serde")]
    type Saved = (Vec<SavedValue>, Vec<String>);

    #[cfg(feature = "serde")]
    fn save(&self, writer: &mut ValueWriter) -> Result<Self::Saved, SaveError> {
        let values = self.state().iter().map(|it| it.1.saved(writer)).collect::<Result<_, _>>()?;
        Ok((values, self.history.removed.iter().cloned().collect()))
    }

    /// It keeps what the game has set up and the saved world never had.
    #[cfg(feature = "serde")]
    fn load(
        &self,
        (saved, removed): Self::Saved,
        loader: &Loader<'_>,
    ) -> Result<ResourceState, LoadError> {
        loader.catalog.refuse_repeats("resource", saved.iter().map(|it| &it.of_type))?;
        let values = saved.iter().filter_map(|it| loader.value(it).transpose());
        let removed = removed.iter().filter_map(|name| loader.catalog.current_name(name));
        let removed: BTreeSet<_> = removed.map(str::to_owned).collect();
        Ok(ResourceState {
            values: values.collect::<Result<_, _>>()?,
            // Those that are in the save are replaced all the same.
            kept: self.history.set_up.difference(&removed).cloned().collect(),
            history: History { removed: removed.into(), ..History::default() },
        })
    }

    #[cfg(feature = "serde")]
    fn list<'a>((values, _): &'a Self::Saved, globals: &mut Vec<Global<'a>>) {
        globals
            .extend(values.iter().map(|it| Global::of(GlobalKind::Resource, &it.of_type.name, it)));
    }
}

/// The resources of a snapshot or a save, ready to replace a world's.
pub(crate) struct ResourceState {
    values: Vec<Value>,
    history: History,
    /// The names of the world's own that stay.
    kept: Vec<String>,
}

/// Where a world keeps the resource of one type, if it has one. That never changes.
#[derive(Clone, Copy)]
pub struct ResourceIndex(pub(crate) usize);

//! What systems keep from tick to tick, as part of the world's state.
//!
//! A value is filed under a key that is the same in every run, and its system holds it on lease.
//! It ends with that system. In a fork, or after a load, each value waits for a system with its key.

use std::any::{Any, type_name};
use std::collections::BTreeMap;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use crate::cell::AccessCell;

use crate::world::resources::AnyResource;
use crate::{Resource, SnapshotError, World};

#[derive(Default)]
pub(crate) struct Slots {
    /// The change version at which each system last ran.
    pub(crate) last_runs: Leases<AtomicU64>,
    pub(crate) locals: Leases<dyn AnyResource>,
}

impl Slots {
    pub(crate) fn duplicate(&self) -> Result<Self, SnapshotError> {
        let last_runs = self
            .last_runs
            .iter()
            .map(|(key, it)| (key.to_owned(), Arc::new(it.load(Relaxed).into())));
        let locals =
            self.locals.iter().map(|(key, it)| Ok((key.to_owned(), it.duplicate()?.into())));
        Ok(Self { last_runs: last_runs.collect(), locals: locals.collect::<Result<_, _>>()? })
    }
}

/// Values by key, each with the system that has leased it.
pub(crate) struct Leases<T: ?Sized>(BTreeMap<String, (Arc<T>, Option<Holder>)>);

#[derive(Clone)]
struct Holder {
    key: Weak<str>,
    system: &'static str,
}

impl<T: ?Sized> Leases<T> {
    pub(crate) fn claim(&mut self, key: SlotKey, new: impl FnOnce() -> Arc<T>) -> Arc<T> {
        self.0.retain(|_, lease| is_live(lease));
        let lease = self.0.entry(key.key).or_insert_with(|| (new(), None));
        lease.1 = Some(key.holder);
        lease.0.clone()
    }

    /// Gives restored values back to the systems that have their keys, before those ask.
    pub(crate) fn bind(&mut self, keys: &SystemKeys) {
        for (key, (_, holder)) in self.0.iter_mut().filter(|(_, lease)| lease.1.is_none()) {
            let found = key.rsplit_once('/').and_then(|(system, _)| keys.0.get(system));
            *holder = found.map(|it| it.0.clone()).filter(Holder::is_alive);
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0
            .iter()
            .filter(|(_, lease)| is_live(lease))
            .map(|(key, lease)| (key.as_str(), &*lease.0))
    }

    pub(crate) fn by_system(&self) -> impl Iterator<Item = (Option<&'static str>, &T)> {
        let live = self.0.values().filter(|lease| is_live(lease));
        live.map(|(value, holder)| (holder.as_ref().map(|it| it.system), &**value))
    }
}

fn is_live<T: ?Sized>((_, holder): &(Arc<T>, Option<Holder>)) -> bool {
    holder.as_ref().is_none_or(Holder::is_alive)
}

impl Holder {
    fn is_alive(&self) -> bool {
        self.key.strong_count() > 0
    }
}

impl<T: ?Sized> Default for Leases<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: ?Sized> FromIterator<(String, Arc<T>)> for Leases<T> {
    fn from_iter<I: IntoIterator<Item = (String, Arc<T>)>>(values: I) -> Self {
        // Collecting into a tree would compile a sort for each type of iterator.
        let mut leases = Self::default();
        leases.0.extend(values.into_iter().map(|(key, value)| (key, (value, None))));
        leases
    }
}

/// The stable name of a system in one world, which no other gets while this lives.
pub struct SystemKey {
    key: Arc<str>,
    system: &'static str,
}

/// Names one value of one system: `system/part`.
pub struct SlotKey {
    key: String,
    holder: Holder,
}

impl SlotKey {
    pub(crate) fn system(&self) -> &'static str {
        self.holder.system
    }
}

/// The keys that systems hold, each with whether it is a stand-in for one that was taken. They
/// outlast restores, as the systems do.
#[derive(Default)]
pub(crate) struct SystemKeys(BTreeMap<String, (Holder, bool)>);

impl SystemKeys {
    /// A system whose key depends on which schedule came first, and so would not find its state in
    /// another world.
    pub(crate) fn ambiguous(&self) -> Option<&'static str> {
        self.0
            .values()
            .find(|(holder, is_stand_in)| *is_stand_in && holder.is_alive())
            .map(|it| it.0.system)
    }
}

impl SystemKey {
    /// Takes the key `wanted` for a system, or a stand-in if another schedule's system has it.
    pub fn new(world: &mut World, wanted: &str, system: &'static str) -> Self {
        let taken = &mut world.system_keys.0;
        taken.retain(|_, (holder, _)| holder.is_alive());
        let mut free = wanted.to_owned();
        while taken.contains_key(&free) {
            free.push('?');
        }
        let key = Self { key: free.as_str().into(), system };
        taken.insert(free, (key.holder(), *key.key != *wanted));
        key
    }

    fn holder(&self) -> Holder {
        Holder { key: Arc::downgrade(&self.key), system: self.system }
    }

    /// The key of one of the system's values.
    pub fn slot(&self, part: &str) -> SlotKey {
        SlotKey { key: format!("{}/{part}", self.key), holder: self.holder() }
    }

    /// The change version at which the system last ran.
    pub fn last_run(&self, world: &mut World) -> Arc<AtomicU64> {
        world.slots.last_runs.claim(self.slot("last run"), Arc::default)
    }
}

/// The value behind a system's `Local`.
pub struct LocalSlot<T>(pub(crate) Arc<AccessCell<T>>);

impl<T: Resource + Default> LocalSlot<T> {
    /// A value that is no part of any world.
    pub fn detached() -> Self {
        Self(Arc::new(AccessCell::new(T::default())))
    }

    /// The world's value for this key, or a new one. Panics if that is of another type.
    #[track_caller]
    pub fn claim(world: &mut World, key: SlotKey) -> Self {
        let system = key.system();
        let value: Arc<dyn Any + Send + Sync> =
            world.slots.locals.claim(key, || Self::detached().0);
        Self(value.downcast().unwrap_or_else(|_| {
            panic!(
                "system `{system}` takes a `Local<{}>`, but the world holds another type under that \
                 system's name; give the system a new name with `named`",
                type_name::<T>()
            )
        }))
    }
}

//! When each resource that tracks its changes was last written.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

#[cfg(feature = "serde")]
use super::global::Global;
use super::part::{Hashes, StatePart};
use crate::base::erased::PendingDrops;
#[cfg(feature = "serde")]
use crate::encoding::{save_error::corrupt, values::ValueWriter};
#[cfg(feature = "serde")]
use crate::{LoadError, SaveError, types::catalog::Loader};
use crate::{SnapshotError, Unhashable};

/// The version of a resource that the world lacks. Real ones are greater.
pub(crate) const ABSENT: u64 = 0;

/// By stable name. An entry is never removed, as systems share its version.
#[derive(Default)]
pub(crate) struct ResourceVersions(BTreeMap<String, Entry>);

#[derive(Default)]
struct Entry {
    version: Arc<AtomicU64>,
    is_transient: bool,
}

impl ResourceVersions {
    pub(crate) fn of(&mut self, name: &str, is_transient: bool) -> &Arc<AtomicU64> {
        if !self.0.contains_key(name) {
            self.0.insert(name.to_owned(), Entry::default());
        }
        let entry = self.0.get_mut(name).expect("it is there by now");
        entry.is_transient = is_transient;
        &entry.version
    }

    /// The versions of the resources that are there and are not transient.
    pub(crate) fn state(&self) -> impl Iterator<Item = (&str, u64)> {
        let state = self.0.iter().filter(|(_, entry)| !entry.is_transient);
        state.map(|(name, it)| (&**name, it.version.load(Relaxed))).filter(|it| it.1 != ABSENT)
    }

    /// Forgets the versions of all other names.
    pub(crate) fn retain(&mut self, keep: impl Fn(&str) -> bool) {
        let others = self.0.iter().filter(|(name, _)| !keep(name));
        others.for_each(|(_, entry)| entry.version.store(ABSENT, Relaxed));
    }
}

impl StatePart for ResourceVersions {
    type State = Vec<(String, u64)>;

    /// Versions mean something only beside the systems' last runs, and are hashed with those.
    fn hash_state(&self, _hashes: &mut Hashes) -> Result<(), Unhashable> {
        Ok(())
    }

    fn copy_state(&self) -> Result<Self::State, SnapshotError> {
        Ok(self.state().map(|(name, version)| (name.to_owned(), version)).collect())
    }

    fn replace_state(&mut self, state: Self::State, _drops: &mut PendingDrops) {
        let replaced = self.0.values().filter(|entry| !entry.is_transient);
        replaced.for_each(|entry| entry.version.store(ABSENT, Relaxed));
        for (name, version) in state {
            self.0.entry(name).or_default().version.store(version, Relaxed);
        }
    }

    #[cfg(feature = "serde")]
    type Saved = Vec<(String, u64)>;

    #[cfg(feature = "serde")]
    fn save(&self, _writer: &mut ValueWriter) -> Result<Self::Saved, SaveError> {
        Ok(self.state().map(|(name, version)| (name.to_owned(), version)).collect())
    }

    #[cfg(feature = "serde")]
    fn load(&self, saved: Self::Saved, loader: &Loader<'_>) -> Result<Self::State, LoadError> {
        if saved.iter().any(|&(_, version)| version > loader.change_version) {
            return Err(corrupt("a resource was written in the future"));
        }
        let renamed = |(name, version): (String, u64)| {
            Some((loader.catalog.current_name(&name)?.to_owned(), version))
        };
        Ok(saved.into_iter().filter_map(renamed).collect())
    }

    #[cfg(feature = "serde")]
    fn list<'a>(_saved: &'a Self::Saved, _globals: &mut Vec<Global<'a>>) {}
}

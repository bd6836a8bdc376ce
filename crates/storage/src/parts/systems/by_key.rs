//! Values of systems, by key. Each is shared with the live system that it belongs to.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::HashMap;

use super::key::{SlotKey, SystemKey};

pub(crate) struct ByKey<T: ?Sized>(BTreeMap<SlotKey, Arc<T>>);

/// The new key of each system whose state moves.
pub(crate) type Moves = HashMap<SystemKey, SystemKey>;

impl<T: ?Sized> ByKey<T> {
    pub(crate) fn get(&self, key: &SlotKey) -> Option<&T> {
        self.0.get(key).map(|it| &**it)
    }

    pub(crate) fn share(&self, key: &SlotKey) -> Option<Arc<T>> {
        self.0.get(key).cloned()
    }

    pub(crate) fn claim(&mut self, key: SlotKey, new: impl FnOnce() -> Arc<T>) -> Arc<T> {
        self.0.entry(key).or_insert_with(new).clone()
    }

    /// Returns whether the key is new.
    pub(crate) fn insert(&mut self, key: SlotKey, value: Arc<T>) -> bool {
        self.0.insert(key, value).is_none()
    }

    /// One value would silently replace another, as when a rename leads to a name that is saved too.
    #[cfg(feature = "serde")]
    pub(crate) fn load(&mut self, key: SlotKey, value: Arc<T>) -> Result<(), crate::LoadError> {
        let system = key.system.clone();
        let cause = "the save has it twice; `discard` one of the names that lead to it";
        let twice =
            || crate::LoadError::SystemState { system: system.short(), cause: cause.into() };
        self.insert(key, value).then_some(()).ok_or_else(twice)
    }

    pub(crate) fn remove(&mut self, key: &SlotKey) -> Option<Arc<T>> {
        self.0.remove(key)
    }

    pub(crate) fn shared(&self) -> impl Iterator<Item = (&SlotKey, &Arc<T>)> {
        self.0.iter()
    }

    #[cfg(feature = "serde")]
    pub(crate) fn keys(&self) -> impl Iterator<Item = &SlotKey> {
        self.0.keys()
    }

    pub(crate) fn entries(&self) -> impl Iterator<Item = (&SlotKey, &T)> {
        self.0.iter().map(|(key, value)| (key, &**value))
    }

    /// The values with their keys as the state hash sees them: a place is left out unless the name
    /// has several, so moving a function changes no hash.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (String, &T)> {
        let entries: Vec<_> = self.entries().collect();
        let mut labelled = Vec::with_capacity(entries.len());
        for namesakes in entries.chunk_by(|a, b| a.0.system.name == b.0.system.name) {
            let clash =
                namesakes[0].0.system.place != namesakes[namesakes.len() - 1].0.system.place;
            labelled.extend(namesakes.iter().map(|&(key, value)| match clash {
                true => (key.to_string(), value),
                false => (format!("{}/{}", key.system.short(), key.part), value),
            }));
        }
        labelled.into_iter()
    }

    /// Takes out the values that have ended.
    pub(crate) fn end(&mut self, has_ended: impl Fn(&SlotKey) -> bool) -> Vec<Arc<T>> {
        self.0.extract_if(.., |key, _| has_ended(key)).map(|it| it.1).collect()
    }

    pub(crate) fn rekey(&mut self, moves: &Moves) {
        let moved: Vec<_> =
            self.0.extract_if(.., |key, _| moves.contains_key(&key.system)).collect();
        self.0.extend(moved.into_iter().map(|(key, it)| (moves[&key.system].slot(key.part), it)));
    }
}

impl<T: ?Sized> Default for ByKey<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T: ?Sized> FromIterator<(SlotKey, Arc<T>)> for ByKey<T> {
    fn from_iter<I: IntoIterator<Item = (SlotKey, Arc<T>)>>(values: I) -> Self {
        // Collecting into a tree would compile a sort for each type of iterator.
        let mut all = Self::default();
        all.0.extend(values);
        all
    }
}

//! Values of systems, by key. Each is shared with the live system that it belongs to.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::key::{StateKey, SystemKey};

pub(crate) struct ByKey<T>(pub(crate) BTreeMap<StateKey, Arc<T>>);

impl<T> ByKey<T> {
    /// One value would silently replace another, as when a rename leads to a name that is saved too.
    #[cfg(feature = "serde")]
    pub(crate) fn load(&mut self, key: StateKey, value: Arc<T>) -> Result<(), crate::LoadError> {
        let system = key.system.clone();
        let cause = "the save has it twice; `discard` one of the names that lead to it";
        self.0.insert(key, value).map_or(Ok(()), |_| {
            Err(crate::LoadError::SystemState { system: system.short(), cause: cause.into() })
        })
    }

    /// The values with their keys as the state hash sees them: a place is left out unless the name
    /// has several, so moving a function changes no hash.
    pub(crate) fn labelled(&self) -> impl Iterator<Item = (String, &T)> {
        let entries: Vec<_> = self.0.iter().map(|(key, value)| (key, &**value)).collect();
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
    pub(crate) fn end(&mut self, has_ended: impl Fn(&StateKey) -> bool) -> Vec<Arc<T>> {
        self.0.extract_if(.., |key, _| has_ended(key)).map(|it| it.1).collect()
    }

    pub(crate) fn rekey(&mut self, moves: &BTreeMap<SystemKey, SystemKey>) {
        let moved: Vec<_> =
            self.0.extract_if(.., |key, _| moves.contains_key(&key.system)).collect();
        self.0.extend(moved.into_iter().map(|(key, it)| (moves[&key.system].with(key.part), it)));
    }
}

impl<T> Default for ByKey<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> FromIterator<(StateKey, Arc<T>)> for ByKey<T> {
    fn from_iter<I: IntoIterator<Item = (StateKey, Arc<T>)>>(values: I) -> Self {
        // Collecting into a tree would compile a sort for each type of iterator.
        let mut all = Self::default();
        all.0.extend(values);
        all
    }
}

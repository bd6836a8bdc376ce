//! The keys under which a world has state, and their owners.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::key::SystemKey;

/// It is copied with the state, but is not hashed or saved: a load makes it from the saved keys.
#[derive(Clone, Default)]
pub struct KeyTable {
    /// The keys that the schedule has given out.
    pub owners: BTreeMap<SystemKey, Arc<dyn KeyOwner>>,
    /// The keys of loaded state that no system has claimed.
    pub unclaimed: BTreeSet<SystemKey>,
    /// The keys that loaded state had before a system in another place took it over, with its name.
    pub taken_over: BTreeMap<SystemKey, &'static str>,
}

/// The schedule's record of the system that has a key.
pub trait KeyOwner: Any + Send + Sync {
    /// The system's name, if a load could not tell its state from another's.
    fn ambiguous(&self, table: &KeyTable) -> Option<&'static str>;
}

impl KeyTable {
    /// Whether the key is given out or unclaimed.
    pub fn contains(&self, key: &SystemKey) -> bool {
        self.owners.contains_key(key) || self.unclaimed.contains(key)
    }

    /// The places of all keys of this name.
    pub fn places(&self, name: &Arc<str>) -> BTreeSet<&Arc<str>> {
        let owned = self.owners.range(SystemKey::first_of(name)..).map(|it| it.0);
        let owned = owned.take_while(|it| it.name == *name);
        owned.chain(self.unclaimed_of(name)).map(|it| &it.place).collect()
    }

    /// The unclaimed keys of this name.
    pub fn unclaimed_of(&self, name: &Arc<str>) -> impl Iterator<Item = &SystemKey> + use<'_> {
        let name = name.clone();
        self.unclaimed.range(SystemKey::first_of(&name)..).take_while(move |it| it.name == name)
    }

    /// The shortest name that means this system alone.
    pub(crate) fn label(&self, key: &SystemKey) -> String {
        let is_alone = self.places(&key.name).iter().all(|&it| *it == key.place);
        if is_alone { key.short() } else { key.to_string() }
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&SystemKey) -> bool) {
        self.owners.retain(|key, _| keep(key));
        self.unclaimed.retain(&keep);
        self.taken_over.retain(|key, _| keep(key));
    }
}

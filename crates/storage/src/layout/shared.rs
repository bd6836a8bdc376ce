//! Interned values of shared components.
//!
//! A value lives while a group uses it. Its id is reused, and so never leaves the crate.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::ids::{GroupId, ValueId};
use crate::SharedComponent;
use crate::base::drops::PendingDrops;
use crate::base::ids::IdVec;
use crate::types::registry::ComponentId;
use crate::types::value::SharedValue;

#[derive(Default)]
pub(crate) struct SharedValues {
    entries: IdVec<ValueId, Option<Interned>>,
    index: HashTable<(u64, ValueId)>,
    hasher: DefaultHashBuilder,
    free: Vec<ValueId>,
    /// Values that may have no group when the open batch ends.
    suspects: Vec<ValueId>,
}

#[derive(Clone)]
pub(crate) struct Interned {
    pub(crate) component: ComponentId,
    /// Snapshots share it.
    pub(crate) value: Arc<dyn SharedValue>,
    pub(crate) groups: Vec<GroupId>,
    /// Kept so that forgetting the value runs none of the user's code.
    hash: u64,
}

impl SharedValues {
    #[inline]
    pub(crate) fn get(&self, id: ValueId) -> &Interned {
        self.entries[id].as_ref().expect("a value outlives the groups that use it")
    }

    pub(crate) fn find<T: SharedComponent>(&self, value: &T) -> Option<&Interned> {
        let is_equal = |entry: &(u64, ValueId)| self.get(entry.1).value.downcast() == Some(value);
        self.index.find(self.hasher.hash_one(value), is_equal).map(|entry| self.get(entry.1))
    }

    /// Runs the user's `Hash`, `Eq` and `Clone` before it changes anything.
    pub(crate) fn intern(&mut self, component: ComponentId, value: &dyn SharedValue) -> ValueId {
        let hash = value.lookup_hash(&self.hasher);
        if let Some(entry) = self.index.find(hash, |entry| value.equals(&*self.get(entry.1).value))
        {
            return entry.1;
        }
        let interned = Interned { component, value: value.cloned(), groups: Vec::new(), hash };
        let id = self.entries.add_at(self.free.pop(), Some(interned));
        self.index.insert_unique(hash, (hash, id), |entry| entry.0);
        self.suspects.push(id);
        id
    }

    fn groups_mut(&mut self, id: ValueId) -> &mut Vec<GroupId> {
        &mut self.entries[id].as_mut().expect("a value outlives the groups that use it").groups
    }

    pub(crate) fn add_user(&mut self, id: ValueId, group: GroupId) {
        self.groups_mut(id).push(group);
    }

    /// Takes the group at `position` off the value's list, and returns the one that took its place.
    pub(crate) fn remove_user(&mut self, id: ValueId, position: usize) -> Option<GroupId> {
        self.suspects.push(id);
        let groups = self.groups_mut(id);
        groups.swap_remove(position);
        groups.get(position).copied()
    }

    /// Closes the gaps between the values, and returns each one's new id by its old one. The caller
    /// has to add their users again.
    pub(super) fn renumber(&mut self) -> IdVec<ValueId, ValueId> {
        let mut old = std::mem::take(self);
        self.hasher = old.hasher;
        let mut new_ids = IdVec::default();
        for entry in old.entries.drain(..) {
            new_ids.add(self.entries.next_id());
            if let Some(entry) = entry {
                let hash = entry.hash;
                let id = self.entries.add(Some(Interned { groups: Vec::new(), ..entry }));
                self.index.insert_unique(hash, (hash, id), |entry| entry.0);
            }
        }
        new_ids
    }

    /// Gives up the values that no group uses any more.
    #[inline]
    pub(crate) fn sweep(&mut self, drops: &mut PendingDrops) {
        while let Some(id) = self.suspects.pop() {
            if let Some(unused) = self.entries[id].take_if(|entry| entry.groups.is_empty()) {
                if let Ok(entry) = self.index.find_entry(unused.hash, |entry| entry.1 == id) {
                    entry.remove();
                }
                self.free.push(id);
                drops.push(unused.value);
            }
        }
    }

    /// Runs none of the user's code.
    pub(crate) fn copy_from(&mut self, source: &Self, drops: &mut PendingDrops) {
        self.entries.drain(..).flatten().for_each(|old| drops.push(old.value));
        self.entries.extend(source.entries.iter().cloned());
        self.index.clone_from(&source.index);
        self.hasher.clone_from(&source.hasher);
        self.free.clone_from(&source.free);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Interned> {
        self.entries.iter().flatten()
    }
}

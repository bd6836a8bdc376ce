//! Interned values of shared components.
//!
//! A value lives while a group uses it. Its id is reused, and so never leaves the crate.

use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::ids::{GroupId, ValueId};
use crate::base::erased::{AnyBox, AnySlice, PendingDrops};
use crate::base::ids::IdVec;
use crate::types::info::{ComponentInfo, Erase, Interning, Kind};
use crate::types::registry::ComponentId;
use crate::{Shared, SharedComponent};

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
    pub(crate) value: Arc<AnyBox>,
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
        self.search(Shared::<T>::INFO, AnySlice::of(value)).ok().map(|id| self.get(id))
    }

    /// The id of an equal value, or else the value's hash.
    fn search(&self, info: &ComponentInfo, value: AnySlice<'_>) -> Result<ValueId, u64> {
        let Kind::Shared(Interning { hash, equals }) = info.kind else {
            unreachable!("it is shared")
        };
        let hash = hash(value, &self.hasher);
        let found =
            self.index.find(hash, |entry| equals(value, self.get(entry.1).value.as_slice()));
        found.map(|entry| entry.1).ok_or(hash)
    }

    /// Runs the user's `Hash`, `Eq` and `Clone` before it changes anything.
    pub(crate) fn intern(
        &mut self,
        component: ComponentId,
        info: &ComponentInfo,
        value: AnySlice<'_>,
    ) -> ValueId {
        let hash = match self.search(info, value) {
            Ok(id) => return id,
            Err(hash) => hash,
        };
        let value = info.descriptor.duplicate(value).expect("a shared component is `Clone`").into();
        let interned = Interned { component, value, groups: Vec::new(), hash };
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

    #[inline(always)]
    pub(crate) fn has_suspects(&self) -> bool {
        !self.suspects.is_empty()
    }

    /// Gives up the values that no group uses any more.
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

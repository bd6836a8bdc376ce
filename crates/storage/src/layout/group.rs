//! Groups: the entities of one archetype that have the same shared values.
//!
//! Invariant: every chunk of a group is full, except perhaps the last, and none is empty.
//! Between batches, a group with shared values has at least one chunk.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use crate::batch::route::{Route, RouteKey};
use crate::layout::Storage;
use crate::layout::ids::{ArchetypeId, ChunkId, ComponentId, GroupId, IdVec, ValueId};
use crate::types::value::SharedValue;

#[derive(Default)]
pub(crate) struct Groups {
    pub(crate) list: IdVec<GroupId, Group>,
    index: HashTable<(u64, GroupId)>,
    hasher: DefaultHashBuilder,
    free: Vec<GroupId>,
    /// Groups that may have no chunk when the open batch ends.
    pub(crate) suspects: Vec<GroupId>,
    /// The known routes between groups without shared values, which are never removed.
    pub(crate) routes: HashMap<RouteKey, Route>,
}

#[derive(Default)]
pub(crate) struct Group {
    pub(crate) archetype: ArchetypeId,
    /// One for each shared component of the archetype, sorted by component.
    pub(crate) values: Vec<ValueId>,
    pub(crate) chunks: Vec<ChunkId>,
    pub(crate) chunk_rows: usize,
    /// In the archetype's list of groups.
    position: usize,
}

impl Groups {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.list.resize_with(source.list.len(), Group::default);
        for (to, from) in self.list.iter_mut().zip(source.list.iter()) {
            (to.archetype, to.chunk_rows, to.position) =
                (from.archetype, from.chunk_rows, from.position);
            to.values.clone_from(&from.values);
            to.chunks.clone_from(&from.chunks);
        }
        self.index.clone_from(&source.index);
        self.hasher.clone_from(&source.hasher);
        self.free.clone_from(&source.free);
        self.routes.clear();
    }
}

impl Storage {
    /// The group of entities with no components.
    pub(crate) const EMPTY_GROUP: GroupId = GroupId::new(0);

    #[inline]
    pub(crate) fn find_or_add_group(
        &mut self,
        archetype: ArchetypeId,
        values: &[ValueId],
    ) -> GroupId {
        if values.is_empty()
            && let Some(&only) = self.archetypes.list[archetype].groups.first()
        {
            return only;
        }
        self.find_or_add_indexed_group(archetype, values)
    }

    fn find_or_add_indexed_group(&mut self, archetype: ArchetypeId, values: &[ValueId]) -> GroupId {
        let groups = &mut self.groups;
        let hash = groups.hasher.hash_one((archetype, values));
        let is_equal = |entry: &(u64, GroupId)| {
            let group = &groups.list[entry.1];
            group.archetype == archetype && *group.values == *values
        };
        if let Some(entry) = groups.index.find(hash, is_equal) {
            return entry.1;
        }
        let owner = &mut self.archetypes.list[archetype];
        let group = Group {
            archetype,
            values: values.into(),
            chunks: Vec::new(),
            chunk_rows: self.archetypes.tables[owner.table].chunk_rows,
            position: owner.groups.len(),
        };
        let id = groups.list.add_at(groups.free.pop(), group);
        groups.index.insert_unique(hash, (hash, id), |entry| entry.0);
        groups.suspects.push(id);
        owner.groups.push(id);
        values.iter().for_each(|&value| self.shared.add_user(value, id));
        id
    }

    /// Forgets the groups with shared values that are left empty, and buries unused values.
    #[inline]
    pub(crate) fn sweep_groups(&mut self) {
        while let Some(id) = self.groups.suspects.pop() {
            let group = &self.groups.list[id];
            if group.chunks.is_empty() && !group.values.is_empty() {
                self.remove_group(id);
            }
        }
        self.shared.sweep(&mut self.graveyard);
    }

    fn remove_group(&mut self, id: GroupId) {
        let groups = &mut self.groups;
        let group = std::mem::take(&mut groups.list[id]);
        let hash = groups.hasher.hash_one((group.archetype, &*group.values));
        if let Ok(entry) = groups.index.find_entry(hash, |entry| entry.1 == id) {
            entry.remove();
        }
        let siblings = &mut self.archetypes.list[group.archetype].groups;
        siblings.swap_remove(group.position);
        if let Some(&moved) = siblings.get(group.position) {
            groups.list[moved].position = group.position;
        }
        groups.free.push(id);
        group.values.iter().for_each(|&value| self.shared.remove_user(value, id));
    }

    /// The value that the entities of `chunk` have for a shared component.
    #[inline]
    pub(crate) fn shared_value(
        &self,
        chunk: ChunkId,
        component: ComponentId,
    ) -> Option<&dyn SharedValue> {
        let values = &self.groups.list[self.chunks[chunk].group].values;
        let mut interned = values.iter().map(|&value| self.shared.get(value));
        interned.find(|entry| entry.component == component).map(|entry| &*entry.value)
    }
}

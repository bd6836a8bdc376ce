//! Finding and making groups, and forgetting those that are left empty.

use std::hash::BuildHasher;

use super::group::Group;
use super::ids::{ArchetypeId, ChunkId, GroupId, PAGES_FOR_NEW_GROUPS, ValueId};
use super::storage::Storage;
use crate::base::erased::AnySlice;
use crate::types::registry::ComponentId;

impl Storage {
    /// The group of entities with no components.
    pub(crate) const EMPTY_GROUP: GroupId = GroupId::new(0);

    /// Makes the first archetype and the first group.
    pub(super) fn add_empty_group(&mut self) {
        let archetype = self.archetypes.find_or_add(&[], &self.registry);
        self.find_or_add_group(archetype, &[]);
        self.groups.suspects.clear();
    }

    /// Lets as many empty groups be entered as there are pages left, if each took one. `awaited`
    /// pages are about to be taken.
    pub(crate) fn renew_group_allowance(&mut self, awaited: usize) {
        let in_use = self.usage.pages.max(self.sections.count());
        self.groups.allowance = PAGES_FOR_NEW_GROUPS.saturating_sub(in_use + awaited);
    }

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
            value_positions: values.iter().map(|&it| self.shared.get(it).groups.len()).collect(),
            position: owner.groups.len(),
        };
        let id = groups.list.add_at(groups.free.pop(), group);
        groups.index.insert_unique(hash, (hash, id), |entry| entry.0);
        groups.suspects.push(id);
        owner.groups.push(id);
        values.iter().for_each(|&value| self.shared.add_user(value, id));
        id
    }

    /// Forgets the groups with shared values that are left empty, and gives up unused values. It
    /// may compact the storage, after which no id of a group, a chunk or a page holds.
    #[inline]
    pub(crate) fn sweep_groups(&mut self) {
        if !self.groups.suspects.is_empty() {
            self.sweep_suspects();
        } else if self.shared.has_suspects() {
            self.shared.sweep(&mut self.drops);
        }
    }

    fn sweep_suspects(&mut self) {
        while let Some(id) = self.groups.suspects.pop() {
            let group = &self.groups.list[id];
            if group.chunks.is_empty() && !group.values.is_empty() {
                self.remove_group(id);
            }
        }
        self.shared.sweep(&mut self.drops);
        if self.is_worth_compacting() {
            self.compact();
        }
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
        for (&value, &position) in group.values.iter().zip(&group.value_positions) {
            if let Some(moved) = self.shared.remove_user(value, position) {
                let moved = &mut groups.list[moved];
                let nth = moved.values.iter().position(|&it| it == value);
                moved.value_positions[nth.expect("a value lists its own groups")] = position;
            }
        }
    }

    #[inline]
    pub(crate) fn shared_as<T: crate::SharedComponent>(
        &self,
        chunk: ChunkId,
        component: ComponentId,
    ) -> Option<&T> {
        self.shared_value(chunk, component)?.downcast()?.first()
    }

    /// The value that the entities of `chunk` have for a shared component.
    #[inline]
    pub(crate) fn shared_value(
        &self,
        chunk: ChunkId,
        component: ComponentId,
    ) -> Option<AnySlice<'_>> {
        let values = &self.groups.list[self.chunks[chunk].group].values;
        let mut interned = values.iter().map(|&value| self.shared.get(value));
        interned.find(|entry| entry.component == component).map(|entry| entry.value.as_slice())
    }
}

//! Groups: the entities of one archetype that have the same shared values.
//!
//! Invariant: every chunk of a group is full, except perhaps the last, and none is empty.
//! Between batches, a group with shared values has at least one chunk.

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::ids::{ArchetypeId, ChunkId, GroupId, ValueId};
use super::transition::{Transition, TransitionKey};
use crate::base::ids::IdVec;

#[derive(Default)]
pub(crate) struct Groups {
    pub(crate) list: IdVec<GroupId, Group>,
    pub(super) index: HashTable<(u64, GroupId)>,
    pub(super) hasher: DefaultHashBuilder,
    pub(super) free: Vec<GroupId>,
    /// Groups that may have no chunk when the open batch ends.
    pub(crate) suspects: Vec<GroupId>,
    /// The known transitions between groups without shared values, which last until a compaction.
    pub(crate) transitions: HashMap<TransitionKey, Transition>,
    /// How many more transitions to empty groups may be worked out before pages have to be counted.
    pub(crate) allowance: usize,
}

#[derive(Default)]
pub(crate) struct Group {
    pub(crate) archetype: ArchetypeId,
    /// One for each shared component of the archetype, sorted by component.
    pub(crate) values: Vec<ValueId>,
    pub(crate) chunks: Vec<ChunkId>,
    /// In each value's list of groups.
    pub(super) value_positions: Vec<usize>,
    /// In the archetype's list of groups.
    pub(super) position: usize,
}

impl Groups {
    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.list.resize_with(source.list.len(), Group::default);
        for (to, from) in self.list.iter_mut().zip(source.list.iter()) {
            (to.archetype, to.position) = (from.archetype, from.position);
            to.value_positions.clone_from(&from.value_positions);
            to.values.clone_from(&from.values);
            to.chunks.clone_from(&from.chunks);
        }
        self.index.clone_from(&source.index);
        self.hasher.clone_from(&source.hasher);
        self.free.clone_from(&source.free);
        self.transitions.clear();
    }
}

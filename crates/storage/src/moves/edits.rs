//! What a batch has decided, and a commit carries out: an edit for each entity, and its writes.

use std::sync::{Mutex, PoisonError};

use bumpalo::Bump;

use super::holes::Holes;
use super::runs::Moves;
use crate::Entity;
use crate::base::memory::Address;
use crate::layout::ids::{GroupId, Location, ValueId};
use crate::types::registry::BundleId;

/// The buffers of a batch, which the world keeps so that the next one allocates nothing.
#[derive(Default)]
pub(crate) struct BatchBuffers {
    /// In the order in which the entities were first touched, which decides their new rows.
    pub(crate) edits: Vec<Edit>,
    pub(crate) writes: Vec<Write>,
    pub(super) moves: Moves,
    pub(super) holes: Holes,
    pub(crate) shared_values: Vec<ValueId>,
    /// Where the next value of each of a bundle's parts goes.
    pub(super) cursors: Vec<Address>,
    /// The mutex only makes the arena `Sync`; it is never locked.
    arena: Mutex<Bump>,
}

/// All that the batch does to one entity.
#[derive(Clone, Copy)]
pub(crate) struct Edit {
    pub(crate) entity: Entity,
    /// Its row before the batch, or `NO_ROW` if the batch spawned it. The commit puts the new row here.
    pub(crate) row: Location,
    /// `NO_GROUP` if the batch despawned it.
    pub(crate) group: GroupId,
    /// The latest of its writes that carries values, or `NO_WRITE`.
    pub(crate) last_write: u32,
}

/// Two `Option`s would make each edit 40% larger.
impl Edit {
    pub(crate) const NO_ROW: Location = Location::new(u32::MAX as usize);
    pub(crate) const NO_GROUP: GroupId = GroupId::new(u32::MAX as usize);

    #[inline(always)]
    pub(crate) fn row(&self) -> Option<Location> {
        (self.row != Self::NO_ROW).then_some(self.row)
    }

    #[inline(always)]
    pub(crate) fn group(&self) -> Option<GroupId> {
        (self.group != Self::NO_GROUP).then_some(self.group)
    }
}

pub(crate) const NO_WRITE: u32 = u32::MAX;

/// A bundle that waits to be copied into an entity's final row.
#[derive(Clone, Copy)]
pub(crate) struct Write {
    pub(crate) edit: u32,
    /// The entity's write before this one, or `NO_WRITE`.
    pub(crate) previous: u32,
    pub(crate) bundle: BundleId,
    /// `None` if only the enable bit is to be set.
    pub(crate) payload: Option<Address>,
}

impl BatchBuffers {
    #[inline]
    pub(crate) fn arena_mut(&mut self) -> &mut Bump {
        self.arena.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

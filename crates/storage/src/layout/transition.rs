//! The cached outcome of an insertion or a removal for one group.

use std::any::TypeId;
use std::hash::{Hash, Hasher};

use super::archetype::Change;
use super::ids::GroupId;
use crate::types::info::BundleType;
use crate::types::registry::BundleId;

/// What an insertion or a removal does to the entities of one group.
#[derive(Clone, Copy)]
pub(crate) struct Transition {
    pub(crate) bundle: BundleId,
    pub(crate) to: GroupId,
    pub(crate) has_effects: bool,
}

/// Where a transition starts, and with what.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TransitionKey {
    pub(crate) from: GroupId,
    pub(crate) change: Change,
    bundle: TypeId,
}

impl TransitionKey {
    #[inline(always)]
    pub(crate) fn new(from: GroupId, change: Change, bundle: &'static BundleType) -> Self {
        Self { from, change, bundle: bundle.type_id }
    }

    #[inline(always)]
    pub(crate) fn is_for(self, change: Change, bundle: &'static BundleType) -> bool {
        self == Self::new(self.from, change, bundle)
    }
}

impl Hash for TransitionKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_usize(self.from.index() << 1 | self.change as usize);
        self.bundle.hash(hasher);
    }
}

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
    pub(crate) only_drops: bool,
}

/// Where a transition starts, and with what.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct TransitionKey {
    pub(crate) from: GroupId,
    /// The bundle's `serial`, and in the lowest bit whether it is removed. One word holds both, so
    /// that a Rust bundle pays nothing for the first.
    variant: u32,
    bundle: TypeId,
}

impl TransitionKey {
    #[inline(always)]
    pub(crate) fn new(from: GroupId, change: Change, bundle: &'static BundleType) -> Self {
        let variant = bundle.serial << 1 | u32::from(change == Change::Remove);
        Self { from, variant, bundle: bundle.type_id }
    }

    pub(crate) fn change(self) -> Change {
        if self.variant & 1 == 1 { Change::Remove } else { Change::Insert }
    }

    #[inline(always)]
    pub(crate) fn is_for(self, change: Change, bundle: &'static BundleType) -> bool {
        self == Self::new(self.from, change, bundle)
    }
}

impl Hash for TransitionKey {
    #[inline(always)]
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        hasher.write_u64((self.from.index() as u64) << 32 | u64::from(self.variant));
        self.bundle.hash(hasher);
    }
}

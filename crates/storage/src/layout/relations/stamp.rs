//! Telling in constant time that something is still equal to a copy of it.

use std::sync::{Arc, OnceLock};

/// Shared with the copies that are still equal to its owner; a change takes it away.
#[derive(Default)]
pub(crate) struct Stamp(OnceLock<Arc<()>>);

impl Stamp {
    /// The stamp for a copy.
    pub(crate) fn share(&self) -> Self {
        Self(self.0.get_or_init(Arc::default).clone().into())
    }

    pub(crate) fn matches(&self, other: &Self) -> bool {
        self.0.get().zip(other.0.get()).is_some_and(|(ours, theirs)| Arc::ptr_eq(ours, theirs))
    }

    #[inline]
    pub(crate) fn clear(&mut self) {
        self.0.take();
    }
}

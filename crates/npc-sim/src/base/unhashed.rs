//! Values inside the state that have no effect on the simulation.

use std::hash::{Hash, Hasher};

use derive_more::{Deref, DerefMut};
use serde::{Deserialize, Serialize};

/// Rolled back and saved, but left out of the state hash.
#[derive(Clone, Debug, Default, Deref, DerefMut, Serialize, Deserialize)]
pub(crate) struct Unhashed<T>(pub(crate) T);

impl<T> Hash for Unhashed<T> {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

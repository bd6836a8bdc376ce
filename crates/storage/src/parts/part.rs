//! What each part of the state can do.

use std::hash::Hasher;

#[cfg(feature = "serde")]
use super::global::Global;
use crate::base::erased::PendingDrops;
use crate::base::hasher::StateHasher;
#[cfg(feature = "serde")]
use crate::{LoadError, SaveError, encoding::values::ValueWriter, types::catalog::Loader};
use crate::{SnapshotError, Unhashable};

/// State that lies outside the rows. What is transient is left out of all of this.
pub(crate) trait StatePart: Default {
    /// A copy or a loaded state, ready to be put in place.
    type State;

    fn hash_state(&self, hashes: &mut Hashes) -> Result<(), Unhashable>;

    /// Runs the user's code, and changes nothing.
    fn copy_state(&self) -> Result<Self::State, SnapshotError>;

    /// Panics now, if at all, over a name that two types share.
    fn claim_names(&mut self, _state: &Self::State) {}

    /// Runs none of the user's code: the old values go to the pending drops.
    fn replace_state(&mut self, state: Self::State, drops: &mut PendingDrops);

    fn shrink_to_fit(&mut self) {}

    /// What a save holds of it. This type is part of the format.
    #[cfg(feature = "serde")]
    type Saved: Default + serde::Serialize + serde::de::DeserializeOwned;

    #[cfg(feature = "serde")]
    fn save(&self, writer: &mut ValueWriter) -> Result<Self::Saved, SaveError>;

    /// Trusts nothing in `saved`, and changes nothing.
    #[cfg(feature = "serde")]
    fn load(&self, saved: Self::Saved, loader: &Loader<'_>) -> Result<Self::State, LoadError>;

    /// Lists its values for those who read a save with no schema.
    #[cfg(feature = "serde")]
    fn list<'a>(saved: &'a Self::Saved, globals: &mut Vec<Global<'a>>);
}

/// A hash for each piece of a state, under the name by which a diff reports it.
#[derive(Default)]
pub(crate) struct Hashes(pub(crate) Vec<(String, u64)>);

impl Hashes {
    pub(crate) fn add(
        &mut self,
        name: String,
        hash: impl FnOnce(&mut StateHasher) -> Result<(), Unhashable>,
    ) -> Result<(), Unhashable> {
        let mut hasher = StateHasher::default();
        hash(&mut hasher).map(|()| self.0.push((name, hasher.finish())))
    }
}

//! What systems keep from tick to tick, as part of the world's state.
//!
//! A value stays under its key until it is discarded, whatever becomes of its system's schedule.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::by_key::ByKey;
#[cfg(feature = "serde")]
use super::key::StateKey;
use super::table::KeyTable;
use crate::base::erased::PendingDrops;
#[cfg(feature = "serde")]
use crate::encoding::{save_error::corrupt, values::ValueWriter};
#[cfg(feature = "serde")]
use crate::parts::global::{Global, GlobalKind};
use crate::parts::part::{Hashes, StatePart};
use crate::types::value::Value;
#[cfg(feature = "serde")]
use crate::types::{catalog::Loader, input::SavedValue};
#[cfg(feature = "serde")]
use crate::{LoadError, SaveError};
use crate::{SnapshotError, Unhashable};

#[derive(Default)]
pub(crate) struct SystemStates {
    /// The change version at which each system last ran.
    pub(crate) last_runs: ByKey<AtomicU64>,
    pub(crate) locals: ByKey<Value>,
    pub(crate) keys: Arc<KeyTable>,
}

impl StatePart for SystemStates {
    type State = Self;

    /// Last runs mean something only beside the chunks' versions, and are hashed with those.
    fn hash_state(&self, hashes: &mut Hashes) -> Result<(), Unhashable> {
        self.locals.labelled().try_for_each(|(key, local)| {
            hashes.add(format!("system state `{key}`"), |hasher| local.hash_state(hasher))
        })
    }

    fn replace_state(&mut self, state: Self, drops: &mut PendingDrops) {
        drops.push(std::mem::replace(self, state));
    }

    fn copy_state(&self) -> Result<Self, SnapshotError> {
        let last_runs = self
            .last_runs
            .0
            .iter()
            .map(|(key, it)| (key.clone(), Arc::new(it.load(Relaxed).into())));
        let locals =
            self.locals.0.iter().map(|(key, it)| Ok((key.clone(), it.duplicate()?.into())));
        Ok(Self {
            last_runs: last_runs.collect(),
            locals: locals.collect::<Result<_, _>>()?,
            keys: self.keys.clone(),
        })
    }

    /// The last runs and the `Local`s, each under its key.
    #[cfg(feature = "serde")]
    type Saved = (Vec<(String, u64)>, Vec<(String, SavedValue)>);

    #[cfg(feature = "serde")]
    fn save(&self, writer: &mut ValueWriter) -> Result<Self::Saved, SaveError> {
        let last_runs =
            self.last_runs.0.iter().map(|(key, it)| (key.to_string(), it.load(Relaxed)));
        let locals = self.locals.0.iter().map(|(key, it)| Ok((key.to_string(), it.saved(writer)?)));
        Ok((last_runs.collect(), locals.collect::<Result<_, SaveError>>()?))
    }

    #[cfg(feature = "serde")]
    fn load(
        &self,
        (last_runs, locals): Self::Saved,
        loader: &Loader<'_>,
    ) -> Result<Self, LoadError> {
        let mut states = Self::default();
        for (key, saved) in &locals {
            if let Some(key) = StateKey::load(key, None, loader.catalog)?
                && let Some(value) = loader.value(saved)?
            {
                states.locals.load(key, value.into())?;
            }
        }
        for (key, version) in last_runs {
            if version >= loader.change_version {
                return Err(corrupt("a system last ran in the future"));
            }
            if let Some(key) = StateKey::load(&key, None, loader.catalog)? {
                states.last_runs.load(key, Arc::new(version.into()))?;
            }
        }
        Ok(states)
    }

    #[cfg(feature = "serde")]
    fn list<'a>((_, locals): &'a Self::Saved, globals: &mut Vec<Global<'a>>) {
        globals.extend(locals.iter().map(|(key, it)| Global::of(GlobalKind::Local, key, it)));
    }
}

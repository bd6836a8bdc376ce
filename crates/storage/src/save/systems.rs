//! What systems keep, in a save: their keys, last runs, `Local`s and event queues.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::format::{SavedQueue, SavedValue};
use super::input::Loading;
use crate::encoding::values::ValueWriter;
use crate::events::state::AnyQueue;
use crate::state::Globals;
use crate::world::resources::AnyResource;
use crate::world::slots::Slots;
use crate::{LoadError, SaveError, Schema, World};

/// What a schema has been told about the program's systems.
#[derive(Default)]
pub(super) struct KnownSystems {}

impl World {
    pub(super) fn check_can_save(&self) -> Result<(), SaveError> {
        self.system_keys.ambiguous().map_or(Ok(()), |it| Err(SaveError::AmbiguousSystem(it)))
    }

    pub(super) fn check_can_load(&self) -> Result<(), LoadError> {
        Ok(())
    }

    /// The last step of a load that can fail: matches the loaded state with the known systems.
    pub(super) fn fit_systems(&self, _: &mut Globals, schema: &Schema) -> Result<(), LoadError> {
        let KnownSystems {} = schema.systems;
        Ok(())
    }

    pub(super) fn saved_queues(
        &self,
        writer: &mut ValueWriter,
    ) -> Result<Vec<SavedQueue>, SaveError> {
        self.events.state().iter().map(|it| it.1.saved(writer)).collect()
    }

    pub(super) fn saved_last_runs(&self) -> Vec<(String, u64)> {
        self.slots.last_runs.iter().map(|(key, it)| (key.to_owned(), it.load(Relaxed))).collect()
    }

    pub(super) fn saved_locals(
        &self,
        writer: &mut ValueWriter,
    ) -> Result<Vec<(String, SavedValue)>, SaveError> {
        self.slots.locals.iter().map(|(key, it)| Ok((key.to_owned(), it.saved(writer)?))).collect()
    }
}

impl Schema {
    /// What the key `system/part` is now; `None` if the system is discarded.
    pub(crate) fn slot_key(&self, saved: &str) -> Option<String> {
        let (system, part) = saved.rsplit_once('/')?;
        // A run condition is named after what it guards, and shares its fate unless it has its own.
        let own = system.rfind(" condition").filter(|_| !self.fates.contains_key(system));
        let (system, condition) = system.split_at(own.unwrap_or(system.len()));
        Some(format!("{}{condition}/{part}", self.current_name(system)?))
    }
}

/// A resource or a `Local`; `None` if its type is discarded or transient.
pub(super) fn load_value(
    saved: &SavedValue,
    schema: &Loading<'_>,
) -> Result<Option<Box<dyn AnyResource>>, LoadError> {
    let loader = schema.loader(&schema.resources, &saved.of_type)?.flatten();
    loader.map(|load| load(schema, saved)).transpose()
}

pub(super) fn load_queues(
    saved: Vec<SavedQueue>,
    schema: &Loading<'_>,
) -> Result<Vec<Box<dyn AnyQueue>>, LoadError> {
    let mut queues = Vec::new();
    for saved in saved {
        if let Some(load) = schema.loader(&schema.events, &saved.of_type)?.flatten() {
            queues.push(load(schema, saved)?);
        }
    }
    Ok(queues)
}

pub(super) fn load_systems(
    last_runs: Vec<(String, u64)>,
    saved_locals: Vec<(String, SavedValue)>,
    change_version: u64,
    schema: &Loading<'_>,
) -> Result<Slots, LoadError> {
    let mut locals = Vec::new();
    for (key, saved) in &saved_locals {
        if let Some(key) = schema.slot_key(key) {
            locals.extend(load_value(saved, schema)?.map(|value| (key, Arc::from(value))));
        }
    }
    if last_runs.iter().any(|(_, version)| *version >= change_version) {
        return Err(LoadError::Corrupt("a system last ran in the future".to_owned()));
    }
    let last_runs = last_runs
        .iter()
        .filter_map(|(key, it)| Some((schema.slot_key(key)?, Arc::new((*it).into()))));
    Ok(Slots { last_runs: last_runs.collect(), locals: locals.into_iter().collect() })
}

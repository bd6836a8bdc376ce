//! What systems keep, in a save: their keys, last runs, `Local`s and event queues.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::format::{MAX_COUNT, SavedQueue};
use super::input::Loading;
use crate::encoding::save_error::corrupt;
use crate::encoding::values::ValueWriter;
use crate::parts::all::PartStates;
use crate::parts::events::ledger::Ledger;
use crate::parts::events::position::ReadPosition;
use crate::parts::events::queue::Queue;
use crate::parts::resources::AnyResource;
use crate::parts::systems::by_key::ByKey;
use crate::parts::systems::claimant::Systems;
use crate::parts::systems::key::{Part, SlotKey};
use crate::parts::systems::roster::Roster;
use crate::parts::systems::slots::Slots;
use crate::types::saved::{SavedType, SavedValue};
use crate::world::definition::Phase;
use crate::{LoadError, SaveError, Schema, World};

impl Schema {
    /// Lists the systems of a schedule that will run on the loaded world. A load then fails, and
    /// names the system, if what was saved for one does not suit it, such as a `Local` of another
    /// type. A world knows the schedules that have been prepared or ticked on it without this.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// let mut world = World::new();
    /// Schedule::new().add((|_: Local<u32>| {}).named("count")).tick(&mut world);
    /// let mut save = Vec::new();
    /// world.save(&mut save)?;
    ///
    /// let patched = Schedule::new().add((|_: Local<bool>| {}).named("count"));
    /// let schema = throng::Schema::new().schedule(&patched);
    /// let error = World::new().load(&save[..], &schema).unwrap_err();
    /// assert!(error.to_string().contains("`count`"));
    /// # Ok::<(), throng::SaveError>(())
    /// ```
    pub fn schedule(mut self, schedule: &impl Systems) -> Self {
        self.systems.extend(schedule.claimants().into_iter().map(Arc::new));
        self
    }

    /// What a saved key is now; `None` if it is discarded. `event` is the type that a reader reads.
    fn slot_key(&self, saved: &str, event: Option<&str>) -> Result<Option<SlotKey>, LoadError> {
        let key = SlotKey::parse(saved);
        let key = key.ok_or_else(|| corrupt(format!("`{saved}` is no key of a system's state")))?;
        Ok(key.fate(event, &|name| self.fates.get(name).map(Option::as_deref)))
    }
}

impl World {
    pub(super) fn check_can_save(&self) -> Result<(), SaveError> {
        match self.phase {
            Phase::Running => Err(SaveError::MidTick),
            Phase::CutShort => Err(SaveError::AfterPanic),
            Phase::Between => self
                .parts
                .slots
                .roster
                .ambiguous()
                .map_or(Ok(()), |it| Err(SaveError::AmbiguousSystem(it))),
        }
    }

    pub(super) fn check_can_load(&self) -> Result<(), LoadError> {
        if self.phase == Phase::Running { Err(LoadError::MidTick) } else { Ok(()) }
    }

    /// The last step of a load that can fail: matches the loaded state with the known systems.
    pub(super) fn fit_systems(
        &self,
        state: &mut PartStates,
        schema: &Schema,
    ) -> Result<(), LoadError> {
        let PartStates { slots, events: queues, .. } = state;
        let readers = queues.iter().flat_map(|it| it.ledger.readers.keys());
        let keys = slots.last_runs.keys().chain(slots.locals.keys()).chain(readers);
        slots.roster = Arc::new(Roster::of_loaded(keys.map(|it| &it.system)));
        self.claims.fit(slots, queues, &schema.systems, false).map_err(|refusal| {
            LoadError::SystemState { system: refusal.key.short(), cause: refusal.explanation() }
        })
    }

    pub(super) fn saved_queues(
        &self,
        writer: &mut ValueWriter,
    ) -> Result<Vec<SavedQueue>, SaveError> {
        let saved = |(_, queue): (_, &Queue)| {
            let (headers, ledger) = (queue.events.save(queue.start(), writer)?, &queue.ledger);
            let readers = (ledger.readers.entries())
                .map(|(key, it)| (key.to_string(), it.next.load(Relaxed), it.missed.load(Relaxed)));
            Ok(SavedQueue {
                of_type: queue.saved_type(),
                first: ledger.first_readable(),
                fresh_from: ledger.fresh_from,
                sent_before_tick: ledger.sent_before_tick,
                backlog: ledger.backlog,
                readers: readers.collect(),
                headers,
                bytes: writer.end_run(),
            })
        };
        self.parts.events.state().into_iter().map(saved).collect()
    }

    pub(super) fn saved_last_runs(&self) -> Vec<(String, u64)> {
        self.parts
            .slots
            .last_runs
            .entries()
            .map(|(key, it)| (key.to_string(), it.load(Relaxed)))
            .collect()
    }

    pub(super) fn saved_locals(
        &self,
        writer: &mut ValueWriter,
    ) -> Result<Vec<(String, SavedValue)>, SaveError> {
        self.parts
            .slots
            .locals
            .entries()
            .map(|(key, it)| Ok((key.to_string(), it.saved(writer)?)))
            .collect()
    }
}

/// A resource or a `Local`; `None` if its type is discarded or transient.
pub(super) fn load_value(
    saved: &SavedValue,
    schema: &Loading<'_>,
) -> Result<Option<Box<dyn AnyResource>>, LoadError> {
    let loader = schema.loader(&schema.resources, &saved.of_type)?.flatten();
    loader.map(|load| load(&schema.reading(), saved)).transpose()
}

pub(super) fn load_queues(
    saved: Vec<SavedQueue>,
    schema: &Loading<'_>,
) -> Result<Vec<Queue>, LoadError> {
    let mut queues = Vec::new();
    for saved in saved {
        let Some(name) = schema.current_name(&saved.of_type.name) else { continue };
        let mut ledger = load_ledger(&saved, name, schema)?;
        let sent = saved.first + saved.headers.len() as u64;
        match schema.loader(&schema.events, &saved.of_type) {
            Ok(Some(Some(load))) => {
                let queue = load(&schema.reading(), &saved.of_type, saved.headers, &saved.bytes)?;
                queues.push(Queue { ledger, ..queue });
            }
            Ok(_) => {}
            // Any events that it holds were kept for a reader that has been discarded.
            Err(_) if ledger.first_readable() == sent => {
                ledger.first = sent;
                let (name, version) = (name.to_owned(), saved.of_type.version);
                queues.push(Queue::dormant(SavedType { name, version }, ledger));
            }
            Err(unknown) => return Err(unknown),
        }
    }
    Ok(queues)
}

fn load_ledger(saved: &SavedQueue, name: &str, schema: &Schema) -> Result<Ledger, LoadError> {
    let SavedQueue { first, fresh_from, sent_before_tick, backlog, .. } = *saved;
    let sent = first.saturating_add(saved.headers.len() as u64);
    let is_sound = [first, fresh_from, sent_before_tick, sent, MAX_COUNT].is_sorted()
        && saved.readers.iter().all(|(_, next, _)| (first..=sent).contains(next));
    if !is_sound {
        return Err(corrupt(format!("the queue of `{}` is misnumbered", saved.of_type.name)));
    }
    let mut readers = ByKey::default();
    for (key, next, missed) in &saved.readers {
        if let Some(key) = schema.slot_key(key, Some(name))? {
            file(&mut readers, key, ReadPosition::new(*next, *missed))?;
        }
    }
    // Format 1 counted a system's readers across all types of event.
    let (mut previous, mut number) = (None, 0);
    let readers = readers.shared().map(|(key, position)| {
        number = if previous.replace(&key.system) == Some(&key.system) { number + 1 } else { 1 };
        (key.system.slot(Part::Reader(number)), position.clone())
    });
    let mut ledger = Ledger::default();
    (ledger.first, ledger.fresh_from, ledger.sent_before_tick) =
        (first, fresh_from, sent_before_tick);
    (ledger.backlog, ledger.readers) = (backlog, readers.collect());
    Ok(ledger)
}

pub(super) fn load_systems(
    last_runs: Vec<(String, u64)>,
    locals: Vec<(String, SavedValue)>,
    change_version: u64,
    schema: &Loading<'_>,
) -> Result<Slots, LoadError> {
    let mut slots = Slots::default();
    for (key, saved) in &locals {
        if let Some(key) = schema.slot_key(key, None)?
            && let Some(value) = load_value(saved, schema)?
        {
            file(&mut slots.locals, key, value.into())?;
        }
    }
    for (key, version) in last_runs {
        if version >= change_version {
            return Err(corrupt("a system last ran in the future"));
        }
        if let Some(key) = schema.slot_key(&key, None)? {
            file(&mut slots.last_runs, key, Arc::new(version.into()))?;
        }
    }
    Ok(slots)
}

/// One value would silently replace another, as when a rename leads to a name that is saved too.
fn file<T: ?Sized>(values: &mut ByKey<T>, key: SlotKey, value: Arc<T>) -> Result<(), LoadError> {
    let system = key.system.clone();
    if values.insert(key, value) {
        return Ok(());
    }
    let cause = "the save has it twice; `discard` one of the names that lead to it".to_owned();
    Err(LoadError::SystemState { system: system.short(), cause })
}

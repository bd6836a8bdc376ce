//! A queue of events in a save.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;

use serde::{Deserialize, Serialize};

use super::offsets::Offsets;
use super::position::ReadPosition;
use super::queue::{Queue, QueueType};
use crate::encoding::dynamic::DynamicValue;
use crate::encoding::save_error::corrupt;
use crate::encoding::values::{Run, ValueWriter};
use crate::parts::global::{Global, GlobalKind};
use crate::parts::systems::by_key::ByKey;
use crate::parts::systems::key::{Part, StateKey};
use crate::types::catalog::{Catalog, Loader};
use crate::types::event::Header;
use crate::types::input::{MAX_COUNT, SavedType};
use crate::{LoadError, SaveError};

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedQueue {
    pub(super) of_type: SavedType,
    first: u64,
    fresh_from: u64,
    sent_before_tick: u64,
    backlog: u64,
    /// Each reader's key, the number of its next event, and how many it has missed.
    readers: Vec<(String, u64, u64)>,
    headers: Vec<Header>,
    bytes: Run,
}

impl SavedQueue {
    pub(super) fn of(queue: &Queue, writer: &mut ValueWriter) -> Result<Self, SaveError> {
        let headers = queue.readable().map(|(info, header, event)| {
            info.descriptor.save(event, writer).map(|()| header.clone())
        });
        let (headers, offsets) = (headers.collect::<Result<_, _>>()?, &queue.offsets);
        let readers = (offsets.readers.0.iter())
            .map(|(key, it)| (key.to_string(), it.next.load(Relaxed), it.missed.load(Relaxed)));
        Ok(Self {
            of_type: queue.saved_type(),
            first: offsets.first_readable(),
            fresh_from: offsets.fresh_from,
            sent_before_tick: offsets.sent_before_tick,
            backlog: offsets.backlog,
            readers: readers.collect(),
            headers,
            bytes: writer.end_run(),
        })
    }

    /// `None` if its type is discarded or transient.
    pub(super) fn load(self, loader: &Loader<'_>) -> Result<Option<Queue>, LoadError> {
        let catalog = loader.catalog;
        let Some(name) = catalog.current_name(&self.of_type.name) else { return Ok(None) };
        let (mut offsets, count) = (self.offsets(name, catalog)?, self.headers.len());
        match catalog.find(&catalog.events, &self.of_type).map(Option::flatten) {
            Ok(Some(info)) => {
                let events =
                    loader.values(info.descriptor, &self.of_type, &self.bytes, count, false)?;
                let events = (info.new_list)(self.headers, Some(events));
                Ok(Some(Queue { of_type: QueueType::Known(info), events, offsets }))
            }
            Ok(None) => Ok(None),
            // Any events that it holds were kept for a reader that has been discarded.
            Err(_) if offsets.first_readable() == self.first + count as u64 => {
                offsets.first = offsets.first_readable();
                let (name, version) = (name.to_owned(), self.of_type.version);
                Ok(Some(Queue::dormant(SavedType { name, version }, offsets)))
            }
            Err(unknown) => Err(unknown),
        }
    }

    fn offsets(&self, name: &str, catalog: &Catalog) -> Result<Offsets, LoadError> {
        let Self { first, fresh_from, sent_before_tick, backlog, .. } = *self;
        let sent = first.saturating_add(self.headers.len() as u64);
        let is_sound = [first, fresh_from, sent_before_tick, sent, MAX_COUNT].is_sorted()
            && self.readers.iter().all(|(_, next, _)| (first..=sent).contains(next));
        if !is_sound {
            return Err(corrupt(format!("the queue of `{}` is misnumbered", self.of_type.name)));
        }
        let mut readers = ByKey::default();
        for (key, next, missed) in &self.readers {
            if let Some(key) = StateKey::load(key, Some(name), catalog)? {
                readers.load(key, ReadPosition::new(*next, *missed))?;
            }
        }
        // Format 1 counted a system's readers across all types of event.
        let (mut previous, mut number) = (None, 0);
        let readers = readers.0.iter().map(|(key, position)| {
            number =
                if previous.replace(&key.system) == Some(&key.system) { number + 1 } else { 1 };
            (key.system.with(Part::Reader(number)), position.clone())
        });
        let readers = readers.collect();
        Ok(Offsets { first, fresh_from, sent_before_tick, backlog, readers, ..Offsets::default() })
    }

    pub(super) fn global(&self) -> Global<'_> {
        let Self { of_type, readers, headers, .. } = self;
        let combine = move |values: Vec<DynamicValue>| {
            // The world's own `Removed` is saved in two parts.
            let events = values.chunks((values.len() / headers.len().max(1)).max(1));
            let events = events.map(|parts| match parts {
                [whole] => whole.clone(),
                parts => DynamicValue::list(parts.to_vec()),
            });
            let readers = readers.iter().map(|(key, next, missed)| {
                (key, DynamicValue::of(&BTreeMap::from([("next", *next), ("missed", *missed)])))
            });
            DynamicValue::fields([
                ("first", DynamicValue::of(&self.first)),
                ("fresh_from", DynamicValue::of(&self.fresh_from)),
                ("sent_before_tick", DynamicValue::of(&self.sent_before_tick)),
                ("backlog", DynamicValue::of(&self.backlog)),
                ("readers", DynamicValue::fields(readers)),
                ("headers", DynamicValue::of(headers)),
                ("events", DynamicValue::list(events)),
            ])
        };
        let (kind, name) = (GlobalKind::Events, &*of_type.name);
        Global { kind, name, of_type, run: &self.bytes, combine: Some(Box::new(combine)) }
    }
}

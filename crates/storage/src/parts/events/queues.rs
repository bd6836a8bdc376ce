//! All event queues of one world.

use std::any::TypeId;
use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::offsets::Offsets;
use super::queue::{Queue, QueueType};
use super::report::Lag;
#[cfg(feature = "serde")]
use super::saved::SavedQueue;
use crate::base::erased::PendingDrops;
use crate::base::memory::AccessCell;
use crate::base::panics::DelayedPanic;
use crate::base::type_map::TypeMap;
use crate::parts::part::{Hashes, StatePart};
use crate::parts::systems::table::KeyTable;
use crate::types::event_list::{EventInfo, EventList};
use crate::types::names::Names;
use crate::types::reactions::Logs;
use crate::{Event, Outbox, SnapshotError, Unhashable};
#[cfg(feature = "serde")]
use crate::{LoadError, SaveError, encoding::values::ValueWriter};
#[cfg(feature = "serde")]
use crate::{parts::global::Global, types::catalog::Loader};

#[derive(Default)]
pub(crate) struct Events {
    queues: Vec<(String, Queue)>,
    /// Loaded queues with no events, by the name of a type that the world has not met.
    dormant: BTreeMap<String, Queue>,
    indices: TypeMap<usize>,
    names: Names,
}

impl Events {
    /// Panics if the type is new and has another's name.
    #[inline]
    pub(crate) fn index_of(&mut self, info: &'static EventInfo) -> usize {
        match self.indices.get(&info.descriptor.type_id) {
            Some(&index) => index,
            None => self.add(info),
        }
    }

    #[cold]
    fn add(&mut self, info: &'static EventInfo) -> usize {
        let (name, index) = ((info.descriptor.name)(), self.queues.len());
        self.names.claim("event", &name, (info.rust_name)());
        let dormant = self.dormant.remove(&name).filter(|_| !info.descriptor.transient);
        let offsets = dormant.map(|it| it.offsets).unwrap_or_default();
        self.queues.push((name, Queue::empty(info, offsets)));
        self.indices.insert(info.descriptor.type_id, index);
        index
    }

    #[inline]
    pub(crate) fn queue(&self, index: usize) -> &Queue {
        &self.queues[index].1
    }

    /// The events of a type that has been used before.
    pub(crate) fn cell_of<E: Event>(&self) -> &AccessCell<Outbox<E>> {
        self.queue(self.indices[&TypeId::of::<E>()]).events.cell()
    }

    #[inline]
    pub(crate) fn list_mut(&mut self, info: &'static EventInfo) -> &mut dyn EventList {
        let index = self.index_of(info);
        &mut *self.queues[index].1.events
    }

    pub(crate) fn offsets_mut<E: Event>(&mut self) -> &mut Offsets {
        let index = self.index_of(EventInfo::of::<E>());
        &mut self.queues[index].1.offsets
    }

    pub(crate) fn outbox<E: Event>(&mut self) -> &mut Outbox<E> {
        self.list_mut(EventInfo::of::<E>()).outbox()
    }

    /// The outbox of an event type, if anyone has ever used that type.
    pub(crate) fn outbox_in_use<E: Event>(&mut self) -> Option<&mut Outbox<E>> {
        self.indices.contains_key(&TypeId::of::<E>()).then(|| self.outbox())
    }

    pub(crate) fn expire(&mut self, keys: &KeyTable, lag: &mut Lag) {
        lag.overflows.clear();
        lag.stalled.clear();
        let mut panic = DelayedPanic::default();
        for (name, queue) in &mut self.queues {
            queue.expire(name, keys, lag, &mut panic);
        }
        // The queues are in the order of first use, which may have been by an external reader.
        if lag.overflows.len() + lag.stalled.len() > 1 {
            lag.overflows.sort_by_key(|overflow| overflow.event);
            lag.stalled.sort_by(|one, other| one.event.cmp(&other.event));
        }
        panic.resume();
    }

    /// The queues that can affect the simulation, by name.
    pub(crate) fn state(&self) -> Vec<(&String, &Queue)> {
        let all = self.queues.iter().map(|(name, queue)| (name, queue)).chain(&self.dormant);
        let mut state: Vec<_> = all.filter(|(_, queue)| queue.is_state()).collect();
        state.sort_unstable_by_key(|(name, _)| *name);
        state
    }

    pub(crate) fn queues_mut(&mut self) -> impl Iterator<Item = (&String, &mut Queue)> {
        self.queues.iter_mut().map(|(name, queue)| (&*name, queue)).chain(&mut self.dormant)
    }

    /// The place of a queue's type, or else its name. Panics if that is taken.
    fn place_of(&mut self, queue: &Queue) -> Result<usize, String> {
        match &queue.of_type {
            QueueType::Known(info) => Ok(self.index_of(info)),
            #[cfg(feature = "serde")]
            QueueType::Dormant(saved) => self
                .queues
                .iter()
                .position(|it| it.0 == saved.name)
                .ok_or_else(|| saved.name.clone()),
        }
    }
}

impl Logs for Events {
    fn open(&mut self, event: &'static EventInfo) {
        self.index_of(event);
    }
}

impl StatePart for Events {
    type State = Vec<Queue>;

    fn hash_state(&self, hashes: &mut Hashes) -> Result<(), Unhashable> {
        self.state().into_iter().try_for_each(|(name, queue)| {
            hashes.add(format!("events `{name}`"), |hasher| queue.hash_state(hasher))
        })
    }

    fn copy_state(&self) -> Result<Vec<Queue>, SnapshotError> {
        self.state().iter().map(|it| it.1.duplicate()).collect()
    }

    fn claim_names(&mut self, state: &Vec<Queue>) {
        state.iter().for_each(|queue| _ = self.place_of(queue));
    }

    /// The queues keep their external readers.
    fn replace_state(&mut self, state: Vec<Queue>, drops: &mut PendingDrops) {
        self.dormant.clear();
        let mut new = HashMap::new();
        for queue in state {
            match self.place_of(&queue) {
                Ok(index) => new.insert(index, queue),
                Err(name) => self.dormant.insert(name, queue),
            };
        }
        for (index, (_, queue)) in self.queues.iter_mut().enumerate() {
            queue.replace(new.remove(&index), drops);
        }
    }

    fn shrink_to_fit(&mut self) {
        self.queues.iter_mut().for_each(|(_, queue)| queue.events.shrink_to_fit());
    }

    #[cfg(feature = "serde")]
    type Saved = Vec<SavedQueue>;

    #[cfg(feature = "serde")]
    fn save(&self, writer: &mut ValueWriter) -> Result<Self::Saved, SaveError> {
        self.state().iter().map(|it| SavedQueue::of(it.1, writer)).collect()
    }

    #[cfg(feature = "serde")]
    fn load(&self, saved: Self::Saved, loader: &Loader<'_>) -> Result<Vec<Queue>, LoadError> {
        loader.catalog.refuse_repeats("event", saved.iter().map(|it| &it.of_type))?;
        saved.into_iter().filter_map(|it| it.load(loader).transpose()).collect()
    }

    #[cfg(feature = "serde")]
    fn list<'a>(saved: &'a Self::Saved, globals: &mut Vec<Global<'a>>) {
        globals.extend(saved.iter().map(SavedQueue::global));
    }
}

//! Per-system state that counts as state of the world.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use crate::{Resource, StateHasher, Unhashable, World};

/// In the order in which the systems first met the world. A slot ends with its system.
#[derive(Default)]
pub(crate) struct Slots(Vec<Weak<dyn AnySlot>>);

trait AnySlot: Send + Sync {
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable>;
}

impl<T: Resource> AnySlot for Mutex<T> {
    fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        T::DESCRIPTION.hash_state(&self.lock().unwrap_or_else(PoisonError::into_inner), hasher)
    }
}

impl Slots {
    pub(crate) fn hash_state(&self, hasher: &mut StateHasher) -> Result<(), Unhashable> {
        self.0.iter().filter_map(Weak::upgrade).try_for_each(|slot| slot.hash_state(hasher))
    }
}

/// Makes a system's value part of the world's state for as long as the system keeps it.
pub fn add_slot<T: Resource>(world: &mut World, slot: &Arc<Mutex<T>>) {
    world.slots.0.retain(|slot| slot.strong_count() > 0);
    world.slots.0.push(Arc::downgrade(slot) as Weak<dyn AnySlot>);
}

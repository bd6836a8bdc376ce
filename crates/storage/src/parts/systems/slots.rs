//! What systems keep from tick to tick, as part of the world's state.
//!
//! A value stays under its key until it is discarded, whatever becomes of its system's schedule.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::by_key::ByKey;
use super::roster::Roster;
use crate::base::drops::PendingDrops;
use crate::base::memory::AccessCell;
use crate::parts::part::{Hashes, StatePart};
use crate::parts::resources::AnyResource;
use crate::{Resource, SnapshotError, Unhashable};

#[derive(Default)]
pub(crate) struct Slots {
    /// The change version at which each system last ran.
    pub(crate) last_runs: ByKey<AtomicU64>,
    pub(crate) locals: ByKey<dyn AnyResource>,
    pub(crate) roster: Arc<Roster>,
}

impl StatePart for Slots {
    type State = Self;

    /// Last runs mean something only beside the chunks' versions, and are hashed with those.
    fn hash_state(&self, hashes: &mut Hashes) -> Result<(), Unhashable> {
        self.locals.iter().try_for_each(|(key, local)| {
            hashes.add(format!("system state `{key}`"), |hasher| local.hash_state(hasher))
        })
    }

    fn replace_state(&mut self, state: Self, drops: &mut PendingDrops) {
        drops.push(std::mem::replace(self, state));
    }

    fn copy_state(&self) -> Result<Self, SnapshotError> {
        let last_runs = self
            .last_runs
            .entries()
            .map(|(key, it)| (key.clone(), Arc::new(it.load(Relaxed).into())));
        let locals =
            self.locals.entries().map(|(key, it)| Ok((key.clone(), it.duplicate()?.into())));
        Ok(Self {
            last_runs: last_runs.collect(),
            locals: locals.collect::<Result<_, _>>()?,
            roster: self.roster.clone(),
        })
    }
}

/// The value behind a system's `Local`.
pub struct LocalSlot<T>(pub(crate) Arc<AccessCell<T>>);

impl<T: Resource + Default> LocalSlot<T> {
    /// A value that is no part of any world.
    pub fn detached() -> Self {
        Self(Arc::new(AccessCell::new(T::default())))
    }
}

/// An integer as the integer type whose cell is `cell`, if it fits that.
pub(crate) fn converted_number(value: &dyn Any, cell: TypeId) -> Option<Arc<dyn AnyResource>> {
    macro_rules! convert {
        ($($type:ty),*) => {{
            let number = None
                $(.or_else(|| Some(*value.downcast_ref::<AccessCell<$type>>()?.get() as i128)))*?;
            $(if cell == TypeId::of::<AccessCell<$type>>() {
                return Some(Arc::new(AccessCell::new(<$type>::try_from(number).ok()?)));
            })*
            None
        }};
    }
    convert!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize)
}

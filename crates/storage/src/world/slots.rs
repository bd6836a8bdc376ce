//! What systems keep from tick to tick, as part of the world's state.
//!
//! A value stays under its key until it is discarded, whatever becomes of its system's schedule.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cell::AccessCell;
use crate::systems::by_key::ByKey;
use crate::systems::key::{Part, SlotKey, SystemKey};
use crate::systems::roster::Roster;
use crate::world::resources::AnyResource;
use crate::{Resource, SnapshotError, World};

#[derive(Default)]
pub(crate) struct Slots {
    /// The change version at which each system last ran.
    pub(crate) last_runs: ByKey<AtomicU64>,
    pub(crate) locals: ByKey<dyn AnyResource>,
    pub(crate) roster: Arc<Roster>,
}

impl Slots {
    pub(crate) fn duplicate(&self) -> Result<Self, SnapshotError> {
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

impl SystemKey {
    /// The change version at which the system last ran.
    pub fn last_run(&self, world: &mut World) -> Arc<AtomicU64> {
        world.slots.last_runs.claim(self.slot(Part::LastRun), Arc::default)
    }
}

/// The value behind a system's `Local`.
pub struct LocalSlot<T>(pub(crate) Arc<AccessCell<T>>);

impl<T: Resource + Default> LocalSlot<T> {
    /// A value that is no part of any world.
    pub fn detached() -> Self {
        Self(Arc::new(AccessCell::new(T::default())))
    }

    /// The world's value for this key, or a new one.
    pub fn claim(world: &mut World, key: SlotKey) -> Self {
        let value: Arc<dyn Any + Send + Sync> =
            world.slots.locals.claim(key, || Self::detached().0);
        Self(value.downcast().expect("a system gets its key only if its `Local`s' types fit"))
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

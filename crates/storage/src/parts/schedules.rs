//! Where a world and its schedules meet. The world stores what systems keep, and asks the schedules
//! whether a state suits their systems before it puts that state in place.

use std::any::{Any, TypeId};
use std::collections::BTreeMap;
use std::sync::Arc;

use super::all::PartStates;
use super::events::queue::Queue;
use super::systems::key::{Part, SystemKey};
use super::systems::states::SystemStates;
use super::systems::table::KeyTable;
use crate::SnapshotError;
use crate::types::value::Value;

/// The schedules that have been prepared on a world, or listed in a schema.
pub trait Schedules: Any + Send + Sync {
    /// Checks loaded state against its systems and the `schema`'s, and claims what is clearly theirs.
    /// An error has a system's key, and what is wrong.
    fn check_load(
        &self,
        store: SystemStore<'_>,
        schema: Option<&dyn Schedules>,
    ) -> Result<(), (SystemKey, String)>;

    /// The same for the state of a snapshot.
    fn check_restore(&self, store: SystemStore<'_>) -> Result<(), SnapshotError>;

    /// The `Schema` of the app that the world belongs to, if any.
    fn schema(&self) -> Option<Arc<dyn Any + Send + Sync>>;

    /// Gives back the memory that their systems keep from tick to tick.
    fn shrink_to_fit(&self);
}

/// All that systems keep in one state: a world's, or one that is about to replace it.
pub struct SystemStore<'a> {
    pub(crate) states: &'a mut SystemStates,
    pub(crate) queues: Vec<&'a mut Queue>,
}

impl<'a> SystemStore<'a> {
    pub(crate) fn of(state: &'a mut PartStates) -> Self {
        Self { states: &mut state.systems, queues: state.events.iter_mut().collect() }
    }

    /// Which keys there are.
    pub fn keys(&self) -> &KeyTable {
        &self.states.keys
    }

    /// Copies the table first if a snapshot shares it.
    pub fn keys_mut(&mut self) -> &mut KeyTable {
        Arc::make_mut(&mut self.states.keys)
    }

    /// Moves all values from the old keys to the new ones.
    pub fn rekey(&mut self, moves: &BTreeMap<SystemKey, SystemKey>) {
        if !moves.is_empty() {
            self.states.last_runs.rekey(moves);
            self.states.locals.rekey(moves);
            self.queues.iter_mut().for_each(|queue| queue.offsets.readers.rekey(moves));
        }
    }

    /// Moves only a last run, which is dropped if `new` has one.
    pub fn move_last_run(&mut self, old: &SystemKey, new: &SystemKey) {
        let last_runs = &mut self.states.last_runs.0;
        if let Some(last_run) = last_runs.remove(&old.with(Part::LastRun)) {
            last_runs.entry(new.with(Part::LastRun)).or_insert(last_run);
        }
    }

    /// The type of the value that is stored for a system's `number`th `Local`.
    pub fn local_type(&self, key: &SystemKey, number: u32) -> Option<TypeId> {
        Some(self.local(key, number)?.descriptor.type_id)
    }

    /// Whether that value is an integer, and `to` another integer type that holds it.
    pub fn can_convert_local(&self, key: &SystemKey, number: u32, to: TypeId) -> bool {
        self.local(key, number).and_then(|it| converted(it, to)).is_some()
    }

    /// Converts it if it can.
    pub fn convert_local(&mut self, key: &SystemKey, number: u32, to: TypeId) {
        if let Some(value) = self.local(key, number).and_then(|it| converted(it, to)) {
            self.states.locals.0.insert(key.with(Part::Local(number)), value.into());
        }
    }

    fn local(&self, key: &SystemKey, number: u32) -> Option<&Value> {
        self.states.locals.0.get(&key.with(Part::Local(number))).map(|it| &**it)
    }
}

fn converted(value: &Value, to: TypeId) -> Option<Value> {
    macro_rules! convert {
        ($($type:ty),*) => {{
            let number = None$(.or_else(|| Some(*value.cell::<$type>()?.get() as i128)))*?;
            $(if to == TypeId::of::<$type>() {
                return <$type>::try_from(number).ok().map(Value::new);
            })*
            None
        }};
    }
    if value.descriptor.type_id == to {
        return None;
    }
    convert!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize)
}

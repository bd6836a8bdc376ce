//! The systems that have been prepared on a world, which checks each new state against them.

use std::any::Any;
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Weak};

use throng_storage::__private::{KeyTable, Schedules, SystemKey, SystemStore};
use throng_storage::SnapshotError;

use crate::node::SharedNodes;
use crate::state::error::{Cause, StateError};
use crate::state::matching::{Match, assign, exclusive, find, find_exact, refuse_moved};
use crate::state::owner::{Identity, Owner, Registration};

/// It is no part of the state, so it outlasts restores, as the systems do.
#[derive(Default)]
pub(crate) struct Registry {
    /// Each with the `live` of its registrations.
    known: BTreeMap<Identity, (Arc<Owner>, Weak<()>)>,
    schedules: Vec<Weak<SharedNodes>>,
    /// Only in a schema's registry: the systems that will run on the loaded world.
    listed: Vec<Arc<Owner>>,
    /// Only in the registry of an app's world: the app's schema.
    pub(crate) schema: Option<Weak<dyn Any + Send + Sync>>,
}

impl Registry {
    /// That of a world or a schema, which is made at its first use.
    pub(crate) fn of(schedules: &mut Option<Box<dyn Schedules>>) -> &mut Self {
        let any: &mut dyn Any = &mut **schedules.get_or_insert_with(|| Box::new(Self::default()));
        any.downcast_mut().expect("only this crate has schedules")
    }

    /// Adds to the systems of a schema. One that is listed again takes its own place.
    #[cfg(feature = "serde")]
    pub(crate) fn list(&mut self, owners: Vec<Arc<Owner>>) {
        let new: HashSet<_> = owners.iter().map(|it| &it.identity).collect();
        self.listed.retain(|it| !new.contains(&it.identity));
        self.listed.extend(owners);
    }

    /// Lets `World::shrink_to_fit` reach a schedule for as long as that lives.
    pub(crate) fn add_schedule(&mut self, nodes: Weak<SharedNodes>) {
        // Sweeping only when the list is about to grow keeps the cost of each addition constant.
        if self.schedules.len() == self.schedules.capacity() {
            self.schedules.retain(|it| it.strong_count() > 0);
        }
        self.schedules.push(nodes);
    }

    /// Registers a schedule's systems, unless another live schedule has one of them.
    pub(crate) fn register(
        &mut self,
        owners: Vec<Arc<Owner>>,
        table: &KeyTable,
    ) -> Result<Vec<Registration>, StateError> {
        if let Some(taken) = owners.iter().find(|it| it.is_exclusive() && self.live(it).is_some()) {
            return Err(StateError::new(taken, Cause::Taken));
        }
        self.refuse_rebuilt_copies(&owners, table)?;
        let register = |owner: Arc<Owner>| {
            let live = self.live(&owner).unwrap_or_default();
            self.known.insert(owner.identity.clone(), (owner.clone(), Arc::downgrade(&live)));
            Registration { owner, live }
        };
        Ok(owners.into_iter().map(register).collect())
    }

    fn live(&self, owner: &Owner) -> Option<Arc<()>> {
        self.known.get(&owner.identity)?.1.upgrade()
    }

    /// Copies of one function go by their order, which says nothing once the schedule is built anew.
    fn refuse_rebuilt_copies(
        &self,
        owners: &[Arc<Owner>],
        table: &KeyTable,
    ) -> Result<(), StateError> {
        let seconds = owners.iter().filter(|it| it.key().copy == 2 && it.goes_by_order);
        let seconds: HashSet<_> = seconds.map(|it| &it.identity).collect();
        let had_state =
            |it: &Owner| self.known.contains_key(&it.identity) && it.entry(table).is_some();
        for first in owners.iter().filter(|it| it.key().copy == 1 && had_state(it)) {
            let mut second = first.identity.clone();
            second.key.copy = 2;
            if seconds.contains(&second)
                || self.known.get(&second).is_some_and(|(it, _)| it.goes_by_order && had_state(it))
            {
                return Err(StateError::new(first, Cause::OneOfSeveral));
            }
        }
        Ok(())
    }

    /// Reserves loaded state for the systems that it is known to belong to, and returns what the
    /// live and the `listed` ones would get.
    fn reserve<'a>(
        &'a self,
        store: &mut SystemStore<'_>,
        listed: &'a [Arc<Owner>],
    ) -> Result<Vec<Match<'a>>, StateError> {
        let known = |is_live| {
            self.known
                .values()
                .filter(move |it| (it.1.strong_count() > 0) == is_live)
                .map(|it| &it.0)
        };
        let mut seen = HashSet::new();
        let mut is_new = |it: &&'a Arc<Owner>| it.is_exclusive() && seen.insert(&it.identity);
        let present: Vec<_> = listed.iter().chain(known(true)).filter(&mut is_new).collect();
        if !store.keys().unclaimed.is_empty() {
            // A dropped system is still part of the program, so its state has not moved anywhere.
            let all: Vec<_> = present.iter().copied().chain(known(false).filter(is_new)).collect();
            let mut matches = find_exact(store.keys(), &all);
            matches.retain(|it| it.found.is_some());
            assign(store, matches);
            refuse_moved(store.keys(), &exclusive(listed))?;
        }
        find(store.keys(), &present)
    }
}

impl Schedules for Registry {
    fn check_load(
        &self,
        mut store: SystemStore<'_>,
        schema: Option<&dyn Schedules>,
    ) -> Result<(), (SystemKey, String)> {
        let schema = schema.and_then(|it| (it as &dyn Any).downcast_ref::<Self>());
        self.reserve(&mut store, schema.map_or(&[], |it| &it.listed))
            .and_then(|matches| matches.iter().try_for_each(|it| it.check_locals(&store)))
            .map_err(|error| (error.key.clone(), error.explanation()))
    }

    fn check_restore(&self, mut store: SystemStore<'_>) -> Result<(), SnapshotError> {
        // A snapshot from just after a load is from before `claim` converted its integers.
        let is_as_loaded = !store.keys().unclaimed.is_empty();
        let check = if is_as_loaded { Match::check_convertible } else { Match::check_locals };
        self.reserve(&mut store, &[])
            .and_then(|matches| matches.iter().try_for_each(|it| check(it, &store)))
            .map_err(|error| SnapshotError::SystemState(error.system))
    }

    fn schema(&self) -> Option<Arc<dyn Any + Send + Sync>> {
        self.schema.as_ref()?.upgrade()
    }

    fn shrink_to_fit(&self) {
        self.schedules.iter().filter_map(Weak::upgrade).for_each(|it| it.shrink_to_fit());
    }
}

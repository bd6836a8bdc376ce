//! Handing a schedule's systems their state, and ending it.

use std::sync::Arc;

use throng_storage::__private::{SystemStore, WorldInternals};

use super::error::{Cause, StateError};
use super::matching::{Match, assign, exclusive, find, find_exact, found_keys};
use super::owner::Owner;
use crate::system::access::LocalType;

/// Finds the state of each owner, or room for it, and returns whether the world had any. An error
/// changes nothing.
pub(crate) fn claim(
    mut store: SystemStore<'_>,
    owners: &[&Arc<Owner>],
) -> Result<bool, StateError> {
    let matches = find(store.keys(), &exclusive(owners.iter().copied()))?;
    matches.iter().try_for_each(|it| it.check_convertible(&store))?;
    let mut had_state = false;
    for (owner, key) in matches.iter().filter_map(|it| Some((it.owner, it.found.as_ref()?))) {
        owner.locals.iter().for_each(|it| store.convert_local(key, it.number, it.type_id));
        had_state = true;
    }
    assign(&mut store, matches);
    for owner in owners.iter().filter(|it| !it.is_exclusive()) {
        if store.keys().unclaimed.contains(&owner.old_key) {
            store.move_last_run(&owner.old_key, owner.key());
        }
    }
    Ok(had_state)
}

/// Ends all that these owners keep in the world. What is unclear is left to `claim` to refuse.
pub(crate) fn discard(world: WorldInternals<'_>, owners: &[Arc<Owner>]) {
    let (table, exclusive) = (world.keys(), exclusive(owners));
    let matches = find(table, &exclusive).unwrap_or_else(|_| find_exact(table, &exclusive));
    // A restore or a load can take a system's key away and leave it its transient readers.
    let keyless = owners.iter().filter(|it| !it.is_exclusive() || !table.contains(it.key()));
    let mut ended = found_keys(&matches);
    ended.extend(keyless.map(|it| it.key().clone()));
    world.discard(&|key| ended.contains(key));
}

impl Match<'_> {
    /// Refuses a `Local` for which the state has a value of another type.
    pub(crate) fn check_locals(&self, store: &SystemStore<'_>) -> Result<(), StateError> {
        self.refuse(self.retyped_locals(store).next())
    }

    /// As `check_locals`, but an integer may become another that holds its value.
    pub(crate) fn check_convertible(&self, store: &SystemStore<'_>) -> Result<(), StateError> {
        let Some(key) = &self.found else { return Ok(()) };
        // If a `Local` was added, the saved integer may be that of another parameter.
        let has_all =
            || self.owner.locals.iter().all(|it| store.local_type(key, it.number).is_some());
        let is_convertible =
            |it: &LocalType| has_all() && store.can_convert_local(key, it.number, it.type_id);
        self.refuse(self.retyped_locals(store).find(|it| !is_convertible(it)))
    }

    fn retyped_locals(&self, store: &SystemStore<'_>) -> impl Iterator<Item = LocalType> {
        let stored = |it: &LocalType| store.local_type(self.found.as_ref()?, it.number);
        self.owner
            .locals
            .iter()
            .copied()
            .filter(move |it| stored(it).is_some_and(|id| id != it.type_id))
    }

    fn refuse(&self, local: Option<LocalType>) -> Result<(), StateError> {
        local.map_or(Ok(()), |it| Err(StateError::new(self.owner, Cause::OtherLocal(it))))
    }
}

//! Matching systems with the keys that a world has.
//!
//! While a program runs, a key stays with the function that it was given to. A save knows no
//! functions, so its keys are unclaimed, and are matched by name and then by place.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use throng_storage::__private::{KeyTable, SystemKey, SystemStore};

use super::error::{Cause, StateError};
use super::owner::Owner;

/// An owner, and the key under which the world has its state, if it has any.
pub(crate) struct Match<'a> {
    pub(crate) owner: &'a Arc<Owner>,
    pub(crate) found: Option<SystemKey>,
}

/// The state that is beyond doubt each owner's: what it has had before, or what was saved under its
/// very key, in either format.
pub(crate) fn find_exact<'a>(table: &KeyTable, owners: &[&'a Arc<Owner>]) -> Vec<Match<'a>> {
    let own = |owner: &Owner| owner.entry(table).map(|it| it.0.clone());
    let mut matches: Vec<_> =
        owners.iter().map(|&owner| Match { owner, found: own(owner) }).collect();
    let mut taken = HashSet::new();
    for is_old in [false, true] {
        for &mut Match { owner, ref mut found } in
            matches.iter_mut().filter(|it| it.found.is_none())
        {
            let key = if is_old { &owner.old_key } else { owner.key() };
            let is_clear = is_old || !owner.goes_by_order;
            if is_clear && table.unclaimed.contains(key) && taken.insert(key) {
                *found = Some(key.clone());
            }
        }
    }
    matches
}

/// As `find_exact`, and also the loaded state of systems that have moved to another module.
pub(crate) fn find<'a>(
    table: &KeyTable,
    owners: &[&'a Arc<Owner>],
) -> Result<Vec<Match<'a>>, StateError> {
    let mut matches = find_exact(table, owners);
    let taken = found_keys(&matches);
    let mut by_name = BTreeMap::<_, Vec<_>>::new();
    for new in matches.iter_mut().filter(|it| it.found.is_none()) {
        if let Some(other) = table.taken_over.get(new.owner.key()) {
            return Err(StateError::new(new.owner, Cause::TakenOver(other)));
        }
        by_name.entry(&new.owner.key().name).or_default().push(new);
    }
    for (name, mut new) in by_name {
        let unclaimed = table.unclaimed_of(name);
        let free: BTreeSet<_> = unclaimed.filter(|it| !taken.contains(it)).cloned().collect();
        if !free.is_empty() {
            find_moved(&mut new, &table.places(name), free)?;
        }
    }
    Ok(matches)
}

pub(super) fn found_keys(matches: &[Match<'_>]) -> HashSet<SystemKey> {
    matches.iter().filter_map(|it| it.found.clone()).collect()
}

/// Matches owners of one name, which found no state, with `free` keys. `saved` has the name's places.
///
/// If the name has one place on each side, they are the same system. Otherwise places count, and the
/// one that ends most alike is taken: an enclosing module may have been renamed.
fn find_moved(
    new: &mut [&mut Match<'_>],
    saved: &BTreeSet<&Arc<str>>,
    mut free: BTreeSet<SystemKey>,
) -> Result<(), StateError> {
    let wanted: HashSet<_> = new.iter().map(|it| &it.owner.key().place).collect();
    for new in new.iter_mut().filter(|it| !it.owner.goes_by_order) {
        let key = new.owner.key();
        let nearest = if saved.len() == 1 && wanted.len() == 1 {
            saved.first().copied()
        } else {
            most_alike(&key.place, saved.iter().copied())
                .filter(|it| most_alike(it, wanted.iter().copied()) == Some(&key.place))
        };
        new.found =
            nearest.and_then(|it| free.take(&SystemKey { place: it.clone(), ..key.clone() }));
    }

    let mut left = new.iter().filter(|it| it.found.is_none()).map(|it| it.owner).peekable();
    let Some(&first) = left.peek() else { return Ok(()) };
    let are_several = left.any(|it| it.key().place != first.key().place || it.goes_by_order);
    // Closures and conditions in one module differ only in their parameters, which a patch changes.
    let is_near = |key: &SystemKey| {
        key.place.is_empty()
            || (key.module() == first.key().module() && key.place != first.key().place)
    };
    let unclear = free.iter().find(|it| are_several || is_near(it));
    unclear.map_or(Ok(()), |key| Err(StateError::new(first, Cause::Unclear(key.clone()))))
}

/// The one of `others` that has more trailing path segments in common with `place` than any other.
fn most_alike<'a>(place: &str, others: impl Iterator<Item = &'a Arc<str>>) -> Option<&'a Arc<str>> {
    let (mut best, mut most) = (None, 0);
    for other in others {
        let common = place.rsplit("::").zip(other.rsplit("::")).take_while(|(a, b)| a == b).count();
        if common >= most {
            (best, most) = ((common > most).then_some(other), common);
        }
    }
    best
}

/// Refuses a system that would start anew while its loaded state lies under another schedule's
/// name. `listed` has all the systems of its schedules, and unnamed ones are taken to be in it.
pub(crate) fn refuse_moved(table: &KeyTable, listed: &[&Arc<Owner>]) -> Result<(), StateError> {
    let matches = find(table, listed)?;
    let schedules: HashSet<_> = listed.iter().map(|it| it.key().schedule()).chain([""]).collect();
    let taken = found_keys(&matches);
    let left_over = table
        .unclaimed
        .iter()
        .filter(|key| !taken.contains(key) && schedules.contains(key.schedule()));
    let left_over: HashMap<_, _> = left_over.map(|key| (key.system(), key)).collect();
    for Match { owner, .. } in matches.iter().filter(|it| it.found.is_none()) {
        if let Some(&saved) = left_over.get(owner.key().system())
            && saved.name != owner.key().name
        {
            return Err(StateError::new(owner, Cause::Moved(saved.clone())));
        }
    }
    Ok(())
}

/// Gives each owner a key, and moves the state that was found for it there.
pub(crate) fn assign(store: &mut SystemStore<'_>, mut matches: Vec<Match<'_>>) {
    // Those with state come first, as they vacate keys.
    matches.sort_by_key(|it| it.found.is_none());
    let mut moves = BTreeMap::new();
    for Match { owner, found } in matches {
        let key = match owner.entry(store.keys()) {
            // Snapshots share the table, so after a restore this copies nothing.
            Some((_, on_record)) if std::ptr::eq(on_record, &**owner) => continue,
            Some((key, _)) => key.clone(),
            None => free_key(store.keys_mut(), owner, found.as_ref()),
        };
        store.keys_mut().owners.insert(key.clone(), owner.clone());
        moves.extend(found.filter(|old| *old != key).map(|old| (old, key)));
    }
    store.rekey(&moves);
}

/// The key for a new owner, whose loaded state is under `old` if it has any.
fn free_key(table: &mut KeyTable, owner: &Owner, old: Option<&SystemKey>) -> SystemKey {
    let mut key = owner.key().clone();
    if let Some(old) = old.and_then(|it| table.unclaimed.take(it))
        && !old.place.is_empty()
        && old != key
    {
        table.taken_over.insert(old, owner.name);
    }
    while table.contains(&key) {
        key.copy += 1;
    }
    key
}

/// Those of `owners` that have keys of their own.
pub(crate) fn exclusive<'a>(
    owners: impl IntoIterator<Item = &'a Arc<Owner>>,
) -> Vec<&'a Arc<Owner>> {
    owners.into_iter().filter(|it| it.is_exclusive()).collect()
}

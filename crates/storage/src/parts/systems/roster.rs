//! The systems that have state in a world, and which key is whose.
//!
//! While a program runs, a key stays with the function that claimed it. A save knows no functions,
//! so its keys wait for claimants, and are matched by name and then by place.

use std::collections::BTreeMap;
use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use super::claimant::{Cause, Claimant, Identity, Refusal};
use super::key::SystemKey;

/// It is copied with the state, but is not hashed or saved: a load makes it from the keys.
#[derive(Clone, Default)]
pub(crate) struct Roster {
    entries: BTreeMap<SystemKey, Entry>,
    keys: HashMap<Identity, SystemKey>,
    /// The keys that loaded state had before a system in another place took it over.
    taken_over: HashMap<SystemKey, &'static str>,
}

/// `None` while loaded state waits for its system.
type Entry = Option<Arc<Claimant>>;

/// For each claimant, the key under which the world has its state.
pub(crate) type Found = Vec<Option<SystemKey>>;

impl Roster {
    #[cfg(feature = "serde")]
    pub(crate) fn of_loaded<'a>(keys: impl Iterator<Item = &'a SystemKey>) -> Self {
        let mut roster = Self::default();
        roster.entries.extend(keys.map(|key| (key.clone(), None)));
        roster
    }

    /// Whether this is loaded state that no system has claimed.
    pub(crate) fn is_waiting(&self, key: &SystemKey) -> bool {
        self.entries.get(key).is_some_and(Option::is_none)
    }

    pub(crate) fn lists(&self, key: &SystemKey) -> bool {
        self.entries.contains_key(key)
    }

    pub(crate) fn has_waiting(&self) -> bool {
        self.keys.len() < self.entries.len()
    }

    /// Whether this very claimant has been entered, and not only its predecessor.
    pub(crate) fn has(&self, claimant: &Arc<Claimant>) -> bool {
        let entry = self.key_of(claimant).and_then(|key| self.entries.get(key)?.as_ref());
        entry.is_some_and(|it| Arc::ptr_eq(it, claimant))
    }

    pub(crate) fn key_of(&self, claimant: &Claimant) -> Option<&SystemKey> {
        self.keys.get(&claimant.identity)
    }

    /// The shortest name that means this system alone.
    pub(crate) fn label(&self, key: &SystemKey) -> String {
        let is_alone = self.namesakes(&key.name).all(|it| it.place == key.place);
        if is_alone { key.short() } else { key.to_string() }
    }

    fn namesakes(&self, name: &Arc<str>) -> impl Iterator<Item = &SystemKey> {
        let first = SystemKey { name: name.clone(), place: Arc::default(), copy: 0 };
        self.entries.range(first..).map(|it| it.0).take_while(move |it| it.name == *name)
    }

    /// A system whose state a save could not tell from another's.
    #[cfg(feature = "serde")]
    pub(crate) fn ambiguous(&self) -> Option<&'static str> {
        let mut functions = HashMap::new();
        let mut saved =
            self.entries.values().flatten().filter(|it| it.keeps == super::claimant::Keeps::State);
        let ambiguous = saved.find(|it| {
            let Identity { key, function } = &it.identity;
            let first = *functions.entry((&key.name, &key.place)).or_insert(function);
            it.goes_by_order || first != function
        });
        ambiguous.map(|it| it.system)
    }

    /// The state that is beyond doubt each claimant's: what it has claimed before, or what was
    /// saved under its very key, in either format.
    pub(crate) fn find_exact(&self, claimants: &[&Arc<Claimant>]) -> Found {
        let mut found: Found = claimants.iter().map(|it| self.key_of(it).cloned()).collect();
        let mut taken = HashSet::new();
        for is_old in [false, true] {
            for (claimant, found) in claimants.iter().zip(&mut found).filter(|it| it.1.is_none()) {
                let key = if is_old { &claimant.old_key } else { claimant.key() };
                let is_clear = is_old || !claimant.goes_by_order;
                if is_clear && self.is_waiting(key) && taken.insert(key) {
                    *found = Some(key.clone());
                }
            }
        }
        found
    }

    /// As `find_exact`, and also the loaded state of systems that have moved to another module.
    pub(crate) fn find(&self, claimants: &[&Arc<Claimant>]) -> Result<Found, Refusal> {
        let mut found = self.find_exact(claimants);
        let taken: HashSet<_> = found.iter().flatten().cloned().collect();
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for (claimant, found) in claimants.iter().zip(&mut found).filter(|it| it.1.is_none()) {
            if let Some(other) = self.taken_over.get(claimant.key()) {
                return Err(claimant.refusal(Cause::TakenOver(other)));
            }
            by_name.entry(&claimant.key().name).or_default().push((&***claimant, found));
        }
        for (name, mut seekers) in by_name {
            let keys: Vec<_> = self.namesakes(name).collect();
            let free: HashSet<_> = keys
                .iter()
                .copied()
                .filter(|it| self.is_waiting(it) && !taken.contains(*it))
                .collect();
            if !free.is_empty() {
                find_moved(&mut seekers, &keys, free)?;
            }
        }
        Ok(found)
    }

    /// Refuses a system that would start anew while its loaded state lies under another schedule's
    /// name. `listed` has all the systems of its schedules, and unnamed ones are taken to be in it.
    pub(crate) fn refuse_moved(&self, listed: &[&Arc<Claimant>]) -> Result<(), Refusal> {
        let found = self.find(listed)?;
        let taken: HashSet<_> = found.iter().flatten().collect();
        let schedules: HashSet<_> =
            listed.iter().map(|it| it.key().schedule()).chain([""]).collect();
        let left_over = self.entries.keys().filter(|key| {
            self.is_waiting(key) && !taken.contains(key) && schedules.contains(key.schedule())
        });
        let left_over: HashMap<_, _> = left_over.map(|key| (key.system(), key)).collect();
        let mut new = listed.iter().zip(&found).filter(|it| it.1.is_none());
        let moved = new.find_map(|(claimant, _)| {
            let saved = left_over.get(claimant.key().system())?;
            (saved.name != claimant.key().name)
                .then(|| claimant.refusal(Cause::Moved((*saved).clone())))
        });
        moved.map_or(Ok(()), Err)
    }

    /// Enters a claimant, whose state is now under `old` if it has any, and returns its key.
    pub(crate) fn enter(&mut self, claimant: &Arc<Claimant>, old: Option<&SystemKey>) -> SystemKey {
        let key = self.key_of(claimant).cloned().unwrap_or_else(|| {
            let mut key = claimant.key().clone();
            if let Some(old) = old {
                self.entries.remove(old);
                if !old.place.is_empty() && *old != key {
                    self.taken_over.insert(old.clone(), claimant.system);
                }
            }
            while self.entries.contains_key(&key) {
                key.copy += 1;
            }
            self.keys.insert(claimant.identity.clone(), key.clone());
            key
        });
        self.entries.insert(key.clone(), Some(claimant.clone()));
        key
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&SystemKey) -> bool) {
        self.entries.retain(|key, _| keep(key));
        self.keys.retain(|_, key| keep(key));
        self.taken_over.retain(|key, _| keep(key));
    }
}

/// Matches claimants of one name, which found no state, with the `free` ones of that name's `keys`.
///
/// If the name has one place on each side, they are the same system. Otherwise places count, and the
/// one that ends most alike is taken: an enclosing module may have been renamed.
fn find_moved<'a>(
    seekers: &mut [(&Claimant, &mut Option<SystemKey>)],
    keys: &[&'a SystemKey],
    mut free: HashSet<&'a SystemKey>,
) -> Result<(), Refusal> {
    let mut saved: Vec<_> = keys.iter().map(|it| &it.place).collect();
    saved.dedup();
    let wanted: HashSet<_> = seekers.iter().map(|it| it.0.key().place.clone()).collect();
    let is_alone = saved.len() == 1 && wanted.len() == 1;
    for (claimant, found) in seekers.iter_mut().filter(|it| !it.0.goes_by_order) {
        let key = claimant.key();
        let nearest = if is_alone {
            Some(saved[0])
        } else {
            most_alike(&key.place, saved.iter().copied())
                .filter(|it| most_alike(it, wanted.iter()) == Some(&key.place))
        };
        let old = nearest.map(|place| SystemKey { place: place.clone(), ..key.clone() });
        **found = old.filter(|it| free.remove(it));
    }

    let mut left = seekers.iter().filter(|it| it.1.is_none()).map(|it| it.0).peekable();
    let Some(&first) = left.peek() else { return Ok(()) };
    let are_several = left.any(|it| it.key().place != first.key().place || it.goes_by_order);
    // Closures and conditions in one module differ only in their parameters, which a patch changes.
    let is_near = |key: &SystemKey| {
        key.place.is_empty()
            || (key.module() == first.key().module() && key.place != first.key().place)
    };
    match keys.iter().find(|it| free.contains(*it) && (are_several || is_near(it))) {
        Some(&key) => Err(first.refusal(Cause::Unclear(key.clone()))),
        None => Ok(()),
    }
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

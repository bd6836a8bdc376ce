//! The systems that have been prepared on a world, and checking a state against them.

use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use hashbrown::HashSet;

use super::events::queue::Queue;
use super::systems::by_key::Moves;
use super::systems::claimant::{Cause, Claimant, Identity, Keeps, LocalType, Refusal};
use super::systems::key::{Part, SlotKey, SystemKey};
use super::systems::roster::{Found, Roster};
use super::systems::slots::{Slots, converted_number};

/// A live system's hold on its key. Dropping it frees the key for a successor, and changes no state.
pub struct Claim {
    pub(crate) claimant: Arc<Claimant>,
    pub(crate) hold: Arc<()>,
}

/// Every system that has been prepared on a world. They outlast restores, as the systems do.
#[derive(Default)]
pub(crate) struct Claims {
    pub(crate) known: BTreeMap<Identity, (Arc<Claimant>, Weak<()>)>,
    /// Counts the calls that ended state, after which systems have to claim theirs again.
    pub(crate) discards: u64,
}

/// The keys of a schedule's systems in the world's present state.
pub struct Keys {
    /// For each claim.
    pub keys: Vec<SystemKey>,
    /// Whether the world had state for any of them.
    pub is_known: bool,
}

impl Claims {
    /// Copies of one function go by their order, which says nothing once the schedule is built anew.
    pub(crate) fn refuse_rebuilt_copies(
        &self,
        claimants: &[Claimant],
        roster: &Roster,
    ) -> Result<(), Refusal> {
        let known = &self.known;
        let seconds: HashSet<_> = (claimants.iter())
            .filter(|it| it.key().copy == 2 && it.goes_by_order)
            .map(|it| &it.identity)
            .collect();
        let is_one_of_several = |first: &Claimant| {
            let mut second = first.identity.clone();
            second.key.copy = 2;
            let earlier = known.get(&second).map(|it| &it.0);
            seconds.contains(&second)
                || earlier.is_some_and(|it| it.goes_by_order && roster.key_of(it).is_some())
        };
        let mut successors = (claimants.iter()).filter(|it| {
            it.key().copy == 1 && known.contains_key(&it.identity) && roster.key_of(it).is_some()
        });
        if let Some(unclear) = successors.find(|it| is_one_of_several(it)) {
            return Err(unclear.refusal(Cause::OneOfSeveral));
        }
        Ok(())
    }

    /// Checks a state that is about to be put in place against the live systems and the `expected`
    /// ones, and reserves loaded state for the systems that it is known to belong to.
    pub(crate) fn fit(
        &self,
        slots: &mut Slots,
        queues: &mut [Queue],
        expected: &[Arc<Claimant>],
        takes_numbers_over: bool,
    ) -> Result<(), Refusal> {
        let mut listed = HashSet::new();
        let known =
            |live| self.known.values().filter(move |it| is_held(&it.1) == live).map(|it| &it.0);
        let mut is_new =
            |it: &Arc<Claimant>| owns_its_key(it) && listed.insert(it.identity.clone());
        let present: Vec<_> = expected.iter().chain(known(true)).filter(|it| is_new(it)).collect();
        if slots.roster.has_waiting() {
            // A dropped system is still part of the program, so its state has not moved anywhere.
            let all = present.iter().copied().chain(known(false).filter(|it| is_new(it)));
            let all: Vec<_> = all.collect();
            let found = slots.roster.find_exact(&all);
            enter(slots, queues.iter_mut(), &all, &found, false);
            slots
                .roster
                .refuse_moved(&Vec::from_iter(expected.iter().filter(|it| owns_its_key(it))))?;
        }
        for (claimant, key) in present.iter().zip(slots.roster.find(&present)?) {
            let Some(key) = key else { continue };
            let is_taken_over = |(slot, local): &(SlotKey, LocalType)| {
                let number = slots.locals.get(slot).filter(|_| takes_numbers_over);
                number.is_some_and(|it| converted_number(it, local.cell).is_some())
            };
            if let Some((_, local)) =
                other_locals(slots, claimant, &key).find(|it| !is_taken_over(it))
            {
                return Err(claimant.refusal(Cause::OtherLocal(local)));
            }
        }
        Ok(())
    }
}

/// Gives claimants the state that was found for them, and keys to the others if `makes_room`.
pub(crate) fn enter<'a>(
    slots: &mut Slots,
    queues: impl Iterator<Item = &'a mut Queue>,
    claimants: &[&Arc<Claimant>],
    found: &Found,
    makes_room: bool,
) {
    let mut moves = Moves::new();
    // Those with state come first, as they vacate keys.
    let (old, new): (Vec<_>, Vec<_>) = claimants.iter().zip(found).partition(|it| it.1.is_some());
    for (claimant, old) in old.into_iter().chain(new.into_iter().filter(|_| makes_room)) {
        // Snapshots share the roster, so after a restore this copies nothing.
        if !slots.roster.has(claimant) {
            let key = Arc::make_mut(&mut slots.roster).enter(claimant, old.as_ref());
            moves.extend(old.clone().filter(|old| *old != key).map(|old| (old, key)));
        }
    }
    if !moves.is_empty() {
        slots.last_runs.rekey(&moves);
        slots.locals.rekey(&moves);
        queues.for_each(|queue| queue.ledger.readers.rekey(&moves));
    }
}

/// The claimant's `Local`s for which the state under `key` has a value of another type.
pub(crate) fn other_locals<'a>(
    slots: &'a Slots,
    claimant: &'a Claimant,
    key: &'a SystemKey,
) -> impl Iterator<Item = (SlotKey, LocalType)> + 'a {
    let locals = claimant.locals.iter().map(|&it| (key.slot(Part::Local(it.number)), it));
    locals.filter(|(slot, local)| {
        slots.locals.get(slot).is_some_and(|value| value.descriptor.type_id != local.cell)
    })
}

pub(crate) fn owns_its_key(claimant: &Claimant) -> bool {
    claimant.keeps != Keeps::LastRunForCommands
}

pub(crate) fn is_held(hold: &Weak<()>) -> bool {
    hold.strong_count() > 0
}

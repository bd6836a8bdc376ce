//! Handing systems their state, checking a state against them before it is put in place, and
//! ending it.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::{Arc, Weak};

use hashbrown::HashSet;

use super::by_key::Moves;
use super::claimant::{Cause, Claimant, Identity, Keeps, LocalType, Refusal};
use super::key::{Part, SlotKey, SystemKey};
use super::roster::Found;
use crate::World;
use crate::events::state::AnyQueue;
use crate::panics::DelayedPanic;
use crate::world::slots::{Slots, converted_number};

/// A live system's hold on its key. Dropping it frees the key for a successor, and changes no state.
pub struct Claim {
    claimant: Arc<Claimant>,
    hold: Arc<()>,
}

/// Every system that has been prepared on a world. They outlast restores, as the systems do.
#[derive(Default)]
pub(crate) struct Claims {
    known: BTreeMap<Identity, (Arc<Claimant>, Weak<()>)>,
    /// Counts the calls that ended state, after which systems have to claim theirs again.
    pub(crate) discards: u64,
}

impl Claim {
    /// Registers a schedule's systems with a world, unless another live schedule has one of them.
    pub fn all(world: &mut World, claimants: Vec<Claimant>) -> Result<Vec<Self>, Refusal> {
        let known = &mut world.claims.known;
        let is_live = |it: &Claimant| known.get(&it.identity).is_some_and(|it| is_held(&it.1));
        if let Some(taken) = claimants.iter().find(|it| owns_its_key(it) && is_live(it)) {
            return Err(taken.refusal(Cause::Taken));
        }
        let claims = claimants.into_iter().map(|claimant| {
            let claimant = Arc::new(claimant);
            let hold = known.get(&claimant.identity).and_then(|it| it.1.upgrade());
            let hold = hold.unwrap_or_default();
            known.insert(claimant.identity.clone(), (claimant.clone(), Arc::downgrade(&hold)));
            Self { claimant, hold }
        });
        Ok(claims.collect())
    }

    /// Whether a system of another live schedule has the same key, and so the same last run.
    #[inline]
    pub fn is_shared(&self) -> bool {
        Arc::strong_count(&self.hold) > 1
    }
}

/// The keys of a schedule's systems in the world's present state.
pub struct Keys {
    /// For each claim.
    pub keys: Vec<SystemKey>,
    /// Whether the world had state for any of them.
    pub is_known: bool,
}

impl Keys {
    /// Finds the state of each system, or room for it. A refusal changes nothing.
    pub fn find<'a>(
        world: &mut World,
        claims: impl Iterator<Item = &'a Claim> + Clone,
    ) -> Result<Self, Refusal> {
        let all = claims.map(|it| &it.claimant);
        let owners: Vec<_> = all.clone().filter(|it| owns_its_key(it)).collect();
        let slots = &mut world.slots;
        let found = slots.roster.find(&owners)?;
        let mut numbers = Vec::new();
        for (claimant, key) in owners.iter().zip(&found) {
            for (slot, local) in key.iter().flat_map(|key| other_locals(slots, claimant, key)) {
                let old = slots.locals.get(&slot).expect("it is of another type");
                let new = converted_number(old, local.cell);
                numbers
                    .push((slot, new.ok_or_else(|| claimant.refusal(Cause::OtherLocal(local)))?));
            }
        }
        numbers.into_iter().for_each(|(slot, number)| _ = slots.locals.insert(slot, number));
        enter(slots, world.events.queues_mut().map(|it| it.1), &owners, &found, true);

        let keys = all.map(|claimant| {
            if owns_its_key(claimant) {
                return slots.roster.key_of(claimant).expect("it was just entered").clone();
            }
            let [old, new] = [&claimant.old_key, claimant.key()].map(|it| it.slot(Part::LastRun));
            if slots.roster.is_waiting(&old.system)
                && let Some(last_run) = slots.last_runs.remove(&old)
            {
                slots.last_runs.claim(new.clone(), || last_run);
            }
            new.system
        });
        Ok(Self { keys: keys.collect(), is_known: found.iter().any(Option::is_some) })
    }
}

impl Claims {
    /// Checks a state that is about to be put in place against the live systems and the `expected`
    /// ones, and reserves loaded state for the systems that it is known to belong to.
    pub(crate) fn fit(
        &self,
        slots: &mut Slots,
        queues: &mut [Box<dyn AnyQueue>],
        expected: &[Arc<Claimant>],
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
            enter(slots, queues.iter_mut().map(|it| &mut **it), &all, &found, false);
        }
        for (claimant, key) in present.iter().zip(slots.roster.find(&present)?) {
            if let Some((_, local)) = key.and_then(|key| other_locals(slots, claimant, &key).next())
            {
                return Err(claimant.refusal(Cause::OtherLocal(local)));
            }
        }
        Ok(())
    }
}

/// Gives claimants the state that was found for them, and keys to the others if `makes_room`.
fn enter<'a>(
    slots: &mut Slots,
    queues: impl Iterator<Item = &'a mut dyn AnyQueue>,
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
        queues.for_each(|queue| queue.ledger_mut().readers.rekey(&moves));
    }
}

/// The claimant's `Local`s for which the state under `key` has a value of another type.
fn other_locals<'a>(
    slots: &'a Slots,
    claimant: &'a Claimant,
    key: &'a SystemKey,
) -> impl Iterator<Item = (SlotKey, LocalType)> + 'a {
    let locals = claimant.locals.iter().map(|&it| (key.slot(Part::Local(it.number)), it));
    locals.filter(|(slot, local)| {
        slots.locals.get(slot).is_some_and(|value| (value as &dyn Any).type_id() != local.cell)
    })
}

fn owns_its_key(claimant: &Claimant) -> bool {
    claimant.keeps != Keeps::LastRunForCommands
}

fn is_held(hold: &Weak<()>) -> bool {
    hold.strong_count() > 0
}

impl World {
    /// Ends what a system keeps: its `Local`s, its places among the events, and what it has seen
    /// as changed, with those of its run conditions. Returns whether it kept anything. If the
    /// system runs again, it starts as a new one does.
    ///
    /// `name` is as for a schema's `discard`: `"system"`, `"schedule.system"`, or `"schedule."` for
    /// all of a named schedule. `"system/Event"` ends only its reading of one event type, and
    /// `"system/local 1"` only its first `Local`.
    ///
    /// ```
    /// # use throng::prelude::*;
    /// fn greet(mut has_greeted: Local<bool>, mut commands: Commands) {
    ///     if !std::mem::replace(&mut *has_greeted, true) {
    ///         commands.spawn(());
    ///     }
    /// }
    ///
    /// let mut world = World::new();
    /// Schedule::new().add(greet).tick(&mut world);
    /// Schedule::new().add(greet).tick(&mut world);
    /// assert_eq!(world.len(), 1);
    ///
    /// assert!(world.discard_system_state("greet"));
    /// Schedule::new().add(greet).tick(&mut world);
    /// assert_eq!(world.len(), 2);
    /// ```
    pub fn discard_system_state(&mut self, name: &str) -> bool {
        let fates = |key: &str| (key == name).then_some(None);
        Arc::make_mut(&mut self.slots.roster).retain(|key| key.fate(&fates).is_some());
        self.end_slots(&|slot, event| slot.fate(event, &fates).is_some())
    }

    /// `keep` gets each key, with the event's name if it is a reader's. Returns whether any ended.
    fn end_slots(&mut self, keep: &dyn Fn(&SlotKey, Option<&str>) -> bool) -> bool {
        self.claims.discards += 1;
        let readers: usize = (self.events.queues_mut())
            .map(|(name, it)| it.ledger_mut().readers.end(|key| !keep(key, Some(name))).len())
            .sum();
        let last_runs = self.slots.last_runs.end(|key| !keep(key, None)).len();
        let locals = self.slots.locals.end(|key| !keep(key, None));
        let has_ended_any = readers + last_runs + locals.len() > 0;
        let mut panic = DelayedPanic::default();
        locals.into_iter().for_each(|local| _ = panic.catch(|| drop(local)));
        panic.resume();
        has_ended_any
    }
}

/// Ends all that these systems keep in the world. What is unclear is left to `prepare` to refuse.
pub fn discard_state_of(world: &mut World, claimants: Vec<Claimant>) {
    let (owners, others): (Vec<_>, Vec<_>) =
        claimants.into_iter().map(Arc::new).partition(|it| owns_its_key(it));
    let (roster, owners) = (&mut world.slots.roster, Vec::from_iter(&owners));
    let found = roster.find(&owners).unwrap_or_else(|_| roster.find_exact(&owners));
    let others = others.iter().map(|it| it.key().clone());
    let ended: HashSet<_> = found.into_iter().flatten().chain(others).collect();
    Arc::make_mut(roster).retain(|key| !ended.contains(key));
    world.end_slots(&|slot, _| !ended.contains(&slot.system));
}

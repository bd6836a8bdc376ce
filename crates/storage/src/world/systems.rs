//! Handing systems their state in a world, and ending it.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use hashbrown::HashSet;

use crate::base::panics::DelayedPanic;
use crate::parts::claims::{Claim, Keys, enter, is_held, other_locals, owns_its_key};
use crate::parts::systems::claimant::{Cause, Claimant, LocalType, Refusal};
use crate::parts::systems::key::{Part, SlotKey, SystemKey};
use crate::parts::systems::slots::{LocalSlot, converted_number};
use crate::{Resource, World};

impl Claim {
    /// Registers a schedule's systems with a world, unless another live schedule has one of them.
    pub fn all(world: &mut World, claimants: Vec<Claimant>) -> Result<Vec<Self>, Refusal> {
        let known = &world.claims.known;
        let is_live = |it: &Claimant| known.get(&it.identity).is_some_and(|it| is_held(&it.1));
        if let Some(taken) = claimants.iter().find(|it| owns_its_key(it) && is_live(it)) {
            return Err(taken.refusal(Cause::Taken));
        }
        world.claims.refuse_rebuilt_copies(&claimants, &world.parts.slots.roster)?;
        let known = &mut world.claims.known;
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

impl Keys {
    /// Finds the state of each system, or room for it. A refusal changes nothing.
    pub fn find<'a>(
        world: &mut World,
        claims: impl Iterator<Item = &'a Claim> + Clone,
    ) -> Result<Self, Refusal> {
        let all = claims.map(|it| &it.claimant);
        let owners: Vec<_> = all.clone().filter(|it| owns_its_key(it)).collect();
        let slots = &mut world.parts.slots;
        let found = slots.roster.find(&owners)?;
        let mut numbers = Vec::new();
        for (claimant, key) in owners.iter().zip(&found) {
            for (slot, local) in key.iter().flat_map(|key| other_locals(slots, claimant, key)) {
                let old = slots.locals.get(&slot).expect("it is of another type");
                // If a `Local` was added, the saved number may be that of another parameter.
                let has_value = |it: &LocalType| {
                    slots.locals.get(&slot.system.slot(Part::Local(it.number))).is_some()
                };
                let new = converted_number(old, local.cell)
                    .filter(|_| claimant.locals.iter().all(has_value));
                numbers
                    .push((slot, new.ok_or_else(|| claimant.refusal(Cause::OtherLocal(local)))?));
            }
        }
        numbers.into_iter().for_each(|(slot, number)| _ = slots.locals.insert(slot, number));
        enter(slots, world.parts.events.queues_mut().map(|it| it.1), &owners, &found, true);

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
        Arc::make_mut(&mut self.parts.slots.roster).retain(|key| key.fate(&fates).is_some());
        self.end_slots(&|slot, event| slot.fate(event, &fates).is_some())
    }

    /// `keep` gets each key, with the event's name if it is a reader's. Returns whether any ended.
    fn end_slots(&mut self, keep: &dyn Fn(&SlotKey, Option<&str>) -> bool) -> bool {
        self.claims.discards += 1;
        let readers: usize = (self.parts.events.queues_mut())
            .map(|(name, it)| it.ledger.readers.end(|key| !keep(key, Some(name))).len())
            .sum();
        let last_runs = self.parts.slots.last_runs.end(|key| !keep(key, None)).len();
        let locals = self.parts.slots.locals.end(|key| !keep(key, None));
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
    let (roster, owners) = (&mut world.parts.slots.roster, Vec::from_iter(&owners));
    let found = roster.find(&owners).unwrap_or_else(|_| roster.find_exact(&owners));
    let others = others.iter().map(|it| it.key().clone());
    // A restore or a load can take a system off the roster and leave it its transient readers.
    let unlisted = owners.iter().map(|it| it.key().clone()).filter(|it| !roster.lists(it));
    let ended: HashSet<_> = found.into_iter().flatten().chain(others).chain(unlisted).collect();
    Arc::make_mut(roster).retain(|key| !ended.contains(key));
    world.end_slots(&|slot, _| !ended.contains(&slot.system));
}

impl SystemKey {
    /// The change version at which the system last ran.
    pub fn last_run(&self, world: &mut World) -> Arc<AtomicU64> {
        world.parts.slots.last_runs.claim(self.slot(Part::LastRun), Arc::default)
    }
}

impl<T: Resource + Default> LocalSlot<T> {
    /// The world's value for this key, or a new one.
    pub fn claim(world: &mut World, key: SlotKey) -> Self {
        Self(world.parts.slots.locals.claim(key, || Self::detached().0), std::marker::PhantomData)
    }
}

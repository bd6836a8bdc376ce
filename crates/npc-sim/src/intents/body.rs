//! An agent's side of its intents, and the rule that gives out its slots.
//!
//! Invariant: entries are in order of falling priority, then of arrival, and no two active ones
//! share a slot.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::intent::{Intent, Requester, Target};
use super::slots::Slots;
use crate::prelude::*;

/// Most agents have one intent at a time. One that has had two keeps the room for them.
#[derive(Component, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[component(name = "npc.Body", track_removed)]
pub(crate) struct Body(SmallVec<[Entry; 1]>);

#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub(crate) intent: Entity,
    pub(crate) slots: Slots,
    pub(crate) priority: Priority,
    pub(crate) requester: Requester,
    pub(crate) animation: Option<Animation>,
    /// Which of the flags below hold for the intent.
    traits: u8,
    grant: Grant,
    interrupt: Option<Interrupt>,
}

const RESUMES: u8 = 1;
const GOES_SOMEWHERE: u8 = 2;
const HAS_PARTNER: u8 = 4;
const IS_IN_SEQUENCE: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Grant {
    /// The intent takes itself to be active, so only a refusal needs a notice.
    Presumed,
    Waiting,
    Active,
}

/// What is to become of an entry at the next arbitration. A later variant overrides an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Interrupt {
    /// The agent or its site has moved, so an active intent goes there again. It keeps its slots
    /// and its claim.
    Restart,
    Withdraw,
    Cancel,
}

impl Entry {
    pub(crate) fn of(entity: Entity, intent: &Intent) -> Self {
        let traits = (RESUMES * u8::from(intent.resumes))
            | (GOES_SOMEWHERE * u8::from(intent.needs_legs()))
            | (HAS_PARTNER * u8::from(matches!(intent.target, Target::Partner(_))));
        let is_presumed = intent.status == Status::Active;
        Self {
            intent: entity,
            slots: intent.slots,
            priority: intent.priority,
            requester: intent.requester,
            animation: None,
            traits,
            grant: if is_presumed { Grant::Presumed } else { Grant::Waiting },
            interrupt: None,
        }
    }

    pub(super) fn in_sequence(self) -> Self {
        Self { traits: self.traits | IS_IN_SEQUENCE, ..self }
    }

    fn is_in_sequence(&self) -> bool {
        self.traits & IS_IN_SEQUENCE != 0
    }

    pub(crate) fn is_active(&self) -> bool {
        self.grant == Grant::Active
    }

    pub(crate) fn is_ending(&self) -> bool {
        self.interrupt > Some(Interrupt::Restart)
    }

    /// The outcome that the next arbitration gives it.
    pub(super) fn ending(&self) -> Option<Outcome> {
        match self.interrupt? {
            Interrupt::Cancel => Some(Outcome::Cancelled),
            Interrupt::Withdraw => Some(Outcome::Failed(Failure::Withdrawn)),
            Interrupt::Restart => None,
        }
    }

    /// What the intent has to be told if it is to wait outside the body.
    pub(super) fn postponed(mut self) -> Option<Notice> {
        self.ending().map(Notice::Ended).or_else(|| self.decide(false))
    }

    pub(crate) fn has_partner(&self) -> bool {
        self.traits & HAS_PARTNER != 0
    }

    /// Gives or refuses the slots, and returns what the intent has to be told.
    fn decide(&mut self, is_granted: bool) -> Option<Notice> {
        let failed = |failure| Some(Notice::Ended(Outcome::Failed(failure)));
        let before = self.grant;
        self.grant = if is_granted { Grant::Active } else { Grant::Waiting };
        match (before, is_granted) {
            (Grant::Waiting, true) => Some(Notice::Granted),
            (_, true) | (Grant::Waiting, false) => None,
            (Grant::Presumed, false) if self.requester == Requester::Partner => {
                failed(Failure::Preempted)
            }
            (Grant::Presumed, false) => Some(Notice::Deferred),
            (Grant::Active, false) if self.traits & RESUMES != 0 => Some(Notice::Suspended),
            (Grant::Active, false) => failed(Failure::Preempted),
        }
    }
}

impl Body {
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.0
    }

    pub(crate) fn intents(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().map(|entry| entry.intent)
    }

    pub(crate) fn add(&mut self, entry: Entry) {
        let index = self.0.partition_point(|other| other.priority >= entry.priority);
        self.0.insert(index, entry);
    }

    /// Puts it before its equals, so that it takes their slots.
    pub(super) fn add_first(&mut self, entry: Entry) {
        let index = self.0.partition_point(|other| other.priority > entry.priority);
        self.0.insert(index, entry);
    }

    /// The order of the agent's sequence whose turn it is.
    pub(super) fn current_order(&self) -> Option<Entity> {
        self.0.iter().find(|entry| entry.is_in_sequence()).map(|entry| entry.intent)
    }

    /// The caller must also mark the agent as `NeedsArbitration`.
    pub(super) fn take_current_order(&mut self) -> Option<Entry> {
        let index = self.0.iter().position(Entry::is_in_sequence)?;
        Some(self.0.remove(index))
    }

    /// Whether a new intent would get these slots at once. `has_ended` names entries that are about to go.
    pub(crate) fn is_free(
        &self,
        slots: Slots,
        priority: Priority,
        mut has_ended: impl FnMut(Entity) -> bool,
    ) -> bool {
        let mut rivals = self.0.iter().take_while(|entry| entry.priority >= priority);
        rivals.all(|entry| !entry.slots.overlaps(slots) || has_ended(entry.intent))
    }

    /// Returns the animation that the intent showed.
    #[inline]
    pub(crate) fn remove(&mut self, intent: Entity) -> Option<Animation> {
        let index = self.0.iter().position(|entry| entry.intent == intent)?;
        self.0.remove(index).animation
    }

    /// The place of the order for which `compare` gives `Equal`. Within a priority, orders are in the
    /// order of their ids, so this halves the list instead of reading every intent. That does not hold
    /// for the order of a sequence, which is tried by itself.
    pub(crate) fn find_order(&self, compare: impl Fn(Entity) -> Ordering) -> Option<usize> {
        let is_sorted = |it: &Entry| it.requester == Requester::Game && !it.is_in_sequence();
        let mut start = 0;
        while let Some(first) = self.0.get(start) {
            let end = self.0.partition_point(|entry| entry.priority >= first.priority);
            let (mut low, mut high) = (start, end);
            while low < high {
                let middle = low.midpoint(high);
                let order = (middle..high).find(|&at| is_sorted(&self.0[at]));
                match order.map(|at| (at, compare(self.0[at].intent))) {
                    Some((at, Ordering::Equal)) => return Some(at),
                    Some((at, Ordering::Less)) => low = at + 1,
                    _ => high = middle,
                }
            }
            start = end.max(start + 1);
        }
        self.0.iter().position(|it| it.is_in_sequence() && compare(it.intent).is_eq())
    }

    /// The caller must also mark the agent as `NeedsArbitration`.
    pub(crate) fn cancel(&mut self, index: usize) {
        self.0[index].interrupt = Some(Interrupt::Cancel);
    }

    /// The caller must also mark the agent as `NeedsArbitration`.
    pub(crate) fn interrupt(&mut self, interrupt: Interrupt, applies: impl Fn(&Entry) -> bool) {
        for entry in self.0.iter_mut().filter(|entry| applies(entry)) {
            entry.interrupt = entry.interrupt.max(Some(interrupt));
        }
    }

    /// The agent was put on another cell, so those with a destination go there again. The caller must
    /// also mark the agent as `NeedsArbitration`.
    pub(crate) fn restart_walks(&mut self) {
        self.interrupt(Interrupt::Restart, |entry| entry.traits & GOES_SOMEWHERE != 0);
    }

    pub(crate) fn animate(&mut self, intent: Entity, animation: Animation) {
        let active = self.0.iter_mut().find(|entry| entry.intent == intent && entry.is_active());
        active.into_iter().for_each(|entry| entry.animation = Some(animation));
    }

    /// That of the intent on the legs if it has one, so a seated talker is drawn sitting. `pose` stands
    /// in for that of a task.
    #[inline]
    pub(crate) fn animation(&self, pose: Option<Animation>) -> Option<Animation> {
        let showing = self.0.iter().filter(|entry| entry.animation.is_some());
        let rank = |it: &Entry| {
            (!it.slots.overlaps(Slots::LEGS), pose.is_some() && it.requester != Requester::Task)
        };
        match showing.min_by_key(|entry| rank(entry)) {
            Some(entry) if rank(entry) != (true, true) => entry.animation,
            _ => pose,
        }
    }

    /// The animation of a task's intent that is about to be cancelled.
    #[inline]
    pub(crate) fn abandoned_animation(&self) -> Option<Animation> {
        let is_abandoned = |it: &&Entry| it.requester == Requester::Task && it.is_ending();
        self.0.iter().filter(is_abandoned).find_map(|entry| entry.animation)
    }

    #[inline]
    pub(crate) fn holder_of_legs(&self) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.is_active() && entry.slots.overlaps(Slots::LEGS))
    }

    /// The intent that may move the agent: the holder of the legs, or else one with a partner.
    #[inline]
    pub(crate) fn mover(&self) -> Option<&Entry> {
        let talker = || self.0.iter().find(|entry| entry.is_active() && entry.has_partner());
        self.holder_of_legs().or_else(talker)
    }

    /// Carries out the interrupts, and returns whether any intent begins again.
    pub(crate) fn apply_interrupts(&mut self, mut notify: impl FnMut(Entity, Notice)) -> bool {
        let mut restarts = false;
        self.0.retain(|entry| {
            if let Some(outcome) = entry.ending() {
                notify(entry.intent, Notice::Ended(outcome));
                return false;
            }
            if entry.interrupt.take().is_some() && entry.is_active() {
                (entry.animation, restarts) = (None, true);
                notify(entry.intent, Notice::Restarted);
            }
            true
        });
        restarts
    }

    /// Gives each intent in turn all its slots or none, and returns how many were pre-empted.
    ///
    /// One that waits keeps later ones from starting on its slots, so that it cannot starve. It
    /// takes them from an active one only when it can use them.
    pub(crate) fn assign_slots(&mut self, mut notify: impl FnMut(Entity, Notice)) -> u64 {
        let (mut held, mut awaited, mut preempted) = (Slots::NONE, Slots::NONE, 0);
        self.0.retain(|entry| {
            let was_active = entry.is_active();
            let barred = if was_active { held } else { held | awaited };
            let is_granted = !entry.slots.overlaps(barred);
            let notice = entry.decide(is_granted);
            notice.into_iter().for_each(|notice| notify(entry.intent, notice));
            let stays = !matches!(notice, Some(Notice::Ended(_)));
            if is_granted {
                held |= entry.slots;
            } else {
                entry.animation = None;
                preempted += u64::from(was_active);
                awaited |= if stays { entry.slots } else { Slots::NONE };
            }
            stays
        });
        preempted
    }
}

//! An agent's side of its intents, and the rule that gives out its slots.
//!
//! Invariant: entries are in order of falling priority, then of arrival, and no two active ones
//! share a slot.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;
use throng::prelude::*;

use super::{Intent, Notice, Requester, Target};
use crate::{Animation, Failure, Outcome, Priority, Slots};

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
    role: Role,
    standing: Standing,
    verdict: Option<Verdict>,
}

/// What the rule needs to know of the intent's target, and of what it does when it is pre-empted.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
struct Role(u8);

impl Role {
    const RESUMES: u8 = 1;
    const GOES_SOMEWHERE: u8 = 2;
    const HAS_PARTNER: u8 = 4;

    fn has(self, flag: u8) -> bool {
        self.0 & flag != 0
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Standing {
    /// The intent takes itself to be active, so only a refusal needs a notice.
    Presumed,
    Waiting,
    Active,
}

/// What is to become of an entry at the next arbitration. A later variant overrides an earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Verdict {
    /// The agent or its site has moved, so an active intent goes there again. It keeps its slots
    /// and its claim.
    Restart,
    Withdraw,
    Cancel,
}

impl Entry {
    pub(crate) fn of(entity: Entity, intent: &Intent) -> Self {
        let flags = [
            (Role::RESUMES, intent.resumes),
            (Role::GOES_SOMEWHERE, intent.target.needs_legs()),
            (Role::HAS_PARTNER, matches!(intent.target, Target::Partner(_))),
        ];
        let is_presumed = intent.status == crate::Status::Active;
        Self {
            intent: entity,
            slots: intent.slots,
            priority: intent.priority,
            requester: intent.requester,
            animation: None,
            role: Role(flags.into_iter().map(|(flag, is_set)| flag * u8::from(is_set)).sum()),
            standing: if is_presumed { Standing::Presumed } else { Standing::Waiting },
            verdict: None,
        }
    }

    pub(crate) fn is_active(&self) -> bool {
        self.standing == Standing::Active
    }

    pub(crate) fn is_doomed(&self) -> bool {
        self.verdict > Some(Verdict::Restart)
    }

    pub(crate) fn goes_somewhere(&self) -> bool {
        self.role.has(Role::GOES_SOMEWHERE)
    }

    pub(crate) fn has_partner(&self) -> bool {
        self.role.has(Role::HAS_PARTNER)
    }

    /// Gives or refuses the slots, and returns what the intent has to be told.
    fn decide(&mut self, is_granted: bool) -> Option<Notice> {
        let failed = |failure| Some(Notice::Ended(Outcome::Failed(failure)));
        let before = self.standing;
        self.standing = if is_granted { Standing::Active } else { Standing::Waiting };
        match (before, is_granted) {
            (Standing::Waiting, true) => Some(Notice::Granted),
            (_, true) | (Standing::Waiting, false) => None,
            (Standing::Presumed, false) if self.requester == Requester::Partner => {
                failed(Failure::Preempted)
            }
            (Standing::Presumed, false) => Some(Notice::Deferred),
            (Standing::Active, false) if self.role.has(Role::RESUMES) => Some(Notice::Suspended),
            (Standing::Active, false) => failed(Failure::Preempted),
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
        let place = self.0.partition_point(|other| other.priority >= entry.priority);
        self.0.insert(place, entry);
    }

    pub(crate) fn remove(&mut self, intent: Entity) {
        self.0.retain(|entry| entry.intent != intent);
    }

    /// The caller must also mark the agent as `Contested`.
    pub(crate) fn judge(&mut self, verdict: Verdict, applies: impl Fn(&Entry) -> bool) {
        for entry in self.0.iter_mut().filter(|entry| applies(entry)) {
            entry.verdict = entry.verdict.max(Some(verdict));
        }
    }

    pub(crate) fn animate(&mut self, intent: Entity, animation: Animation) {
        let active = self.0.iter_mut().find(|entry| entry.intent == intent && entry.is_active());
        active.into_iter().for_each(|entry| entry.animation = Some(animation));
    }

    /// That of the intent on the legs if it has one, so a seated talker is drawn sitting.
    pub(crate) fn animation(&self) -> Option<Animation> {
        let showing = self.0.iter().filter(|entry| entry.animation.is_some());
        showing.min_by_key(|entry| !entry.slots.overlaps(Slots::LEGS))?.animation
    }

    /// The intent that may move the agent: the holder of the legs, or else one with a partner.
    pub(crate) fn mover(&self) -> Option<&Entry> {
        let active = || self.0.iter().filter(|entry| entry.is_active());
        let holder = active().find(|entry| entry.slots.overlaps(Slots::LEGS));
        holder.or_else(|| active().find(|entry| entry.has_partner()))
    }

    /// Carries out the verdicts, and returns whether any intent begins again.
    pub(crate) fn enforce(&mut self, mut notify: impl FnMut(Entity, Notice)) -> bool {
        let mut restarts = false;
        self.0.retain(|entry| {
            let outcome = match entry.verdict.take() {
                Some(Verdict::Cancel) => Outcome::Cancelled,
                Some(Verdict::Withdraw) => Outcome::Failed(Failure::Withdrawn),
                Some(Verdict::Restart) if entry.is_active() => {
                    (entry.animation, restarts) = (None, true);
                    notify(entry.intent, Notice::Restarted);
                    return true;
                }
                _ => return true,
            };
            notify(entry.intent, Notice::Ended(outcome));
            false
        });
        restarts
    }

    /// Gives each intent in turn all its slots or none, and returns how many were pre-empted.
    ///
    /// One that waits keeps later ones from starting on its slots, so that it cannot starve. It
    /// takes them from an active one only when it can use them.
    pub(crate) fn share_out(&mut self, mut notify: impl FnMut(Entity, Notice)) -> u64 {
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

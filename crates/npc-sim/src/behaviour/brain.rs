//! An agent's plan and the life cycle of its current task.
//!
//! Invariant: an agent on the map needs a plan, rests, or has a task that is due or has started. It
//! may need a plan while it has a task, and then looks for a better one.

use throng::prelude::*;
use throng_htn::Plan;

use super::failures::Setback;
use super::{Flag, TaskState};
use crate::clock::Stamp;
use crate::game::{Facts, game_wrapper};
use crate::intents::NeedsArbitration;
use crate::{Animation, Domain, Failure, Game};

/// An agent that has reason to expect another plan makes it at once, up to so many times in a row.
const FREE_RETRIES: u8 = 3;

game_wrapper! {
    #[derive(Component)]
    #[component(name = format!("npc.CurrentPlan<{}>", G::NAME), version = G::VERSION)]
    CurrentPlan(Plan<G::Argument>): Copy
}

#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.NeedsPlan", enableable)]
pub(crate) struct NeedsPlan;

/// The plan's current step is to be started.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.TaskIsDue", enableable)]
pub(crate) struct TaskIsDue;

/// The agent backs off after a setback.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(name = "npc.Resting", enableable)]
pub(crate) struct Resting;

pub(crate) type BrainData<G> = (
    (&'static mut Facts<G>, &'static mut CurrentPlan<G>, &'static mut TaskState),
    (Toggle<'static, NeedsPlan>, Toggle<'static, TaskIsDue>, Toggle<'static, Resting>),
    Toggle<'static, NeedsArbitration>,
);

/// One agent's [`BrainData`].
pub(crate) struct Brain<'a, G: Game> {
    pub(crate) facts: &'a mut G::Facts,
    pub(crate) plan: &'a mut Plan<G::Argument>,
    pub(crate) task: &'a mut TaskState,
    pub(crate) needs_plan: Toggle<'a, NeedsPlan>,
    pub(crate) is_due: Toggle<'a, TaskIsDue>,
    resting: Toggle<'a, Resting>,
    pub(crate) needs_arbitration: Toggle<'a, NeedsArbitration>,
}

impl<'a, G: Game> Brain<'a, G> {
    #[inline]
    pub(crate) fn of(data: <BrainData<G> as throng::QueryData>::Item<'a>) -> Self {
        let ((facts, agenda, task), (needs_plan, is_due, resting), needs_arbitration) = data;
        Self {
            facts: &mut facts.0,
            plan: &mut agenda.0,
            task,
            needs_plan,
            is_due,
            resting,
            needs_arbitration,
        }
    }

    /// Reacts to facts that the world has changed. Returns whether that ended the plan.
    pub(crate) fn absorb_news(&mut self, domain: &Domain<G>, before: &G::Facts) -> bool {
        let is_outdated = before != self.facts && self.is_outdated(domain, before);
        self.react(domain, before, is_outdated)
    }

    /// The same for what the agent's own task has brought about, which breaks no method's condition.
    pub(super) fn absorb_own_news(&mut self, domain: &Domain<G>, before: &G::Facts) -> bool {
        let must_stop = before != self.facts && self.must_stop_task(domain);
        self.react(domain, before, must_stop)
    }

    /// Whether the world, in changing the facts from `before`, has put an end to the plan.
    pub(super) fn is_outdated(&self, domain: &Domain<G>, before: &G::Facts) -> bool {
        self.must_stop_task(domain)
            || domain.broken_condition(self.plan, before, self.facts).is_some()
    }

    fn must_stop_task(&self, domain: &Domain<G>) -> bool {
        let running = self.plan.current().filter(|_| self.task.is(Flag::HasStarted));
        running.is_some_and(|step| domain.unmet_executing_condition(step, self.facts).is_some())
    }

    fn react(&mut self, domain: &Domain<G>, before: &G::Facts, drops_plan: bool) -> bool {
        if drops_plan {
            self.plan_afresh();
        } else if before != self.facts && domain.relevant_change(before, self.facts).is_some() {
            self.wake();
        }
        drops_plan
    }

    /// Takes `plan` in place of the present one, whose request is cancelled and whose reservations end.
    #[inline]
    pub(crate) fn replace_plan(&mut self, plan: Plan<G::Argument>) {
        let task = &mut *self.task;
        if task.awaited.take().is_some() {
            self.needs_arbitration.set_enabled(true);
        }
        if !task.is_between_tasks() {
            task.pose = Animation::IDLE;
        }
        if task.is(Flag::HasStarted) {
            // A task that lasts until it is stopped never succeeds, yet it is no setback.
            task.forget_setbacks();
        }
        for flag in [Flag::HasStarted, Flag::IsIdle, Flag::HoldsSites, Flag::IsOutdated] {
            task.set(flag, false);
        }
        self.resting.set_enabled(false);
        self.is_due.set_enabled(plan.current().is_some());
        *self.plan = plan;
    }

    pub(crate) fn plan_afresh(&mut self) {
        self.replace_plan(Plan::default());
        self.wake();
    }

    pub(crate) fn wake(&mut self) {
        self.resting.set_enabled(false);
        self.needs_plan.set_enabled(true);
    }

    pub(crate) fn is_resting(&self) -> bool {
        self.resting.is_enabled()
    }

    /// Ends a rest early, if there is one.
    pub(crate) fn rouse(&mut self) {
        if self.resting.is_enabled() {
            self.wake();
        }
    }

    /// Drops the plan, and waits twice as long as after the setback before.
    pub(super) fn back_off(&mut self, now: Stamp, is_brief: bool) {
        self.replace_plan(Plan::default());
        self.task.setbacks = self.task.setbacks.saturating_add(1);
        self.task.last_setback_at = now.shortened();
        self.task.set(Flag::IsIdle, true);
        self.task.set(Flag::RestsBriefly, is_brief);
        self.resting.set_enabled(true);
    }

    /// Drops the plan, and makes no other.
    pub(crate) fn switch_off(&mut self) {
        self.replace_plan(Plan::default());
        *self.task = TaskState::new(self.task.kind);
        self.needs_plan.set_enabled(false);
    }

    #[inline]
    pub(super) fn complete_task(&mut self, domain: &Domain<G>, now: Stamp) {
        let has_acted = self.task.awaited.take().is_some();
        self.task.set(Flag::HasStarted, false);
        let Some(step) = self.plan.current() else { return self.plan_afresh() };
        self.task.last_failure = None;
        domain.apply_effects(step, self.facts);
        self.plan.advance();
        if !self.task.has_failed_lately(now) {
            self.task.forget_setbacks();
        }
        if self.plan.current().is_some() {
            return self.is_due.set_enabled(true);
        }
        self.needs_plan.set_enabled(true);
        let is_finished = self.plan.is_finished();
        if !has_acted && self.plan.steps().all(|step| domain.action(step).action.is_none()) {
            // Such plans may follow each other for ever, and are no proof that anything works.
            self.task.pose = Animation::IDLE;
        } else if is_finished {
            self.task.forget_setbacks();
        }
        if is_finished {
            self.task.set(Flag::HoldsSites, false);
        }
    }

    /// `may_pass` says that the cause could go away with nothing to tell of it.
    pub(super) fn fail_task(
        &mut self,
        domain: &Domain<G>,
        (failure, may_pass): (Failure, bool),
        now: Stamp,
    ) -> Setback {
        let before = *self.facts;
        if let Some(learn) =
            self.plan.current().and_then(|it| domain.action(it).on_failure.as_ref())
        {
            learn(self.facts, failure);
        }
        let has_learnt = *self.facts != before;
        self.give_up(Some(failure), has_learnt, may_pass || failure.may_pass(), now)
    }

    /// Drops a plan that cannot go on, because a condition does not hold after all.
    pub(super) fn stumble(&mut self, now: Stamp) -> Setback {
        self.give_up(None, true, true, now)
    }

    fn give_up(
        &mut self,
        failure: Option<Failure>,
        has_learnt: bool,
        may_pass: bool,
        now: Stamp,
    ) -> Setback {
        let task = self.plan.current().map(|step| step.task_index());
        let is_first = !self.task.has_failed_lately(now);
        if is_first {
            self.task.forget_setbacks();
        }
        (self.task.awaited, self.task.last_failure) = (None, failure);
        self.task.set(Flag::HasStarted, false);
        self.task.set(Flag::IsFailing, true);
        self.back_off(now, has_learnt || may_pass);
        if has_learnt && self.task.setbacks <= FREE_RETRIES {
            self.plan_afresh();
        }
        Setback { task, failure, is_first }
    }
}

//! An agent's plan and the life cycle of its current task.
//!
//! Invariant: an agent on the map needs a plan, rests, or has a task that is due or has started. It
//! may need a plan while it has a task, and then looks for a better one.

use throng_htn::Plan;

use super::failures::Setback;
use super::operator::Domain;
use super::task_state::{Flag, TaskState};
use crate::intents::NeedsArbitration;
use crate::prelude::*;

/// An agent that has reason to expect another plan makes it at once, up to so many times in a row.
const FREE_RETRIES: u8 = 3;

game_wrapper! {
    #[derive(Component)]
    #[component(name = format!("npc.CurrentPlan<{}>", G::NAME), version = G::VERSION)]
    CurrentPlan<G>(Plan<G::Argument>)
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
    pub(crate) resting: Toggle<'a, Resting>,
    pub(crate) needs_arbitration: Toggle<'a, NeedsArbitration>,
}

impl<'a, G: Game> Brain<'a, G> {
    #[inline]
    pub(crate) fn of(data: <BrainData<G> as throng::QueryData>::Item<'a>) -> Self {
        let ((Facts(facts), CurrentPlan(plan), task), tags, needs_arbitration) = data;
        let (needs_plan, is_due, resting) = tags;
        Self { facts, plan, task, needs_plan, is_due, resting, needs_arbitration }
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
        task.set(Flag::HAS_OWN_EFFECTS, false);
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

    #[inline]
    pub(super) fn has_own_effects(&self) -> bool {
        self.task.is(Flag::HAS_OWN_EFFECTS) && !self.plan.is_finished()
    }

    /// Ends a rest early, if there is one.
    pub(crate) fn wake_if_resting(&mut self) {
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

    /// A plan that is carried through ends a run of failures, unless it was only the fallback.
    #[inline]
    pub(super) fn note_success(&mut self) {
        if self.task.last_failure.take().is_none() {
            self.task.forget_setbacks();
        }
    }

    /// The task is to wait. That ends a run of failures, and leaves nothing to finish before a plan
    /// that the earlier steps have made possible.
    pub(super) fn begin_waiting(&mut self) {
        self.task.set(Flag::IsIdle, true);
        self.task.last_failure = None;
        self.task.forget_setbacks();
        if self.has_own_effects() {
            self.task.set(Flag::HAS_OWN_EFFECTS, false);
            self.wake();
        }
    }

    /// Backs off, because the planner gave no plan.
    pub(super) fn fail_to_plan(&mut self, now: Stamp) -> Setback {
        let is_first = self.begin_setback(now);
        self.back_off(now, false);
        Setback { task: None, failure: None, is_first, has_learnt: false, had_no_plan: true }
    }

    /// Returns whether it is the first of a run.
    fn begin_setback(&mut self, now: Stamp) -> bool {
        let is_first = !self.task.has_failed_lately(now);
        if is_first {
            self.task.forget_setbacks();
        }
        self.task.set(Flag::HasStarted, false);
        self.task.set(Flag::IsFailing, true);
        is_first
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
    pub(super) fn fail_condition(&mut self, now: Stamp) -> Setback {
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
        let is_first = self.begin_setback(now);
        (self.task.awaited, self.task.last_failure) = (None, failure);
        self.back_off(now, has_learnt || may_pass);
        if has_learnt && self.task.setbacks <= FREE_RETRIES {
            self.plan_afresh();
        }
        let has_learnt = has_learnt && failure.is_some();
        Setback { task, failure, is_first, has_learnt, had_no_plan: false }
    }
}

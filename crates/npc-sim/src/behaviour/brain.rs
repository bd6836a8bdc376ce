//! An agent's plan and the life cycle of its current task.
//!
//! Invariant: an agent on the map needs a plan, rests, or has a task that is due or has started. It
//! may need a plan while it has a task, and then looks for a better one.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_htn::Plan;

use crate::clock::{ShortStamp, Stamp};
use crate::game::{Facts, game_wrapper};
use crate::intents::{Contested, Turn};
use crate::{AgentKind, Domain, Failure, Game};

/// The longest rest is 2 to the power of this many ticks.
const MAX_DOUBLINGS: u8 = 10;

/// The same where all sites were taken. Claims end all the time, and waking everyone who waits at
/// each would be no back-off at all.
const MAX_DOUBLINGS_IF_FULL: u8 = 5;

game_wrapper! {
    #[derive(Component)]
    #[component(name = format!("npc.Agenda<{}>", G::NAME), version = G::VERSION)]
    Agenda(Plan<G::Argument>): Copy
}

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[component(name = "npc.Task")]
pub(crate) struct Task {
    /// The profile's, kept here to save a cache miss.
    pub(crate) kind: AgentKind,
    /// The request whose outcome ends the task. Any other of the agent's tasks is cancelled.
    pub(crate) awaited: Option<Turn>,
    pub(crate) has_started: bool,
    /// Plans in a row that failed or had no step.
    setbacks: u8,
    pub(crate) last_failure: Option<Failure>,
    rest_began: ShortStamp,
    /// The budget put its planning off, so it goes before those who asked later.
    pub(crate) is_overdue: bool,
}

impl Task {
    pub(crate) fn new(kind: AgentKind) -> Self {
        Self {
            kind,
            awaited: None,
            has_started: false,
            setbacks: 0,
            last_failure: None,
            rest_began: ShortStamp::default(),
            is_overdue: false,
        }
    }

    /// The ticks that are left of a rest.
    pub(crate) fn rest_left(&self, now: Stamp) -> u32 {
        let was_full = self.last_failure == Some(Failure::Full);
        let most = if was_full { MAX_DOUBLINGS_IF_FULL } else { MAX_DOUBLINGS };
        let length = 1u32 << self.setbacks.saturating_sub(1).min(most);
        length.saturating_sub(self.rest_began.ticks_until(now))
    }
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
    (&'static mut Facts<G>, &'static mut Agenda<G>, &'static mut Task),
    (Toggle<'static, NeedsPlan>, Toggle<'static, TaskIsDue>, Toggle<'static, Resting>),
    Toggle<'static, Contested>,
);

/// One agent's [`BrainData`].
pub(crate) struct Brain<'a, G: Game> {
    pub(crate) facts: &'a mut G::Facts,
    pub(crate) plan: &'a mut Plan<G::Argument>,
    pub(crate) task: &'a mut Task,
    pub(crate) needs_plan: Toggle<'a, NeedsPlan>,
    pub(crate) is_due: Toggle<'a, TaskIsDue>,
    resting: Toggle<'a, Resting>,
    pub(crate) contested: Toggle<'a, Contested>,
}

impl<'a, G: Game> Brain<'a, G> {
    #[inline]
    pub(crate) fn of(data: <BrainData<G> as throng::QueryData>::Item<'a>) -> Self {
        let ((facts, agenda, task), (needs_plan, is_due, resting), contested) = data;
        Self {
            facts: &mut facts.0,
            plan: &mut agenda.0,
            task,
            needs_plan,
            is_due,
            resting,
            contested,
        }
    }

    /// Reacts to facts that something other than the agent's own effects has changed. Returns whether
    /// that stopped its task.
    pub(crate) fn absorb_news(&mut self, domain: &Domain<G>, before: &G::Facts) -> bool {
        if before == self.facts {
            return false;
        }
        let running = self.plan.current().filter(|_| self.task.has_started);
        if running.is_some_and(|step| domain.unmet_executing_condition(step, self.facts).is_some())
        {
            self.plan_afresh();
            return true;
        }
        if domain.relevant_change(before, self.facts).is_some() {
            self.wake();
        }
        false
    }

    /// Takes `plan` in place of the present one, whose request is cancelled.
    #[inline]
    pub(crate) fn replace_plan(&mut self, plan: Plan<G::Argument>) {
        if self.task.awaited.take().is_some() {
            self.contested.set_enabled(true);
        }
        if std::mem::take(&mut self.task.has_started) {
            // A task that lasts until it is stopped never succeeds, yet it is no setback.
            self.task.setbacks = 0;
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

    /// Ends a rest early, if there is one.
    pub(crate) fn rouse(&mut self) {
        if self.resting.is_enabled() {
            self.wake();
        }
    }

    /// Drops the plan, and waits twice as long as after the setback before.
    pub(crate) fn back_off(&mut self, now: Stamp) {
        self.replace_plan(Plan::default());
        self.task.setbacks = self.task.setbacks.saturating_add(1);
        self.task.rest_began = now.shortened();
        self.resting.set_enabled(true);
    }

    /// Drops the plan, and makes no other.
    pub(crate) fn switch_off(&mut self) {
        self.replace_plan(Plan::default());
        *self.task = Task::new(self.task.kind);
        self.needs_plan.set_enabled(false);
    }

    #[inline]
    pub(crate) fn finish_task(
        &mut self,
        domain: &Domain<G>,
        result: Result<(), Failure>,
        now: Stamp,
    ) {
        (self.task.awaited, self.task.has_started) = (None, false);
        let Some(step) = self.plan.current() else { return self.plan_afresh() };
        self.task.last_failure = result.err();
        let Err(failure) = result else {
            self.task.setbacks = 0;
            domain.apply_effects(step, self.facts);
            self.plan.advance();
            return match self.plan.current() {
                Some(_) => self.is_due.set_enabled(true),
                None => self.needs_plan.set_enabled(true),
            };
        };
        let before = *self.facts;
        if let Some(learn) = &domain.action(step).on_failure {
            learn(self.facts, failure);
        }
        if *self.facts == before { self.back_off(now) } else { self.plan_afresh() }
    }
}

//! What a change of an agent's facts means for its plan.
//!
//! The world's changes may end a plan or bring a better one. The plan's own do neither, but they stay
//! in the facts, where any later replan would find them. So once there is one, a change of the world's
//! asks for a replan only if it alters which plan is best.
//!
//! Invariant: while a plan has such effects of its own, no change of the world's waits for the planner.

use super::brain::Brain;
use super::operator::Domain;
use super::rules::{GamePlanner, LazyPlanner, Rules};
use super::task_state::Flag;
use crate::prelude::*;

/// The searches here only compare, so any seed does.
const SEED: u64 = 0;

impl<G: Game> Brain<'_, G> {
    /// Reacts to facts that the world has changed. Returns whether that ended the plan.
    #[inline]
    pub(crate) fn react_to_change(
        &mut self,
        rules: &Rules<G>,
        before: &G::Facts,
        planner: &mut LazyPlanner<G>,
    ) -> bool {
        if before == self.facts {
            return false;
        }
        let is_outdated = self.is_outdated(rules.domain(self.task.kind), before);
        if is_outdated {
            self.plan_afresh();
        } else {
            self.consider_replan(rules, before, planner);
        }
        is_outdated
    }

    /// Whether the world, in changing the facts from `before`, has put an end to the plan.
    pub(super) fn is_outdated(&self, domain: &Domain<G>, before: &G::Facts) -> bool {
        self.must_stop_task(domain)
            || domain.broken_condition(self.plan, before, self.facts).is_some()
    }

    pub(super) fn must_stop_task(&self, domain: &Domain<G>) -> bool {
        let running = self.plan.current().filter(|_| self.task.is(Flag::HasStarted));
        running.is_some_and(|step| domain.unmet_executing_condition(step, self.facts).is_some())
    }

    /// Asks for a replan if the world's change from `before` may have brought a better plan.
    pub(super) fn consider_replan(
        &mut self,
        rules: &Rules<G>,
        before: &G::Facts,
        planner: &mut LazyPlanner<G>,
    ) {
        let domain = rules.domain(self.task.kind);
        let new_planner = || rules.planner();
        if domain.relevant_change(before, self.facts).is_some()
            && (!self.has_own_effects()
                || self.changes_best_plan(domain, before, planner.get_or_insert_with(new_planner)))
        {
            self.wake();
        }
    }

    /// Returns whether the world's change has altered which plan is best.
    pub(super) fn changes_best_plan(
        &mut self,
        domain: &Domain<G>,
        before: &G::Facts,
        planner: &mut GamePlanner<G>,
    ) -> bool {
        let best = planner.replan(domain, self.facts, SEED, self.plan);
        if let Ok(Some(best)) = &best
            && let Ok(Some(earlier)) = planner.replan(domain, before, SEED, self.plan)
            && best.chooses_as(&earlier)
        {
            return false;
        }
        self.task.set(Flag::HAS_OWN_EFFECTS, false);
        !matches!(best, Ok(None))
    }

    /// Notes that the plan itself has changed the facts from `before`.
    pub(super) fn note_own_effects(
        &mut self,
        rules: &Rules<G>,
        before: &G::Facts,
        planner: &mut LazyPlanner<G>,
    ) {
        let domain = rules.domain(self.task.kind);
        if self.has_own_effects() || domain.relevant_change(before, self.facts).is_none() {
            return;
        }
        if self.needs_plan.is_enabled() {
            // The replan that the world has asked for would come too late to tell the two apart.
            let planner = planner.get_or_insert_with(|| rules.planner());
            if !matches!(planner.replan(domain, before, SEED, self.plan), Ok(None)) {
                return;
            }
            if self.plan.current().is_some() {
                self.needs_plan.set_enabled(false);
                self.task.set(Flag::IsOverdue, false);
            }
        }
        self.task.set(Flag::HAS_OWN_EFFECTS, true);
    }
}

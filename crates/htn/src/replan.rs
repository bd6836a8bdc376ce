//! The search for a plan that outranks a running one.
//!
//! Priority runs from the outside in: first the methods that a resumed plan is within, then its
//! record. What came before the pause is done, and is neither compared nor planned again.

use crate::compound::Order;
use crate::network::foreign_plan;
use crate::plan::Frame;
use crate::replay::{OpenMethod, Replay};
use crate::search::{Problem, Scratch};
use crate::{Plan, PlanError};

impl<State: Clone, Action, Argument: Copy + Default> Problem<'_, State, Action, Argument> {
    /// The best plan that outranks `running`, or [`PlanError::NoPlan`]. `open` is scratch memory.
    pub(crate) fn outrank(
        &self,
        running: &Plan<Argument>,
        scratch: &mut Scratch<State, Argument>,
        open: &mut Vec<OpenMethod<Argument>>,
    ) -> Result<Plan<Argument>, PlanError> {
        if running.origin().len() > 0 {
            // Only a method around the current step can be pre-empted, not one that has ended.
            let mut replay =
                Replay::new(self.network, running, open).unwrap_or_else(|| foreign_plan());
            for _ in 0..=running.steps_done() {
                replay.next_step_or_end().unwrap_or_else(|| foreign_plan());
            }
            for method in replay.open_methods() {
                let OpenMethod { next, argument: Some(argument), from_origin: true, .. } = *method
                else {
                    break;
                };
                match self.outrank_method(Frame { next, argument }, scratch) {
                    Err(PlanError::NoPlan) => scratch.origin.push(Frame { next, argument }),
                    outcome => return outcome,
                }
            }
            scratch.origin.clear();
            scratch.origin.extend(running.origin());
        }
        self.search(scratch, running.record(), &mut ())
    }

    /// Tries the methods that come before `running` in its task, within `scratch.origin`.
    fn outrank_method(
        &self,
        running: Frame<Argument>,
        scratch: &mut Scratch<State, Argument>,
    ) -> Result<Plan<Argument>, PlanError> {
        let line = self.network.line(running.next);
        let task = self.network.compound(line.compound);
        let higher = if task.order == Order::Priority { line.method.into() } else { 0 };
        for method in &task.methods[..higher] {
            self.count_step(&mut scratch.work, &task.name)?;
            if method.conditions.first_unmet(self.state, running.argument).is_none() {
                scratch.origin.push(Frame { next: method.start, ..running });
                match self.search(scratch, None, &mut ()) {
                    Err(PlanError::NoPlan) => scratch.origin.pop(),
                    outcome => return outcome,
                };
            }
        }
        Err(PlanError::NoPlan)
    }
}

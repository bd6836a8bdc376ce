//! The search for a plan that outranks a running one.
//!
//! Priority runs from the outside in: first the methods that are under way, then the choices that
//! are still ahead. What is done is neither compared nor planned again.

use super::problem::{Outcome, PlanError, Problem};
use super::scratch::Scratch;
use crate::network::foreign_plan;
use crate::plan::{Ending, Frame, OpenMethod, Plan, Replay};
use crate::tasks::{Selector, first_unmet};

impl<State: Clone, Action, Argument: Copy + Default> Problem<'_, State, Action, Argument> {
    /// The best plan that outranks `running`, or [`PlanError::NoPlan`].
    pub(crate) fn outrank(
        &self,
        running: &Plan<Argument>,
        scratch: &mut Scratch<State, Argument>,
    ) -> Outcome<Argument> {
        let Some(record) = running.record() else { return self.search(scratch, None, &mut ()) };
        let done = running.steps_done();
        if done == 0 && running.origin().len() == 0 {
            return self.search(scratch, Some(record), &mut ());
        }

        let Scratch { origin, starts, open, .. } = scratch;
        let mut replay = Replay::new(self.network, running, open).unwrap_or_else(|| foreign_plan());
        if done > 0 && !running.is_finished() && running.ending != Ending::Format1 {
            replay.seek(done - 1).unwrap_or_else(|| foreign_plan());
            replay.move_origin();
        }
        origin.extend(replay.open_methods().iter().map(OpenMethod::frame));
        let ahead = replay.record.rest_of(record);

        // Only a method around the current step can be pre-empted, not one that has ended.
        replay.seek(done).unwrap_or_else(|| foreign_plan());
        let around = replay.open_methods().iter();
        starts.clear();
        starts.extend(
            around.take_while(|it| it.from_origin && it.argument.is_some()).map(OpenMethod::frame),
        );
        let levels = starts.len();
        starts.append(origin);

        for level in 0..levels {
            let frame = scratch.starts[level];
            match self.try_higher_methods(frame, scratch) {
                Err(PlanError::NoPlan) => scratch.origin.push(frame),
                outcome => return outcome,
            }
        }
        scratch.origin.clear();
        scratch.origin.extend(&scratch.starts[levels..]);
        self.search(scratch, Some(ahead), &mut ())
    }

    /// Tries the methods that come before `running` in its task, within `scratch.origin`.
    fn try_higher_methods(
        &self,
        running: Frame<Argument>,
        scratch: &mut Scratch<State, Argument>,
    ) -> Outcome<Argument> {
        let line = self.network.line(running.next);
        let task = self.network.compound(line.compound);
        let higher = if task.selector == Selector::Priority { line.method.into() } else { 0 };
        for method in &task.methods[..higher] {
            self.count_step(&mut scratch.work, &task.name)?;
            if first_unmet(&method.conditions, self.state, running.argument).is_none() {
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

//! The reference planner: recursive, and copying everything so that there is nothing to undo.

use throng_htn::{Limits, Plan, PlanError};

use crate::network::{Condition, Network, ROOT, Task};

/// The indices of the planned primitive tasks.
type Outcome = Result<Vec<usize>, PlanError>;

/// Plans the root task from `state`, and counts the work.
pub fn plan(network: &Network, state: usize, limits: Limits) -> (Outcome, u32) {
    let mut reference = Reference { network, limits, work: 0 };
    let outcome = match reference.solve(&[(ROOT, 1)], state) {
        Ok(steps) if steps.len() > Plan::CAPACITY => {
            Err(PlanError::PlanTooLong { task: ROOT.name().into(), length: steps.len() })
        }
        outcome => outcome,
    };
    (outcome, reference.work)
}

struct Reference<'a> {
    network: &'a Network,
    limits: Limits,
    work: u32,
}

impl Reference<'_> {
    /// Plans all of `tasks`, each of which comes with its depth.
    fn solve(&mut self, tasks: &[(Task, u16)], state: usize) -> Outcome {
        let Some((&(task, depth), rest)) = tasks.split_first() else {
            return Ok(Vec::new());
        };
        match task {
            Task::Primitive(index) => {
                let primitive = &self.network.primitives[index];
                if !self.attempt(task, &primitive.conditions, state)? {
                    return Err(PlanError::NoPlan);
                }
                let state =
                    primitive.effects.iter().fold(state, |state, effect| effect.next_state[state]);
                Ok([vec![index], self.solve(rest, state)?].concat())
            }
            Task::Compound(_) if depth > self.limits.depth => {
                Err(PlanError::DepthLimit { task: task.name().into(), limit: self.limits.depth })
            }
            Task::Compound(index) => {
                for method in &self.network.compounds[index] {
                    if self.attempt(task, &method.conditions, state)? {
                        let subtasks = method.subtasks.iter().map(|&task| (task, depth + 1));
                        let tasks: Vec<_> = subtasks.chain(rest.iter().copied()).collect();
                        let outcome = self.solve(&tasks, state);
                        if outcome != Err(PlanError::NoPlan) {
                            return outcome;
                        }
                    }
                }
                Err(PlanError::NoPlan)
            }
        }
    }

    fn attempt(
        &mut self,
        task: Task,
        conditions: &[Condition],
        state: usize,
    ) -> Result<bool, PlanError> {
        if self.work >= u32::from(self.limits.steps) {
            return Err(PlanError::StepLimit {
                task: task.name().into(),
                limit: self.limits.steps,
            });
        }
        self.work += 1;
        Ok(conditions.iter().all(|condition| condition.holds(state)))
    }
}

//! Depth-first decomposition with full backtracking, on explicit stacks.
//!
//! What remains to be planned is a linked list: the current [`Agenda`], then the suspended one
//! that it points to, and so on up to the root. A suspended agenda is copied when it resumes, not
//! popped, so a [`Choice`] inside a finished sibling still finds the list as it was.
//!
//! Invariant: a search step pushes at most once to each stack, so none outgrows the step limit.

use std::ops::Range;
use std::sync::Arc;

use crate::domain::{ROOT, Task};
use crate::{Domain, Limits, Plan, PlanError, TaskId};

/// One search in progress.
pub(crate) struct Search<'a, State, Action> {
    domain: &'a Domain<State, Action>,
    limits: Limits,
    scratch: &'a mut Scratch<State>,
    /// The real state after every effect of the steps planned so far.
    state: State,
    agenda: Agenda,
}

impl<'a, State: Clone, Action> Search<'a, State, Action> {
    pub(crate) fn new(
        domain: &'a Domain<State, Action>,
        state: &State,
        limits: Limits,
        scratch: &'a mut Scratch<State>,
    ) -> Self {
        // Clearing on the way in also covers a search that a panic cut short.
        scratch.clear();
        let agenda = Agenda { subtasks: ROOT, parent: None, depth: 0 };
        Self { domain, limits, scratch, state: state.clone(), agenda }
    }

    pub(crate) fn run(mut self) -> Result<Plan, PlanError> {
        while let Some(task) = self.next_task() {
            let accepted = match task {
                Task::Primitive(id) => self.try_primitive(id)?,
                Task::Compound(index) => self.try_methods(index, 0)?,
            };
            if !accepted {
                self.backtrack()?;
            }
        }
        // Length is judged only now: a long branch may yet fail and give way to a short one, and
        // endless recursion should be reported as such.
        Plan::from_steps(&self.scratch.steps).ok_or_else(|| PlanError::PlanTooLong {
            task: Arc::clone(self.domain.root_name()),
            length: self.scratch.steps.len(),
        })
    }

    fn next_task(&mut self) -> Option<Task> {
        loop {
            if let Some(index) = self.agenda.subtasks.next() {
                return Some(self.domain.subtasks[index]);
            }
            self.agenda = self.scratch.suspended[self.agenda.parent?].clone();
        }
    }

    /// Adds the task to the plan if its conditions hold, and says whether they did.
    fn try_primitive(&mut self, id: TaskId) -> Result<bool, PlanError> {
        let primitive = self.domain.primitive(id);
        self.count_step(&primitive.name)?;
        if !primitive.conditions.hold(&self.state) {
            return Ok(false);
        }
        primitive.apply_to_planning_state(&mut self.state);
        self.scratch.steps.push(id);
        Ok(true)
    }

    /// Enters the first method from `first_method` on whose conditions hold, and says whether
    /// there was one.
    fn try_methods(&mut self, compound: usize, first_method: usize) -> Result<bool, PlanError> {
        let task = &self.domain.compounds[compound];
        if self.agenda.depth == self.limits.depth {
            return Err(PlanError::DepthLimit {
                task: Arc::clone(&task.name),
                limit: self.limits.depth,
            });
        }
        for (index, method) in task.methods.iter().enumerate().skip(first_method) {
            self.count_step(&task.name)?;
            if !method.conditions.hold(&self.state) {
                continue;
            }
            let parent = self.scratch.suspended.len();
            self.scratch.suspended.push(self.agenda.clone());
            // The last method leaves nothing to come back to, which saves a copy of the state.
            if index + 1 < task.methods.len() {
                self.scratch.choices.push(Choice {
                    compound,
                    next_method: index + 1,
                    agenda: parent,
                    step_count: self.scratch.steps.len(),
                    state: self.state.clone(),
                });
            }
            self.agenda = Agenda {
                subtasks: method.subtasks.clone(),
                parent: Some(parent),
                depth: self.agenda.depth + 1,
            };
            return Ok(true);
        }
        Ok(false)
    }

    /// Rewinds to the latest choice that has another applicable method, and enters that method.
    fn backtrack(&mut self) -> Result<(), PlanError> {
        while let Some(choice) = self.scratch.choices.pop() {
            self.state = choice.state;
            self.agenda = self.scratch.suspended[choice.agenda].clone();
            self.scratch.suspended.truncate(choice.agenda);
            self.scratch.steps.truncate(choice.step_count);
            if self.try_methods(choice.compound, choice.next_method)? {
                return Ok(());
            }
        }
        Err(PlanError::NoPlan)
    }

    fn count_step(&mut self, task: &Arc<str>) -> Result<(), PlanError> {
        if self.scratch.work == self.limits.steps {
            return Err(PlanError::StepLimit { task: Arc::clone(task), limit: self.limits.steps });
        }
        self.scratch.work += 1;
        Ok(())
    }
}

/// The memory that outlives a search, so that the next one need not allocate.
pub(crate) struct Scratch<State> {
    steps: Vec<TaskId>,
    /// For each method entered on the way here, in order, what follows its task.
    suspended: Vec<Agenda>,
    choices: Vec<Choice<State>>,
    work: u16,
}

impl<State> Scratch<State> {
    pub(crate) fn new(limits: Limits) -> Self {
        let capacity = usize::from(limits.steps);
        Self {
            steps: Vec::with_capacity(capacity),
            suspended: Vec::with_capacity(capacity),
            choices: Vec::with_capacity(capacity),
            work: 0,
        }
    }

    pub(crate) fn work(&self) -> u16 {
        self.work
    }

    fn clear(&mut self) {
        self.steps.clear();
        self.suspended.clear();
        self.choices.clear();
        self.work = 0;
    }
}

/// The part of one method that is still to be planned.
#[derive(Clone)]
struct Agenda {
    /// A range of [`Domain::subtasks`].
    subtasks: Range<usize>,
    /// The suspended agenda that resumes after this one; `None` at the root.
    parent: Option<usize>,
    /// The number of compound tasks that enclose these subtasks.
    depth: u16,
}

/// A compound task with methods left to try, and the search as it was on reaching that task.
struct Choice<State> {
    compound: usize,
    next_method: usize,
    /// The suspended agenda that follows the task.
    agenda: usize,
    step_count: usize,
    state: State,
}

//! Depth-first decomposition with full backtracking, on explicit stacks.
//!
//! What remains to be planned is a linked list: the current [`Agenda`], then the suspended one
//! that it points to, and so on up to the root. A suspended agenda is copied when it resumes, not
//! popped, so a [`ChoicePoint`] inside a finished sibling still finds the list as it was.

use std::sync::Arc;

use super::explanation::Observer;
use super::problem::{Outcome, PlanError, Problem};
use super::scratch::{Agenda, Call, ChoicePoint, Scratch};
use super::selection::Untried;
use crate::mix::mix;
use crate::network::{AFTER_ROOT, Instruction, ROOT, TaskId};
use crate::plan::{Frame, Record, Step};
use crate::tasks::first_unmet;

impl<State: Clone, Action, Argument: Copy + Default> Problem<'_, State, Action, Argument> {
    /// Searches on from `scratch.origin`, or from the root if that is empty, for the first plan.
    /// Given a record `to_beat`, only a plan that beats it counts.
    pub(crate) fn search(
        &self,
        scratch: &mut Scratch<State, Argument>,
        to_beat: Option<u64>,
        observer: &mut impl Observer,
    ) -> Outcome<Argument> {
        // Clearing on the way in also covers a search that a panic cut short.
        scratch.steps.clear();
        scratch.suspended.clear();
        scratch.choices.clear();
        scratch.entered.clear();

        let next = if scratch.origin.is_empty() { ROOT } else { AFTER_ROOT };
        let frame = Frame { next, argument: Argument::default() };
        let mut agenda = Agenda { frame, depth: 0, parent: 0 };
        for &frame in &scratch.origin {
            scratch.suspended.push(agenda);
            scratch.entered.push(frame);
            agenda = Agenda { frame, depth: agenda.depth + 1, parent: agenda.depth.into() };
        }
        let (state, record) = (self.state.clone(), Record::default());
        Search { problem: self, scratch, observer, state, agenda, record, to_beat }.run()
    }
}

/// One search in progress.
struct Search<'a, State, Action, Argument, O> {
    problem: &'a Problem<'a, State, Action, Argument>,
    scratch: &'a mut Scratch<State, Argument>,
    observer: &'a mut O,
    /// The real state after every effect of the steps planned so far.
    state: State,
    agenda: Agenda<Argument>,
    record: Record,
    /// The record to beat, for as long as every choice has been the same as in it.
    to_beat: Option<u64>,
}

impl<State: Clone, Action, Argument: Copy + Default, O: Observer>
    Search<'_, State, Action, Argument, O>
{
    #[inline]
    fn run(mut self) -> Outcome<Argument> {
        let network = self.problem.network;
        let pauses = loop {
            // Nothing beats first methods all the way. Backtracking is no help: the running choice
            // is always the last to be tried. This also ends a search that merely equals it.
            if self.to_beat.is_some_and(|to_beat| self.record.rest_of(to_beat) == 0) {
                return Err(PlanError::NoPlan);
            }
            let mut line = network.line(self.agenda.frame.next);
            while line.instruction == Instruction::End && self.agenda.depth > 1 {
                self.agenda = self.scratch.suspended[self.agenda.parent as usize];
                line = network.line(self.agenda.frame.next);
            }
            let mut argument = self.agenda.frame.argument;
            self.agenda.frame.next += 1;
            if let Some(compute) = &line.argument {
                argument = compute(&self.state, argument);
            }
            let mut call = match line.instruction {
                Instruction::Primitive(task) if self.try_primitive(task, argument)? => continue,
                Instruction::Primitive(_) => self.backtrack()?,
                Instruction::Compound(task) => self.call(task, argument)?,
                // Nothing follows the root, so the end of its method is the end of the plan.
                Instruction::End => break false,
                Instruction::Pause => break true,
            };
            while !self.try_methods(call)? {
                call = self.backtrack()?;
            }
        };
        self.problem.finish(self.scratch, self.record, pauses)
    }

    /// Adds the task to the plan if its conditions hold, and says whether they did.
    #[inline]
    fn try_primitive(&mut self, task: TaskId, argument: Argument) -> Result<bool, PlanError> {
        let primitive = self.problem.network.primitive(task);
        self.problem.count_step(&mut self.scratch.work, &primitive.name)?;
        let unmet = first_unmet(&primitive.conditions, &self.state, argument)
            .or_else(|| first_unmet(&primitive.executing_conditions, &self.state, argument));
        self.observer.tried(self.agenda.depth, &primitive.name, None, unmet);
        if unmet.is_none() {
            primitive.effects.iter().for_each(|effect| (effect.apply)(&mut self.state, argument));
            self.scratch.steps.push(Step { task, argument });
        }
        Ok(unmet.is_none())
    }

    #[inline]
    fn call(&self, task: u16, argument: Argument) -> Result<Call<Argument>, PlanError> {
        let (compound, limit) = (self.problem.network.compound(task), self.problem.limits.depth);
        if self.agenda.depth >= limit {
            return Err(PlanError::DepthLimit { task: Arc::clone(&compound.name), limit });
        }
        let running = self.to_beat.map(|to_beat| self.record.next_in(to_beat, compound.width));
        Ok(Call { task, argument, untried: Untried::new(compound, running) })
    }

    /// Enters the call's next method whose conditions hold, and says whether there was one.
    #[inline]
    fn try_methods(&mut self, mut call: Call<Argument>) -> Result<bool, PlanError> {
        let (task, argument) = (self.problem.network.compound(call.task), call.argument);
        // Every real choice lengthens the record, so no two draws in a plan share a seed.
        let place = u64::from(self.record.length) << u16::BITS | u64::from(call.task);
        let seed = || mix(mix(0, self.problem.seed), place);
        while let Some(index) = call.untried.take(task, &self.state, argument, seed) {
            self.problem.count_step(&mut self.scratch.work, &task.name)?;
            let method = &task.methods[index];
            let unmet = first_unmet(&method.conditions, &self.state, argument);
            self.observer.tried(self.agenda.depth, &task.name, Some(&method.name), unmet);
            if unmet.is_some() {
                continue;
            }
            // The last method leaves nothing to come back to, which saves a copy of the state.
            if !call.untried.is_empty() {
                self.scratch.choices.push(ChoicePoint {
                    call,
                    agenda: self.scratch.suspended.len(),
                    step_count: self.scratch.steps.len(),
                    record: self.record,
                    to_beat: self.to_beat,
                    work: self.scratch.work,
                    state: self.state.clone(),
                });
            }
            self.to_beat =
                self.to_beat.filter(|&to_beat| self.record.next_in(to_beat, task.width) == index);
            self.record.push(index, task.width);

            let parent = self.scratch.suspended.len() as u32;
            self.scratch.suspended.push(self.agenda);
            let frame = Frame { next: method.start, argument };
            self.scratch.entered.push(frame);
            self.agenda = Agenda { frame, depth: self.agenda.depth + 1, parent };
            return Ok(true);
        }
        Ok(false)
    }

    /// Rewinds to the latest call that has a method left to try.
    #[inline]
    fn backtrack(&mut self) -> Result<Call<Argument>, PlanError> {
        let Some(choice) = self.scratch.choices.pop() else { return Err(PlanError::NoPlan) };
        self.observer.backtracked(usize::from(choice.work) - 1);
        (self.state, self.record, self.to_beat) = (choice.state, choice.record, choice.to_beat);
        self.agenda = self.scratch.suspended[choice.agenda];
        self.scratch.suspended.truncate(choice.agenda);
        self.scratch.entered.truncate(choice.agenda);
        self.scratch.steps.truncate(choice.step_count);
        Ok(choice.call)
    }
}

//! The tasks of a domain with their names resolved, as the search reads them.
//!
//! Invariant: tasks are sorted by name, every index is in bounds, every compound task has a
//! method, and every method's lines close with [`Instruction::End`]. The builder establishes this.

use std::sync::Arc;

use crate::tasks::{Condition, Getter, Primitive, Selector};

#[derive(Debug)]
pub(crate) struct Network<State, Action, Argument> {
    pub(crate) primitives: Box<[Primitive<State, Action, Argument>]>,
    pub(crate) compounds: Box<[LinkedCompound<State, Argument>]>,
    /// The call of the root, then every method end to end. A place in any method is thus one
    /// number, which a plan can keep.
    pub(crate) lines: Box<[Line<State, Argument>]>,
    /// Whether any method has a condition that is not only for its start.
    pub(crate) has_lasting_conditions: bool,
    /// Whether any compound task [does](LinkedCompound::computes_arguments).
    pub(crate) computes_arguments: bool,
}

/// The line that calls the root. It belongs to no method.
pub(crate) const ROOT: u16 = 0;
/// The line that follows the root, where a complete plan ends.
pub(crate) const AFTER_ROOT: u16 = 1;

impl<State, Action, Argument> Network<State, Action, Argument> {
    pub(crate) fn primitive(&self, id: TaskId) -> &Primitive<State, Action, Argument> {
        self.primitives.get(usize::from(id.0)).unwrap_or_else(|| foreign_plan())
    }

    pub(crate) fn compound(&self, index: u16) -> &LinkedCompound<State, Argument> {
        &self.compounds[usize::from(index)]
    }

    pub(crate) fn line(&self, index: u16) -> &Line<State, Argument> {
        self.lines.get(usize::from(index)).unwrap_or_else(|| foreign_plan())
    }

    /// The task that has this line.
    pub(crate) fn task_of(&self, line: u16) -> &LinkedCompound<State, Argument> {
        self.compound(self.line(line).compound)
    }

    pub(crate) fn method_of(&self, line: &Line<State, Argument>) -> &LinkedMethod<State, Argument> {
        &self.compound(line.compound).methods[usize::from(line.method)]
    }

    /// What is left of a method from line `start` on, without its end.
    pub(crate) fn body(&self, start: u16) -> &[Line<State, Argument>] {
        let lines = &self.lines[usize::from(start)..];
        &lines[..lines.iter().take_while(|line| line.instruction != Instruction::End).count()]
    }

    /// The conditions that must last, with their numbers, of the method that has this line.
    pub(crate) fn lasting_conditions(
        &self,
        line: u16,
    ) -> impl Iterator<Item = (u16, &Condition<State, Argument>)> {
        let method = self.method_of(self.line(line));
        let numbered = (method.first_condition..=u16::MAX).zip(method.conditions.iter());
        numbered.filter(|(_, condition)| !condition.is_for_start)
    }

    /// Given the next line of each open method, outermost first, finds the one that a tail call
    /// of `compound` replaces: a method of the same task with nothing left to do, in it or in
    /// between. Forgetting those lets a task loop through pauses for ever in a plan of fixed size.
    pub(crate) fn tail_call_level(
        &self,
        open: impl DoubleEndedIterator<Item = u16> + ExactSizeIterator,
        compound: u16,
    ) -> Option<usize> {
        open.map(|next| self.line(next))
            .enumerate()
            .rev()
            .take_while(|(_, line)| line.instruction == Instruction::End)
            .find_map(|(level, line)| (line.compound == compound).then_some(level))
    }
}

#[cold]
pub(crate) fn foreign_plan() -> ! {
    panic!("the plan does not fit this domain; use a plan only with the domain that made it")
}

#[derive(Debug)]
pub(crate) struct Line<State, Argument> {
    pub(crate) instruction: Instruction,
    /// Computes the argument of a call; without it, the caller's is passed on.
    pub(crate) argument: Option<Getter<State, Argument, Argument>>,
    /// The task and the method that this line is part of.
    pub(crate) compound: u16,
    pub(crate) method: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Instruction {
    Primitive(TaskId),
    /// An index into [`Network::compounds`].
    Compound(u16),
    Pause,
    End,
}

#[derive(Debug)]
pub(crate) struct LinkedCompound<State, Argument> {
    pub(crate) name: Arc<str>,
    pub(crate) selector: Selector,
    pub(crate) methods: Box<[LinkedMethod<State, Argument>]>,
    /// The bits that a choice among the methods takes in a record.
    pub(crate) width: u32,
    /// Whether a compound task within this one, at any depth, can have another argument.
    pub(crate) computes_arguments: bool,
}

impl<State, Argument> LinkedCompound<State, Argument> {
    /// The methods that a search may try.
    pub(crate) fn candidates(&self) -> impl Iterator<Item = &LinkedMethod<State, Argument>> {
        self.methods.iter().filter(|method| method.weight > 0)
    }
}

#[derive(Debug)]
pub(crate) struct LinkedMethod<State, Argument> {
    pub(crate) name: String,
    pub(crate) conditions: Vec<Condition<State, Argument>>,
    /// The number of its first condition, counting those of all methods.
    pub(crate) first_condition: u16,
    /// The method's first line.
    pub(crate) start: u16,
    /// 1 outside random tasks.
    pub(crate) weight: u32,
    pub(crate) score: Option<Getter<State, Argument, i32>>,
}

/// Identifies a primitive task within its [`Domain`](crate::Domain).
///
/// Ids follow the sorted names of the tasks, so the order of adding them does not matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct TaskId(pub(crate) u16);

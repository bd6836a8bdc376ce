//! The memory that outlives a search, so that the next one need not allocate.
//!
//! Invariant: a search starts with no more open methods than the depth limit, and a search step
//! pushes at most once to each stack, so none outgrows its capacity.

use super::problem::Limits;
use super::selection::Untried;
use crate::plan::{Frame, OpenMethods, Record, Step};

pub(crate) struct Scratch<State, Argument> {
    pub(super) steps: Vec<Step<Argument>>,
    /// For each method entered on the way here, in order, what follows its task.
    pub(super) suspended: Vec<Agenda<Argument>>,
    /// Each of those methods, as it was entered.
    pub(super) entered: Vec<Frame<Argument>>,
    pub(super) choices: Vec<ChoicePoint<State, Argument>>,
    /// The methods open at the start of the search, outermost first.
    pub(crate) origin: Vec<Frame<Argument>>,
    /// The places that a replan starts from.
    pub(super) starts: Vec<Frame<Argument>>,
    /// For replaying a search or a plan.
    pub(crate) open: OpenMethods<Argument>,
    /// Counts on through all the searches of one replan.
    pub(crate) work: u16,
}

impl<State, Argument> Scratch<State, Argument> {
    pub(crate) fn new(limits: Limits) -> Self {
        let (depth, steps) = (usize::from(limits.depth), usize::from(limits.steps));
        Self {
            steps: Vec::with_capacity(steps),
            suspended: Vec::with_capacity(depth + steps),
            entered: Vec::with_capacity(depth + steps),
            choices: Vec::with_capacity(steps),
            origin: Vec::with_capacity(depth),
            starts: Vec::with_capacity(2 * depth),
            open: OpenMethods::with_capacity(depth),
            work: 0,
        }
    }
}

/// The part of one method that is still to be planned.
#[derive(Clone, Copy)]
pub(super) struct Agenda<Argument> {
    pub(super) frame: Frame<Argument>,
    /// The number of compound tasks that enclose these subtasks; 0 outside the root.
    pub(super) depth: u16,
    /// The suspended agenda that resumes after this one, unless the depth is 0.
    pub(super) parent: u32,
}

/// A call of a compound task, and the methods that it has yet to try.
pub(super) struct Call<Argument> {
    pub(super) task: u16,
    pub(super) argument: Argument,
    pub(super) untried: Untried,
}

/// A call with methods left to try, and the search as it was on reaching that call.
pub(super) struct ChoicePoint<State, Argument> {
    pub(super) call: Call<Argument>,
    /// The suspended agenda that follows the task.
    pub(super) agenda: usize,
    pub(super) step_count: usize,
    pub(super) record: Record,
    pub(super) to_beat: Option<u64>,
    /// The work done when the latest method was entered, counting that method.
    pub(super) work: u16,
    pub(super) state: State,
}

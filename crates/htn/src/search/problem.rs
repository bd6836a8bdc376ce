//! What a search is given, and why it may give no plan.

use std::sync::Arc;

use thiserror::Error;

use crate::network::Network;
use crate::plan::Plan;

pub(crate) type Outcome<Argument> = Result<Plan<Argument>, PlanError>;

/// What stays the same throughout one call of the planner.
pub(crate) struct Problem<'a, State, Action, Argument> {
    pub(crate) network: &'a Network<State, Action, Argument>,
    pub(crate) state: &'a State,
    pub(crate) seed: u64,
    pub(crate) limits: Limits,
}

impl<State, Action, Argument> Problem<'_, State, Action, Argument> {
    #[inline]
    pub(crate) fn count_step(&self, work: &mut u16, task: &Arc<str>) -> Result<(), PlanError> {
        if *work == self.limits.steps {
            return Err(PlanError::StepLimit { task: Arc::clone(task), limit: self.limits.steps });
        }
        *work += 1;
        Ok(())
    }
}

/// Bounds on one search, which turn endless recursion or backtracking into an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Limits {
    /// How deeply compound tasks may nest, counting a compound root as 1. The default is 512.
    /// Each round of a recursion is a level, up to the next [pause](crate::Method::pause).
    pub depth: u16,
    /// How many methods and primitive tasks may be tried. The default is 4,096.
    pub steps: u16,
}

impl Limits {
    /// Limits on the [depth](Self::depth) and on the [steps](Self::steps).
    pub const fn new(depth: u16, steps: u16) -> Self {
        Self { depth, steps }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(512, 4096)
    }
}

/// Why a [`Planner`](crate::Planner) gave no plan.
///
/// Names are shared with the domain, so that failing allocates nothing either.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlanError {
    /// Every decomposition was tried and met a false condition. A correct domain can give this.
    #[error("no plan fits the state: every decomposition of the root task fails a condition")]
    NoPlan,
    /// Compound tasks nested deeper than [`Limits::depth`].
    #[error(
        "task `{task}` is nested beyond the depth limit of {limit}; \
         check that an effect ends its recursion, or raise the limit"
    )]
    DepthLimit {
        /// The compound task that would have gone over the limit.
        task: Arc<str>,
        /// The limit in force.
        limit: u16,
    },
    /// The search needed more than [`Limits::steps`].
    #[error(
        "the search reached its limit of {limit} steps at task `{task}`; \
         add conditions that rule methods out sooner, or raise the limit"
    )]
    StepLimit {
        /// The task that was about to be tried.
        task: Arc<str>,
        /// The limit in force.
        limit: u16,
    },
    /// The plan must pause, for want of room or by a [pause](crate::Method::pause), but the
    /// compound tasks that are open there would fill the next part's [`Plan::CAPACITY`].
    #[error(
        "a plan cannot be resumed within task `{task}`, where {levels} tasks are open, as it holds \
         {capacity} tasks and steps in all; nest less deeply, or recurse only as a last subtask",
        capacity = Plan::CAPACITY
    )]
    PauseTooDeep {
        /// The innermost of the tasks.
        task: Arc<str>,
        /// The number of open tasks.
        levels: usize,
    },
    /// [`Planner::resume`](crate::Planner::resume) was given a plan that is not at a pause.
    #[error("the plan is not paused; resume a plan only once `is_paused` is true")]
    NotPaused,
}

//! Why a domain was refused, and why planning gave no plan.

use std::sync::Arc;

use thiserror::Error;

use crate::Plan;

/// A mistake in a domain, found by [`DomainBuilder::build`](crate::DomainBuilder::build).
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum BuildError {
    /// A method names a task that was never added.
    #[error(
        "method `{method}` of task `{task}` uses `{subtask}`, which is not in the domain; \
         add that task or correct the name"
    )]
    UnknownSubtask {
        /// The compound task that has the method.
        task: String,
        /// The method that names the subtask.
        method: String,
        /// The name that matches no task.
        subtask: String,
    },
    /// Two tasks, of either kind, have one name.
    #[error("two tasks are named `{task}`; rename one")]
    DuplicateTask {
        /// The repeated name.
        task: String,
    },
    /// Two methods of one task have one name.
    #[error("task `{task}` has two methods named `{method}`; rename one")]
    DuplicateMethod {
        /// The compound task.
        task: String,
        /// The repeated name.
        method: String,
    },
    /// A compound task has no method, so it could never be planned.
    #[error("compound task `{task}` has no method; add one (it may have no subtasks)")]
    NoMethod {
        /// The compound task.
        task: String,
    },
    /// The root names a task that was never added.
    #[error("the root task `{task}` is not in the domain; add that task or correct the name")]
    MissingRoot {
        /// The name given as the root.
        task: String,
    },
    /// The domain has more than 65,536 tasks.
    #[error("task `{task}` does not fit, as a domain holds 65,536 tasks; split the domain")]
    TooManyTasks {
        /// The first task over the limit, counting primitive tasks before compound ones.
        task: String,
    },
}

/// Why [`Planner::plan`](crate::Planner::plan) gave no plan.
///
/// Names are shared with the domain, so that failing allocates nothing either.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum PlanError {
    /// Every decomposition was tried and met a false condition. A correct domain can give this.
    #[error("no plan fits the state: every decomposition of the root task fails a condition")]
    NoPlan,
    /// Compound tasks nested deeper than [`Limits::depth`](crate::Limits::depth).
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
    /// The search needed more than [`Limits::steps`](crate::Limits::steps).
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
    /// The plan that was found has more than [`Plan::CAPACITY`] steps.
    #[error(
        "the plan for task `{task}` has {length} steps, but a plan holds {capacity}; \
         plan less far ahead, and plan again when that part is done",
        capacity = Plan::CAPACITY
    )]
    PlanTooLong {
        /// The root task.
        task: Arc<str>,
        /// The number of steps in the plan that was found.
        length: usize,
    },
}

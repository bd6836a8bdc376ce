//! Why planning gave no plan.

use std::sync::Arc;

use thiserror::Error;

use crate::Plan;

/// Why a [`Planner`](crate::Planner) gave no plan.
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
         add a pause, to plan less far ahead",
        capacity = Plan::CAPACITY
    )]
    PlanTooLong {
        /// The root task.
        task: Arc<str>,
        /// The number of steps in the plan that was found.
        length: usize,
    },
    /// The steps and the compound tasks around the plan's pauses exceed [`Plan::CAPACITY`].
    #[error(
        "the plan that pauses in task `{task}` needs {length} steps and {levels} open tasks, \
         but holds {capacity} in all; pause sooner or less deeply, and recurse only as a last \
         subtask",
        capacity = Plan::CAPACITY
    )]
    PauseTooDeep {
        /// The task that holds the pause.
        task: Arc<str>,
        /// The number of steps in the plan that was found.
        length: usize,
        /// The compound tasks around the pause that it starts from and the one that it ends at.
        levels: usize,
    },
    /// The plan's choices of method take more than [`Plan::RECORD_BITS`].
    #[error(
        "the choices in the plan for task `{task}` take {bits} bits, but a plan records \
         {capacity}; add a pause, to plan less far ahead",
        capacity = Plan::RECORD_BITS
    )]
    RecordTooLong {
        /// The task that holds the pause, or the root if there is none.
        task: Arc<str>,
        /// The size of the record.
        bits: u32,
    },
    /// [`Planner::resume`](crate::Planner::resume) was given a plan that is not at a pause.
    #[error("the plan is not paused; resume a plan only once `is_paused` is true")]
    NotPaused,
}

//! Behaviour: agents sense, plan, and carry out their plans by sending requests.

mod brain;
mod failures;
mod news;
mod operator;
mod planners;
mod planning;
mod sensing;
mod task_state;
mod tasks;

pub(crate) use self::brain::{Brain, BrainData, CurrentPlan, NeedsPlan, Resting, TaskIsDue};
pub(crate) use self::failures::{FailureRecord, Failures, PlanGivenUp, record_failures};
pub use self::operator::{Domain, Operator};
pub(crate) use self::planners::LazyPlanner;
pub(crate) use self::planning::{PlanningBacklog, plan, wake_resting_agents};
pub(crate) use self::sensing::{sense, sense_after_need_changes, sense_before_need_changes};
pub(crate) use self::task_state::{FAILURE_MEMORY, Flag, SHORT_REST, TaskState};
pub(crate) use self::tasks::{conclude_requests, start_tasks};

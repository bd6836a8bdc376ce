//! Behaviour: agents sense, plan, and carry out their plans by sending requests.

mod brain;
mod operator;
mod planning;
mod sensing;
mod tasks;

pub(crate) use self::brain::{Agenda, Brain, BrainData, NeedsPlan, Resting, Task, TaskIsDue};
pub use self::operator::{Domain, Operator};
pub(crate) use self::planning::{PlanningBacklog, plan, wake_resting_agents};
pub(crate) use self::sensing::sense;
pub(crate) use self::tasks::{conclude_requests, start_tasks};

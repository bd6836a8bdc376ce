//! From a network and a state to a plan. From the bottom up: the `problem` and the `scratch`
//! memory, `pack` for the result, the `depth_first` search, and `replan`.

mod depth_first;
mod explanation;
mod list;
mod pack;
mod problem;
mod replan;
mod scratch;
mod selection;
mod waivers;

pub(crate) use explanation::Observer;
pub use explanation::{Attempt, Explanation, Verdict};
pub(crate) use problem::Problem;
pub use problem::{Limits, PlanError};
pub(crate) use scratch::Scratch;

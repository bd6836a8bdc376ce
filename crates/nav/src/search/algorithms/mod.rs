//! The three ways to a path: `direct` legs, `jump` point search, and `weighted` A*.

mod direct;
pub(crate) mod frontier;
mod goal;
mod jump;
mod scan;
mod weighted;
pub(crate) mod work;

pub(crate) use direct::direct;
pub(crate) use goal::{Goal, GoalSet};
pub(crate) use jump::{Jump, JumpSearch};
pub(crate) use scan::jump_point_count;
pub(crate) use weighted::WeightedSearch;
pub(crate) use work::{Budget, Halt};

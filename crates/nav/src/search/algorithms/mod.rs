//! The ways to a cheapest path: `direct` legs, or an `exact` search, which is `jump` point search and
//! turns into `weighted` A* on uneven ground.

pub(crate) mod batch;
mod buckets;
mod direct;
mod exact;
pub(crate) mod frontier;
mod goal;
mod jump;
pub(crate) mod nodes;
mod scan;
mod shortcuts;
mod step_lists;
mod trace;
mod weighted;
pub(crate) mod work;

pub(crate) use direct::direct;
pub(crate) use exact::ExactSearch;
pub(crate) use goal::{Goal, GoalSet};
pub(crate) use jump::{Jump, JumpSearch};
pub(crate) use scan::jump_point_count;
pub(crate) use shortcuts::{ShortcutFinder, Shortcuts, may_undercut};
pub(crate) use step_lists::list_steps;
pub(crate) use trace::{Trace, cost_along};
pub(crate) use work::{Budget, Halt};

//! Planners under the limits of the game's rules.

use throng_htn::{Limits, Planner};

use super::rules::Rules;
use crate::prelude::*;

pub(super) type GamePlanner<G> = Planner<<G as Game>::Facts, <G as Game>::Argument>;

/// A planner reserves memory for each step that it may take, and most domains need few.
pub(super) fn planner_for<G: Game>(rules: &Rules<G>) -> GamePlanner<G> {
    let limits = rules.plan_limits;
    let most = rules.kinds().map(|(kind, _)| rules.domain(kind).max_work(limits)).max();
    Planner::with_limits(Limits::new(limits.depth, most.unwrap_or(0) as u16))
}

/// A planner that is made when it is first needed, which in many games is never.
pub(crate) struct LazyPlanner<G: Game>(Option<GamePlanner<G>>);

impl<G: Game> LazyPlanner<G> {
    pub(crate) fn new() -> Self {
        Self(None)
    }

    pub(super) fn get(&mut self, rules: &Rules<G>) -> &mut GamePlanner<G> {
        self.0.get_or_insert_with(|| planner_for(rules))
    }
}

//! Behaviour: agents that need a plan get one from the HTN domain.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_htn::{Domain, Plan, Planner};

use super::task::TaskIsDue;
use crate::counters::{Counters, sum};
use crate::{Scenario, wander};

/// What an agent knows: the state that its domain plans over.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Facts {
    /// Whether its region has another cell.
    pub(crate) has_room: bool,
}

/// What a step of a plan does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Operator {
    /// Walks to a random cell of the agent's region.
    WalkNearby { radius: u32 },
    /// Stays put, and never ends by itself.
    Stand,
}

/// The domain that the agents share.
#[derive(Resource, Clone, Serialize, Deserialize)]
#[serde(from = "Scenario", into = "Scenario")]
pub(crate) struct Behaviour {
    /// A domain holds closures, so what it was built from stands for it in the hash and in saves.
    pub(crate) scenario: Scenario,
    pub(crate) domain: Arc<Domain<Facts, Operator>>,
}

impl From<Scenario> for Behaviour {
    fn from(scenario: Scenario) -> Self {
        let domain = match scenario {
            Scenario::Wander(settings) => wander::domain(settings.radius),
        };
        Self { scenario, domain: Arc::new(domain) }
    }
}

impl From<Behaviour> for Scenario {
    fn from(behaviour: Behaviour) -> Self {
        behaviour.scenario
    }
}

impl Hash for Behaviour {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.scenario.hash(hasher);
    }
}

#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Mind {
    pub(crate) facts: Facts,
    pub(crate) plan: Plan,
    /// Ticks to wait before making the first plan.
    delay: u8,
}

impl Mind {
    pub(crate) fn new(facts: Facts, delay: u8) -> Self {
        Self { facts, plan: Plan::default(), delay }
    }
}

/// The agent's plan is finished or has failed.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(enableable)]
pub(crate) struct NeedsPlan;

pub(super) fn plan(
    mut agents: Query<(&mut Mind, Toggle<NeedsPlan>, Toggle<TaskIsDue>), With<NeedsPlan>>,
    behaviour: Res<Behaviour>,
    planners: &mut Scratch<Planner<Facts>>,
    mut counters: ResMut<Counters>,
) {
    let mut plans = Reduction::new(0);
    agents.par_for_each_with(
        (planners.or_else(Planner::new), &mut plans),
        |(planner, plans), (mind, mut needs_plan, mut task_is_due)| {
            if mind.delay > 0 {
                mind.delay -= 1;
                return;
            }
            mind.plan = planner
                .plan(&behaviour.domain, &mind.facts)
                .expect("the domain ends in a method without conditions");
            *plans += 1;
            needs_plan.set_enabled(false);
            task_is_due.set_enabled(true);
        },
    );
    counters.plans += sum(plans);
}

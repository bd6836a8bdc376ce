//! Behaviour: agents sense, plan by the game's rules, and carry out their plans by sending requests.

mod brain;
mod failures;
mod operator;
mod planning;
mod replanning;
mod rules;
mod sensing;
mod task_state;
mod tasks;

use hashbrown::HashSet;

use self::brain::TaskIsDue;
pub(crate) use self::brain::{Brain, BrainData, CurrentPlan, NeedsPlan, Resting};
use self::failures::PlanGivenUp;
pub(crate) use self::failures::{FailureRecord, Failures};
pub use self::operator::{Domain, Operator, Vocabulary};
pub(crate) use self::planning::PlanningBacklog;
pub use self::rules::Rules;
pub(crate) use self::rules::{InstalledRules, SchemaChange};
pub(crate) use self::task_state::{FAILURE_MEMORY, Flag, SHORT_REST, TaskState};
use crate::intents::{Intent, Requester};
use crate::prelude::*;

pub(crate) struct BehaviourPlugin;

impl Plugin for BehaviourPlugin {
    fn build(&self, registry: &mut Registry) {
        registry.agent_component::<TaskState>().agent_tag::<NeedsPlan>();
        registry.agent_tag::<TaskIsDue>().agent_tag::<Resting>().event::<PlanGivenUp>();
        registry.init_resource::<PlanningBacklog>().init_resource::<Failures>();
    }

    fn build_for<G: Game>(&self, registry: &mut Registry) {
        registry.agent_component::<Facts<G>>().agent_component::<CurrentPlan<G>>();
        registry.on_load(LoadStep::Entities, check_tasks::<G>);
        add_systems!(registry, Sense: planning::wake_resting_agents::<G>, sensing::sense::<G>);
        add_systems!(registry, Act: sensing::sense_before_need_changes::<G>);
        add_systems!(registry, Conclude: tasks::conclude_requests::<G>);
        add_systems!(registry, Conclude: sensing::sense_after_need_changes::<G>);
        add_systems!(registry, Plan: planning::plan::<G>, tasks::start_tasks::<G>);
        add_systems!(registry, Plan: failures::record_failures::<G>);
    }

    #[inline]
    fn agent_bundle<G: Game>(&self, spec: AgentSpec<G::Facts>, _: Clock) -> impl Bundle {
        let (task, plan) = (TaskState::new(spec.profile.kind), CurrentPlan::<G>::default());
        (Facts::<G>(spec.facts), plan, task, NeedsPlan, Disabled(TaskIsDue), Disabled(Resting))
    }
}

fn check_tasks<G: Game>(world: &mut World) -> LoadResult {
    let (rules, intents) = (&world.resource::<InstalledRules<G>>().0, world.query::<&Intent>());
    let of_tasks = intents.iter().filter(|intent| intent.requester == Requester::Task);
    let sent: HashSet<_> = of_tasks.map(|it| (it.agent, it.request.shortened())).collect();
    let agents = world.query::<(Entity, &AgentId, &Profile, &TaskState, &CurrentPlan<G>)>();
    agents.iter().try_for_each(|(agent, id, profile, task, plan)| {
        rules.check_kind(profile.kind)?;
        require_of(id, task.kind == profile.kind, "is of two kinds")?;
        require_of(id, plan.0.fits(rules.domain(task.kind)), "has a plan with an unknown step")?;
        let is_sent = task.awaited.is_none_or(|request| sent.contains(&(agent, request)));
        require_of(id, is_sent, "awaits a request that nobody has")
    })
}

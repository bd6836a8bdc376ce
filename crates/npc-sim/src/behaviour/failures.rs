//! A record of each agent's latest failure, for those who look on, and to tell a fallback from a retry.

use std::collections::BTreeMap;

use super::rules::InstalledRules;
use super::task_state::TaskState;
use crate::intents::{Intent, Target};
use crate::prelude::*;
use crate::sites::SiteChoice;

#[derive(Event, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
#[event(name = "npc.PlanGivenUp")]
pub(crate) struct PlanGivenUp {
    pub(super) agent: Entity,
    pub(super) setback: Setback,
    /// It is despawned at the end of the tick.
    pub(super) intent: Option<Entity>,
    /// What an operator found no free site of.
    pub(super) looked_for: Option<SiteChoice>,
}

/// How a plan came to fail.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Setback {
    /// By its index in the domain. `None` at a pause.
    pub(super) task: Option<u16>,
    /// `None` if a condition did not hold.
    pub(super) failure: Option<Failure>,
    /// Whether it begins a run of failures.
    pub(super) is_first: bool,
    /// Whether the task's `on_failure` changed the facts.
    #[serde(default)]
    pub(super) has_learnt: bool,
    /// Whether it was the planner that failed.
    #[serde(default)]
    pub(super) had_no_plan: bool,
}

/// Only agents that have failed have an entry. Snapshots share it until it changes.
#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Failures")]
pub(crate) struct Failures(Arc<BTreeMap<Entity, FailureRecord>>);

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct FailureRecord {
    /// Empty at a pause.
    pub(crate) task: String,
    pub(crate) failure: Option<Failure>,
    pub(crate) target: Option<Target>,
    pub(crate) site: Option<SiteId>,
    /// How many there have been in a row, from which tick to which.
    pub(crate) count: u32,
    pub(crate) first_at: u64,
    pub(crate) last_at: u64,
    /// These are as in the latest [`Setback`].
    #[serde(default)]
    pub(crate) has_learnt: bool,
    #[serde(default)]
    pub(crate) had_no_plan: bool,
}

impl Failures {
    pub(crate) fn of(&self, agent: Entity) -> Option<&FailureRecord> {
        self.0.get(&agent)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Entity, &FailureRecord)> {
        self.0.iter().map(|(&agent, record)| (agent, record))
    }
}

pub(crate) fn record_failures<G: Game>(
    (mut given_up, mut removed): (EventReader<PlanGivenUp>, EventReader<Removed<AgentId>>),
    (tasks, intents): (Query<&TaskState>, Query<&Intent>),
    (rules, clock): (Res<InstalledRules<G>>, Res<Clock>),
    mut failures: ResMut<Failures>,
) {
    for event in given_up.read() {
        let PlanGivenUp { agent, setback, intent, looked_for } = **event;
        let Ok(task) = tasks.get(agent) else { continue };
        let name = setback.task.and_then(|it| rules.0.domain(task.kind).actions().nth(it.into()));
        let intent = intent.and_then(|intent| intents.get(intent).ok());

        let record = Arc::make_mut(&mut failures.0).entry(agent).or_default();
        if setback.is_first || record.count == 0 {
            (record.count, record.first_at) = (0, clock.tick);
        }
        (record.count, record.last_at) = (record.count.saturating_add(1), clock.tick);
        name.map_or("", |(name, _)| name).clone_into(&mut record.task);
        record.failure = setback.failure;
        (record.has_learnt, record.had_no_plan) = (setback.has_learnt, setback.had_no_plan);
        record.target = intent.map(|intent| intent.target).or(looked_for.map(Target::Claim));
        record.site = intent.and_then(|intent| intent.site_cell).map(|site_cell| site_cell.site);
    }
    for removal in removed.read() {
        if failures.of(removal.entity).is_some() {
            Arc::make_mut(&mut failures.0).remove(&removal.entity);
        }
    }
}

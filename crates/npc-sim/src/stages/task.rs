//! Tasks: the life cycle of a plan's current step. A task acts only by sending a request.
//!
//! Invariant: an agent has either `NeedsPlan`, or `TaskIsDue`, or a task that has started.

use serde::{Deserialize, Serialize};
use throng::prelude::*;

use super::behaviour::{Behaviour, Mind, NeedsPlan, Operator};
use super::intent::{GoTo, Intent, Priority};
use super::outcome::Outcome;
use super::request::{Action, Request, RequestId};
use super::slots::Body;
use super::walking::Position;
use crate::agent::AgentId;
use crate::counters::{Counters, sum};
use crate::random::{Random, Seed};
use crate::terrain::Terrain;

#[derive(Component, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
pub(crate) struct Task {
    status: TaskStatus,
    /// How many tasks the agent has started. It numbers their requests and random draws.
    serial: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum TaskStatus {
    #[default]
    NotStarted,
    AwaitingOutcome,
    Standing,
}

/// The plan's current step is to be started.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(enableable)]
pub(crate) struct TaskIsDue;

pub(super) fn start_tasks(
    mut agents: Query<
        (
            Entity,
            &AgentId,
            &Mind,
            &Position,
            &Body,
            &mut Task,
            Toggle<TaskIsDue>,
            Toggle<NeedsPlan>,
        ),
        With<TaskIsDue>,
    >,
    intents: Query<&Intent>,
    (behaviour, terrain, seed): (Res<Behaviour>, Res<Terrain>, Res<Seed>),
    mut requests: EventWriter<Request>,
    mut counters: ResMut<Counters>,
) {
    let domain = &*behaviour.domain;
    let mut sent = Reduction::new(0);
    agents.par_for_each_with(
        (&mut requests, &mut sent),
        |(requests, sent),
         (entity, &agent, mind, position, body, task, mut is_due, mut needs_plan)| {
            // The step stays due until the order is carried out, as its request would be refused.
            let holder = body.legs().and_then(|holder| intents.get(holder).ok());
            if holder.is_some_and(Intent::is_order) {
                return;
            }
            is_due.set_enabled(false);
            let may_start = |&step: &_| domain.unmet_condition(step, &mind.facts).is_none();
            let Some(step) = mind.plan.current().filter(may_start) else {
                return needs_plan.set_enabled(true);
            };
            task.serial = task.serial.wrapping_add(1);
            match *domain.action(step) {
                Operator::Stand => task.status = TaskStatus::Standing,
                Operator::WalkNearby { radius } => {
                    let mut random = Random::new(*seed, agent, task.serial);
                    let drawn =
                        terrain.0.random_cell_near(position.0, radius, &mut || random.bits());
                    let Some(goal) = drawn else { return needs_plan.set_enabled(true) };
                    let id = RequestId { agent, serial: task.serial };
                    let action = Action::GoTo(GoTo { goal });
                    requests.send_to(entity, Request { id, priority: Priority::ROUTINE, action });
                    *sent += 1;
                    task.status = TaskStatus::AwaitingOutcome;
                }
            }
        },
    );
    counters.requests += sum(sent);
}

pub(super) fn finish_tasks(
    mut outcomes: EventReader<Outcome>,
    mut agents: Query<(&AgentId, &mut Mind, &mut Task, Toggle<TaskIsDue>, Toggle<NeedsPlan>)>,
    behaviour: Res<Behaviour>,
) {
    outcomes.par_deliver(
        &mut agents,
        |(&agent, mind, task, mut is_due, mut needs_plan), outcome| {
            let awaited = RequestId { agent, serial: task.serial };
            if task.status != TaskStatus::AwaitingOutcome || outcome.request != awaited {
                return;
            }
            task.status = TaskStatus::NotStarted;
            if let (Ok(()), Some(step)) = (outcome.result, mind.plan.current()) {
                behaviour.domain.apply_effects(step, &mut mind.facts);
                mind.plan.advance();
            }
            let plan_goes_on = outcome.result.is_ok() && !mind.plan.is_finished();
            is_due.set_enabled(plan_goes_on);
            needs_plan.set_enabled(!plan_goes_on);
        },
    );
}

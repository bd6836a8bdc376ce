//! Tasks start by sending a request, and end with its outcome.

use throng::prelude::*;

use super::operator::Started;
use super::sensing::run_sensors;
use super::{Brain, BrainData, TaskIsDue};
use crate::agent::Needs;
use crate::clock::Clock;
use crate::counters::{Counters, sum};
use crate::intents::{Body, Ended, Requester};
use crate::movement::Position;
use crate::rules::InstalledRules;
use crate::situation::{Purpose, Surroundings, SurroundingsParam};
use crate::{Game, Outcome};

pub(crate) fn start_tasks<G: Game>(
    // Most operators ask where the agent is, and a row that the query names is fetched ahead.
    mut agents: Query<(Entity, BrainData<G>, &Position), With<TaskIsDue>>,
    surroundings: SurroundingsParam<G>,
    mut commands: Commands,
    mut counters: ResMut<Counters>,
) {
    let around = Surroundings::new(&surroundings);
    let mut sent = Reduction::new(0);
    agents.par_for_each_with((&mut commands, &mut sent), |(commands, sent), (agent, brain, _)| {
        let mut brain = Brain::<G>::of(brain);
        brain.is_due.set_enabled(false);
        let domain = around.rules.domain(brain.task.kind);
        let Some(step) = brain.plan.current() else { return brain.plan_afresh() };
        let may_start = |facts: &G::Facts| {
            domain.unmet_condition(step, facts).is_none()
                && domain.unmet_executing_condition(step, facts).is_none()
        };
        if !may_start(brain.facts) {
            // What the step before was expected to bring about may just not have been sensed yet.
            let before = *brain.facts;
            run_sensors(&around, agent, brain.facts);
            if !may_start(brain.facts) {
                return brain.plan_afresh();
            }
            brain.absorb_news(domain, &before);
        }
        let situation = around.of(agent, Purpose::Operator);
        brain.task.has_started = true;
        match (domain.action(step).start)(&situation, brain.facts, step.argument, commands) {
            Started::Requested(request) => {
                brain.task.awaited = Some(request.turn());
                *sent += 1;
            }
            Started::Waiting => {}
            Started::Done(result) => brain.finish_task(domain, result, around.clock.stamp()),
        }
    });
    counters.requests += sum(&mut sent);
}

/// Frees the slots of intents that have ended, and gives each task the outcome that it awaits.
pub(crate) fn conclude_requests<G: Game>(
    mut ended: EventReader<Ended>,
    mut agents: Query<(&mut Body, Option<&mut Needs>, BrainData<G>)>,
    (rules, clock): (Res<InstalledRules<G>>, Res<Clock>),
) {
    ended.par_deliver(&mut agents, |(body, needs, brain), ended| {
        let mut brain = Brain::<G>::of(brain);
        body.remove(ended.intent);
        brain.contested.set_enabled(true);
        if let (Outcome::Succeeded, Some((need, amount)), Some(needs)) =
            (ended.outcome, ended.restores, needs)
        {
            needs.change(need, amount.into(), &rules.0.decay, clock.now());
        }
        if ended.requester == Requester::Game {
            // An order may have taken it to where its task can work.
            brain.rouse();
        }
        if ended.requester != Requester::Task || brain.task.awaited != Some(ended.request.turn()) {
            return;
        }
        let domain = rules.0.domain(brain.task.kind);
        match ended.outcome {
            Outcome::Succeeded => brain.finish_task(domain, Ok(()), clock.stamp()),
            Outcome::Failed(failure) => brain.finish_task(domain, Err(failure), clock.stamp()),
            Outcome::Cancelled => brain.plan_afresh(),
        }
    });
}

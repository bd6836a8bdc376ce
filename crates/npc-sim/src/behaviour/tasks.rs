//! Tasks start by sending a request, and end with its outcome.

use throng::prelude::*;

use super::operator::Started;
use super::sensing::run_sensors;
use super::{Brain, BrainData, Failures, Flag, LazyPlanner, PlanGivenUp, TaskIsDue};
use crate::agent::{NeedRates, Needs};
use crate::clock::Clock;
use crate::counters::{Counters, sum};
use crate::intents::{Body, ClaimChange, Ended, Requester};
use crate::movement::Position;
use crate::rules::InstalledRules;
use crate::situation::{Purpose, Surroundings, SurroundingsParam};
use crate::{Animation, Game, Outcome};

pub(crate) fn start_tasks<G: Game>(
    // Most operators ask where the agent is, and a row that the query names is fetched ahead.
    mut agents: Query<(Entity, BrainData<G>, &Position), With<TaskIsDue>>,
    surroundings: SurroundingsParam<G>,
    (mut given_up, mut claims): (EventWriter<PlanGivenUp>, EventWriter<ClaimChange>),
    mut commands: Commands,
    (mut counters, failures): (ResMut<Counters>, Res<Failures>),
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let around = Surroundings::new(&surroundings);
    let (now, mut sent) = (around.clock.stamp(), Reduction::new(0));
    agents.par_for_each_with(
        (
            (&mut commands, &mut sent),
            (&mut given_up, &mut claims),
            planners.or_else(LazyPlanner::new),
        ),
        |((commands, sent), (given_up, claims), planner), (agent, brain, _)| {
            let mut brain = Brain::<G>::of(brain);
            brain.is_due.set_enabled(false);
            let domain = around.rules.domain(brain.task.kind);
            let Some(step) = brain.plan.current() else { return brain.plan_afresh() };
            let may_start = |brain: &Brain<'_, G>| {
                domain.unmet_condition(step, brain.facts).is_none()
                    && domain.unmet_executing_condition(step, brain.facts).is_none()
                    && domain.unmet_method_condition(brain.plan, brain.facts).is_none()
            };
            let mut report = |setback, looked_for| {
                given_up.send(PlanGivenUp { agent, setback, intent: None, looked_for });
            };
            if !may_start(&brain) {
                // What the step before was expected to bring about may just not have been sensed yet.
                let before = *brain.facts;
                run_sensors(&around, agent, brain.facts);
                if !may_start(&brain) {
                    return report(brain.stumble(now), None);
                } else if brain.absorb_news(around.rules, &before, planner) {
                    return;
                }
            }
            let situation = around.of(agent, Purpose::Operator);
            brain.task.set(Flag::HasStarted, true);
            match (domain.action(step).start)(&situation, brain.facts, step.argument, commands) {
                Started::Requested(request, gait) => {
                    if brain.task.pose == Animation::TALK {
                        brain.task.pose = gait.map_or(Animation::IDLE, Animation::from);
                    }
                    brain.task.awaited = Some(request.shortened());
                    *sent += 1;
                }
                Started::Waiting => brain.begin_waiting(),
                Started::Done(Ok(())) => {
                    brain.complete_task(agent, (around.rules, &failures, now), planner)
                }
                Started::Done(Err(failure)) => {
                    let full = situation.found_full();
                    if let Some((choice, site)) = full {
                        claims.send(ClaimChange::Watch {
                            agent,
                            task: step.task_index(),
                            choice,
                            site,
                        });
                    }
                    let setback =
                        brain.fail_task(domain, (failure, situation.has_seen_change()), now);
                    report(setback, full.map(|(choice, _)| choice));
                }
            }
        },
    );
    counters.requests += sum(&mut sent);
}

type NeedsData = Option<(&'static mut Needs, Option<&'static NeedRates>)>;

/// Frees the slots of intents that have ended, and gives each task the outcome that it awaits.
pub(crate) fn conclude_requests<G: Game>(
    mut ended: EventReader<Ended>,
    mut agents: Query<(Entity, &mut Body, NeedsData, BrainData<G>)>,
    (rules, clock, failures): (Res<InstalledRules<G>>, Res<Clock>, Res<Failures>),
    mut given_up: EventWriter<PlanGivenUp>,
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    ended.par_deliver_with(
        &mut agents,
        (&mut given_up, planners.or_else(LazyPlanner::new)),
        |(given_up, planner), (agent, body, needs, brain), ended| {
            let mut brain = Brain::<G>::of(brain);
            let animation = body.remove(ended.intent);
            brain.needs_arbitration.set_enabled(true);
            if let (Outcome::Succeeded, Some((need, amount)), Some((needs, rates))) =
                (ended.outcome, ended.restores, needs)
            {
                needs.change(need, amount.into(), &rules.0.decay.at(rates), clock.now());
            }
            if ended.requester == Requester::Game {
                // An order may have taken it to where its task can work.
                brain.rouse();
            }
            if ended.requester != Requester::Task || !brain.task.awaits(ended.request) {
                return;
            }
            brain.task.pose = Animation::IDLE;
            match ended.outcome {
                Outcome::Succeeded => {
                    brain.task.pose = animation.unwrap_or(Animation::IDLE);
                    brain.complete_task(agent, (&rules.0, &failures, clock.stamp()), planner);
                }
                Outcome::Failed(failure) => {
                    let domain = rules.0.domain(brain.task.kind);
                    let setback = brain.fail_task(domain, (failure, false), clock.stamp());
                    let intent = Some(ended.intent);
                    given_up.send(PlanGivenUp { agent, setback, intent, looked_for: None });
                }
                Outcome::Cancelled => brain.plan_afresh(),
            }
        },
    );
}

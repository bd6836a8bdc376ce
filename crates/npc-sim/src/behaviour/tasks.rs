//! Tasks start by sending a request, and end with its outcome.

use super::brain::{Brain, BrainData, TaskIsDue};
use super::failures::{Failures, PlanGivenUp};
use super::operator::Started;
use super::rules::{InstalledRules, LazyPlanner, Rules};
use super::task_state::Flag;
use crate::actions::{Context, ContextParam, Purpose};
use crate::agents::{NeedsData, Position};
use crate::intents::{Body, ClaimChange, Ended, Requester};
use crate::prelude::*;

pub(crate) fn start_tasks<G: Game>(
    // Most operators ask where the agent is, and a row that the query names is fetched ahead.
    mut agents: Query<(Entity, BrainData<G>, &Position), With<TaskIsDue>>,
    (parameters, rules): (ContextParam<G>, Res<InstalledRules<G>>),
    (mut given_up, mut claims): (EventWriter<PlanGivenUp>, EventWriter<ClaimChange>),
    mut commands: Commands,
    (mut counters, failures): (ResMut<Counters>, Res<Failures>),
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let (context, rules) = (Context::new(&parameters), &*rules.0);
    let (now, mut sent) = (context.clock.stamp(), Reduction::new(0));
    let planners = planners.or_else(|| None);
    agents.par_for_each_with(
        ((&mut commands, &mut sent), (&mut given_up, &mut claims), planners),
        |((commands, sent), (given_up, claims), planner), (agent, brain, _)| {
            let mut brain = Brain::<G>::of(brain);
            brain.is_due.set_enabled(false);
            let domain = rules.domain(brain.task.kind);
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
                rules.sense(&context, agent, brain.facts);
                if !may_start(&brain) {
                    return report(brain.fail_condition(now), None);
                } else if brain.react_to_change(rules, &before, planner) {
                    return;
                }
            }
            let situation = context.of(agent, Purpose::Operator);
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
                    brain.complete_task(agent, (rules, &failures, now), planner)
                }
                Started::Done(Err(failure)) => {
                    let full = situation.found_full.into_inner();
                    if let Some((choice, site)) = full {
                        let task = step.task_index();
                        claims.send(ClaimChange::Watch { agent, task, choice, site });
                    }
                    let may_pass = situation.has_seen_change.into_inner();
                    let setback = brain.fail_task(domain, (failure, may_pass), now);
                    report(setback, full.map(|(choice, _)| choice));
                }
            }
        },
    );
    counters.requests += sum(&mut sent);
}

impl<G: Game> Brain<'_, G> {
    #[inline]
    fn complete_task(
        &mut self,
        agent: Entity,
        (rules, failures, now): (&Rules<G>, &Failures, Stamp),
        planner: &mut LazyPlanner<G>,
    ) {
        let domain = rules.domain(self.task.kind);
        let has_acted = self.task.awaited.take().is_some();
        self.task.set(Flag::HasStarted, false);
        let Some(step) = self.plan.current() else { return self.plan_afresh() };
        if self.task.last_failure.is_some()
            && !failures.of(agent).is_some_and(|it| it.has_learnt && it.task != domain.name(step))
        {
            self.task.last_failure = None;
        }
        let before = *self.facts;
        domain.apply_effects(step, self.facts);
        if before != *self.facts {
            self.note_own_effects(rules, &before, planner);
        }
        self.plan.advance();
        if !self.task.has_failed_lately(now) {
            self.task.forget_setbacks();
        }
        if self.plan.current().is_some() {
            return self.is_due.set_enabled(true);
        }
        self.needs_plan.set_enabled(true);
        let is_finished = self.plan.is_finished();
        if !has_acted && self.plan.steps().all(|step| domain.action(step).action.is_none()) {
            // Such plans may follow each other for ever, and are no proof that anything works.
            self.task.pose = Animation::IDLE;
        } else if is_finished {
            self.note_success();
        }
        if is_finished {
            self.task.last_failure = None;
            self.task.set(Flag::HoldsSites, false);
        }
    }
}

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
        (&mut given_up, planners.or_else(|| None)),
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
                brain.wake_if_resting();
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

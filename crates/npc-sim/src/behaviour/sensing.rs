//! Sensing: the game's sensors update each agent's facts, a share of the crowd in each tick.

use super::brain::{Brain, BrainData};
use super::rules::{InstalledRules, LazyPlanner};
use super::task_state::Flag;
use crate::actions::{Context, ContextParam, NeedChanges};
use crate::agents::OnMap;
use crate::prelude::*;

pub(crate) fn sense<G: Game>(
    mut agents: Query<(Entity, BrainData<G>), With<OnMap>>,
    (parameters, rules): (ContextParam<G>, Res<InstalledRules<G>>),
    changes: Res<Changes>,
    mut counters: ResMut<Counters>,
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let (context, rules) = (Context::new(&parameters), &*rules.0);
    if rules.sensors.is_empty() {
        return;
    }
    let period = if changes.has_changed_globals { 1 } else { context.settings.sensing_period };
    let turn = (context.clock.tick % u64::from(period)) as u32;
    let mut stopped = Reduction::new(0);
    let lanes = (&mut stopped, planners.or_else(|| None));
    agents.par_for_each_with(lanes, |(stopped, planner), (agent, brain)| {
        if agent.index() % period == turn {
            let mut brain = Brain::<G>::of(brain);
            let before = *brain.facts;
            rules.sense(&context, agent, brain.facts);
            *stopped += u64::from(brain.react_to_change(rules, &before, planner));
        }
    });
    counters.replans += sum(&mut stopped);
}

/// Takes in what the world has done so far, so that all that `sense_after_need_changes` finds is the
/// task's own doing. Having eaten, an agent then does not drop the plan that it made when hungry.
pub(crate) fn sense_before_need_changes<G: Game>(
    mut changes: EventReader<NeedChanges>,
    mut agents: Query<(Entity, BrainData<G>), With<OnMap>>,
    (parameters, rules): (ContextParam<G>, Res<InstalledRules<G>>),
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let (context, rules) = (Context::new(&parameters), &*rules.0);
    let lanes = planners.or_else(|| None);
    changes.par_deliver_with(&mut agents, lanes, |planner, (agent, brain), _| {
        let mut brain = Brain::<G>::of(brain);
        let (domain, before) = (rules.domain(brain.task.kind), *brain.facts);
        rules.sense(&context, agent, brain.facts);
        if before != *brain.facts && brain.is_outdated(domain, &before) {
            // The task may have succeeded already, and must not lose its effects.
            brain.task.set(Flag::IsOutdated, true);
        } else {
            brain.consider_replan(rules, &before, planner);
        }
    });
}

pub(crate) fn sense_after_need_changes<G: Game>(
    mut changes: EventReader<NeedChanges>,
    mut agents: Query<(Entity, BrainData<G>), With<OnMap>>,
    (parameters, rules): (ContextParam<G>, Res<InstalledRules<G>>),
    mut counters: ResMut<Counters>,
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let (context, rules) = (Context::new(&parameters), &*rules.0);
    let mut stopped = Reduction::new(0);
    let lanes = (&mut stopped, planners.or_else(|| None));
    changes.par_deliver_with(&mut agents, lanes, |(stopped, planner), (agent, brain), _| {
        let mut brain = Brain::<G>::of(brain);
        if brain.plan.is_finished() {
            return;
        }
        if brain.task.is(Flag::IsOutdated) {
            *stopped += 1;
            return brain.plan_afresh();
        }
        let before = *brain.facts;
        rules.sense(&context, agent, brain.facts);
        if before != *brain.facts && brain.must_stop_task(rules.domain(brain.task.kind)) {
            *stopped += 1;
            return brain.plan_afresh();
        }
        brain.note_own_effects(rules, &before, planner);
    });
    counters.replans += sum(&mut stopped);
}

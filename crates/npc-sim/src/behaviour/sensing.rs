//! Sensing: the game's sensors update each agent's facts, a share of the crowd in each tick.

use throng::prelude::*;

use super::{Brain, BrainData, Flag, LazyPlanner};
use crate::Game;
use crate::actions::NeedChanges;
use crate::agent::OnMap;
use crate::changes::Changes;
use crate::counters::{Counters, sum};
use crate::situation::{Purpose, Surroundings, SurroundingsParam};

pub(crate) fn sense<G: Game>(
    mut agents: Query<(Entity, BrainData<G>), With<OnMap>>,
    surroundings: SurroundingsParam<G>,
    changes: Res<Changes>,
    mut counters: ResMut<Counters>,
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let around = Surroundings::new(&surroundings);
    if around.rules.sensors.is_empty() {
        return;
    }
    let period = if changes.has_changed_globals { 1 } else { around.settings.sensing_period };
    let turn = (around.clock.tick % u64::from(period)) as u32;
    let mut stopped = Reduction::new(0);
    let lanes = (&mut stopped, planners.or_else(LazyPlanner::new));
    agents.par_for_each_with(lanes, |(stopped, planner), (agent, brain)| {
        if agent.index() % period == turn {
            let mut brain = Brain::<G>::of(brain);
            let before = *brain.facts;
            run_sensors(&around, agent, brain.facts);
            *stopped += u64::from(brain.absorb_news(around.rules, &before, planner));
        }
    });
    counters.replans += sum(&mut stopped);
}

/// Takes in what the world has done so far, so that all that `sense_after_need_changes` finds is the
/// task's own doing. Having eaten, an agent then does not drop the plan that it made when hungry.
pub(crate) fn sense_before_need_changes<G: Game>(
    mut changes: EventReader<NeedChanges>,
    mut agents: Query<(Entity, BrainData<G>), With<OnMap>>,
    surroundings: SurroundingsParam<G>,
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let around = Surroundings::new(&surroundings);
    changes.par_deliver_with(
        &mut agents,
        planners.or_else(LazyPlanner::new),
        |planner, (agent, brain), _| {
            let mut brain = Brain::<G>::of(brain);
            let (domain, before) = (around.rules.domain(brain.task.kind), *brain.facts);
            run_sensors(&around, agent, brain.facts);
            if before != *brain.facts && brain.is_outdated(domain, &before) {
                // The task may have succeeded already, and must not lose its effects.
                brain.task.set(Flag::IsOutdated, true);
            } else {
                brain.consider_replan(around.rules, &before, planner);
            }
        },
    );
}

pub(crate) fn sense_after_need_changes<G: Game>(
    mut changes: EventReader<NeedChanges>,
    mut agents: Query<(Entity, BrainData<G>), With<OnMap>>,
    surroundings: SurroundingsParam<G>,
    mut counters: ResMut<Counters>,
    planners: &mut Scratch<LazyPlanner<G>>,
) {
    let around = Surroundings::new(&surroundings);
    let mut stopped = Reduction::new(0);
    let lanes = (&mut stopped, planners.or_else(LazyPlanner::new));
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
        run_sensors(&around, agent, brain.facts);
        if before != *brain.facts && brain.must_stop_task(around.rules.domain(brain.task.kind)) {
            *stopped += 1;
            return brain.plan_afresh();
        }
        brain.absorb_own_news(around.rules, &before, planner);
    });
    counters.replans += sum(&mut stopped);
}

#[inline]
pub(super) fn run_sensors<G: Game>(
    around: &Surroundings<'_, G>,
    agent: Entity,
    facts: &mut G::Facts,
) {
    for (index, sensor) in around.rules.sensors.iter().enumerate() {
        sensor(&around.of(agent, Purpose::Sensor(index)), facts);
    }
}

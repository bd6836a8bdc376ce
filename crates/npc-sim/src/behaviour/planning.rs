//! Planning, under the tick's budget.
//!
//! A parallel pass is cut into lanes that do not depend on threads, and each has an equal share of
//! the budget. Agents that a lane puts off go before all who ask later, so none starves.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_htn::{Limits, Plan, PlanError, Planner};

use super::sensing::run_sensors;
use super::{Brain, BrainData, NeedsPlan, Resting};
use crate::agent::OnMap;
use crate::changes::Changes;
use crate::clock::Clock;
use crate::events::Report;
use crate::situation::{Purpose, Surroundings, SurroundingsParam};
use crate::{Counters, Domain, EventKind, Failure, Game};

type GamePlanner<G> = Planner<<G as Game>::Facts, <G as Game>::Argument>;

/// Whether any agent may be overdue.
#[derive(Resource, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.PlanningBacklog")]
pub(crate) struct PlanningBacklog(bool);

#[derive(Clone, Copy, Default)]
struct Tally {
    work: u64,
    plans: u64,
    replans: u64,
}

pub(crate) fn plan<G: Game>(
    mut agents: Query<(Entity, BrainData<G>), (With<NeedsPlan>, With<OnMap>)>,
    surroundings: SurroundingsParam<G>,
    planners: &mut Scratch<GamePlanner<G>>,
    mut reports: EventWriter<Report<G>>,
    (mut backlog, mut counters): (ResMut<PlanningBacklog>, ResMut<Counters>),
) {
    let around = Surroundings::new(&surroundings);
    let share = u64::from(around.settings.budget.plans) / throng::MAX_LANES as u64;
    let mut tallies = Reduction::new(Tally::default());
    // Returns whether any had to wait.
    let mut serve = |only_overdue: bool, marks_overdue: bool| {
        let mut any_waits = Reduction::new(false);
        agents.par_for_each_with(
            (planners.or_else(Planner::new), &mut reports, &mut tallies, &mut any_waits),
            |(planner, reports, tally, any_waits), (agent, brain)| {
                let mut brain = Brain::<G>::of(brain);
                if only_overdue && !brain.task.is_overdue {
                    return;
                }
                let domain = around.rules.domain(brain.task.kind);
                // A paused plan takes two searches: for a better plan, and for its own next steps.
                let most_work = 2 * u64::from(domain.max_work(Limits::default()));
                if tally.work > 0 && tally.work + most_work > share {
                    brain.task.is_overdue |= marks_overdue;
                    return *any_waits = true;
                }
                if let Err(error) = think(&mut brain, (agent, domain, &around), planner, tally) {
                    let cause = error.to_string();
                    reports.send(Report((agent, EventKind::PlanFailed { cause })));
                }
            },
        );
        any_waits.finish(|left, right| left || right)
    };
    let overdue_remain = backlog.0 && serve(true, true);
    backlog.0 = serve(false, !overdue_remain);

    let total = tallies.finish(|left, right| Tally {
        work: left.work + right.work,
        plans: left.plans + right.plans,
        replans: left.replans + right.replans,
    });
    counters.plan_work += total.work;
    counters.plans += total.plans;
    counters.replans += total.replans;
}

/// Fails only if the planner reached a limit.
#[inline]
fn think<G: Game>(
    brain: &mut Brain<'_, G>,
    (agent, domain, around): (Entity, &Domain<G>, &Surroundings<'_, G>),
    planner: &mut GamePlanner<G>,
    tally: &mut Tally,
) -> Result<(), PlanError> {
    brain.needs_plan.set_enabled(false);
    brain.task.is_overdue = false;
    let is_running = brain.plan.current().is_some();
    if !is_running {
        run_sensors(around, agent, brain.facts);
    }
    let seed = around.random(agent, Purpose::Plan.key()).bits();
    let mut adopt = |brain: &mut Brain<'_, G>, plan: Plan<G::Argument>| {
        tally.plans += 1;
        domain.commit(&plan, brain.facts);
        brain.replace_plan(plan);
        if plan.is_paused() {
            brain.wake();
        } else if plan.is_finished() {
            brain.back_off(around.clock.stamp());
        }
    };

    let found = if brain.plan.is_finished() {
        planner.plan(domain, brain.facts, seed)
    } else {
        let better = planner.replan(domain, brain.facts, seed, brain.plan);
        tally.work += u64::from(planner.work());
        match better {
            Ok(Some(better)) => {
                tally.replans += 1;
                adopt(brain, better);
                return Ok(());
            }
            _ if is_running => return better.map(drop),
            _ => planner.resume(domain, brain.facts, seed, brain.plan),
        }
    };
    tally.work += u64::from(planner.work());
    match found {
        Ok(plan) => adopt(brain, plan),
        Err(PlanError::NoPlan) if brain.plan.is_paused() => brain.plan_afresh(),
        Err(error) => {
            brain.back_off(around.clock.stamp());
            return if error == PlanError::NoPlan { Ok(()) } else { Err(error) };
        }
    }
    Ok(())
}

/// A rest ends when its time is up, or when the world changes in a way that may remove its cause.
pub(crate) fn wake_resting_agents<G: Game>(
    mut agents: Query<BrainData<G>, With<Resting>>,
    (clock, changes): (Res<Clock>, Res<Changes>),
) {
    let sites_differ = changes.has_added_site || changes.has_moved_or_removed_site;
    agents.par_for_each(|brain| {
        let mut brain = Brain::<G>::of(brain);
        let may_work_now = match brain.task.last_failure {
            Some(Failure::Unreachable) => changes.has_joined_regions || sites_differ,
            Some(Failure::Declined) => {
                changes.has_joined_regions || changes.has_changed_globals || sites_differ
            }
            Some(Failure::Blocked) => changes.has_opened_cell || sites_differ,
            Some(Failure::Full | Failure::NoSite) => sites_differ,
            _ => false,
        };
        if may_work_now || brain.task.rest_left(clock.stamp()) == 0 {
            brain.wake();
        }
    });
}

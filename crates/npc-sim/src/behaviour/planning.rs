//! Planning, under the tick's budget.
//!
//! A parallel pass is cut into lanes that do not depend on threads, and each has an equal share of
//! the budget. Agents that a lane puts off go before all who ask later, so none starves.

use throng_htn::{Plan, PlanError};

use super::brain::{Brain, BrainData, NeedsPlan, Resting};
use super::failures::{PlanGivenUp, Setback};
use super::operator::Domain;
use super::rules::{GamePlanner, InstalledRules, Rules};
use super::task_state::Flag;
use crate::actions::{Context, ContextParam, Purpose};
use crate::agents::OnMap;
use crate::bodies::ShutIn;
use crate::prelude::*;

/// Whether any agent may be overdue.
#[derive(Resource, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.PlanningBacklog")]
pub(crate) struct PlanningBacklog(bool);

#[derive(Clone, Copy, Default, derive_more::Add)]
struct Totals {
    work: u64,
    plans: u64,
    replans: u64,
}

pub(crate) fn plan<G: Game>(
    mut agents: Query<(Entity, BrainData<G>), (With<NeedsPlan>, With<OnMap>)>,
    (parameters, rules): (ContextParam<G>, Res<InstalledRules<G>>),
    planners: &mut Scratch<GamePlanner<G>>,
    (mut reports, mut given_up): (EventWriter<Report<G>>, EventWriter<PlanGivenUp>),
    (mut backlog, mut counters): (ResMut<PlanningBacklog>, ResMut<Counters>),
) {
    let (context, rules) = (Context::new(&parameters), &*rules.0);
    let share = u64::from(context.settings.budget.plans) / throng::MAX_LANES as u64;
    let mut lanes = Reduction::new(Totals::default());
    // Returns whether any had to wait.
    let mut serve = |only_overdue: bool, marks_overdue: bool| {
        let mut any_waits = Reduction::new(false);
        let planners = planners.or_else(|| rules.planner());
        agents.par_for_each_with(
            (planners, (&mut reports, &mut given_up), &mut lanes, &mut any_waits),
            |(planner, (reports, given_up), totals, any_waits), (agent, brain)| {
                let mut brain = Brain::<G>::of(brain);
                if only_overdue && !brain.task.is(Flag::IsOverdue) {
                    return;
                }
                let domain = rules.domain(brain.task.kind);
                // A paused plan takes two searches: for a better plan, and for its own next steps.
                let most_work = 2 * u64::from(domain.max_work(rules.plan_limits));
                // The bound of a recursive domain is far above what its plans usually take.
                if totals.work > 0 && totals.work + most_work.min(share / 2) > share {
                    let is_overdue = marks_overdue || brain.task.is(Flag::IsOverdue);
                    brain.task.set(Flag::IsOverdue, is_overdue);
                    return *any_waits = true;
                }
                let report = |error| {
                    let cause = describe_limit(&error);
                    reports.send(Report((agent, EventKind::PlanFailed { cause })));
                };
                let subject = (agent, rules, domain, &context);
                if let Some(setback) = think(&mut brain, subject, planner, totals, report) {
                    given_up.send(PlanGivenUp { agent, setback, intent: None, looked_for: None });
                }
            },
        );
        any_waits.finish(|left, right| left || right)
    };
    let overdue_remain = backlog.0 && serve(true, true);
    backlog.0 = serve(false, !overdue_remain);

    let total = lanes.finish(|left, right| left + right);
    counters.plan_work += total.work;
    counters.plans += total.plans;
    counters.replans += total.replans;
}

/// Returns a setback if it is left with no plan. `report` is told of a limit that the planner reached.
#[inline]
fn think<G: Game>(
    brain: &mut Brain<'_, G>,
    (agent, rules, domain, context): (Entity, &Rules<G>, &Domain<G>, &Context<'_, G>),
    planner: &mut GamePlanner<G>,
    totals: &mut Totals,
    report: impl FnOnce(PlanError),
) -> Option<Setback> {
    brain.needs_plan.set_enabled(false);
    brain.task.set(Flag::IsOverdue, false);
    let (is_running, now) = (brain.plan.current().is_some(), context.clock.stamp());
    if !is_running {
        let before = *brain.facts;
        rules.sense(context, agent, brain.facts);
        if brain.plan.is_paused() && before != *brain.facts {
            if brain.is_outdated(domain, &before) {
                totals.replans += 1;
                brain.replace_plan(Plan::default());
            } else if brain.has_own_effects() {
                brain.changes_best_plan(domain, &before, planner);
            }
        }
    }
    let seed = context.random(agent, Purpose::Plan.key()).bits();

    let is_resumed = !brain.plan.is_finished();
    let found = if is_resumed {
        let may_resume =
            !is_running && domain.unmet_method_condition(brain.plan, brain.facts).is_none();
        let mut rest = None;
        if may_resume && brain.has_own_effects() {
            rest = Some(planner.resume(domain, brain.facts, seed, brain.plan));
            totals.work += u64::from(planner.work());
        }
        // What the plan has done itself counts only against one that may never end.
        if !matches!(&rest, Some(Ok(rest)) if !rest.is_open_ended()) {
            let better = planner.replan(domain, brain.facts, seed, brain.plan);
            totals.work += u64::from(planner.work());
            brain.task.set(Flag::HAS_OWN_EFFECTS, false);
            match better {
                Ok(Some(better)) => {
                    (totals.plans, totals.replans) = (totals.plans + 1, totals.replans + 1);
                    // One that takes over the steps done so far takes over what they have reserved.
                    let goes_on = better.remaining().len() < better.steps().len();
                    adopt(brain, domain, better, goes_on, now);
                    return None;
                }
                Err(error) if is_running => {
                    report(error);
                    return None;
                }
                _ if is_running => return None,
                _ if !may_resume => return Some(brain.fail_condition(now)),
                _ => {}
            }
        }
        rest.unwrap_or_else(|| {
            let rest = planner.resume(domain, brain.facts, seed, brain.plan);
            totals.work += u64::from(planner.work());
            rest
        })
    } else {
        let plan = planner.plan(domain, brain.facts, seed);
        totals.work += u64::from(planner.work());
        plan
    };
    totals.plans += u64::from(found.is_ok());
    match found {
        Ok(rest) if is_resumed && rest.is_finished() && brain.plan.steps().len() > 0 => {
            brain.note_success();
            brain.plan_afresh();
        }
        Ok(plan) => adopt(brain, domain, plan, is_resumed, now),
        Err(PlanError::NoPlan) if is_resumed => return Some(brain.fail_condition(now)),
        Err(error) => {
            if error != PlanError::NoPlan {
                report(error);
            }
            return Some(brain.fail_to_plan(now));
        }
    }
    None
}

fn describe_limit(error: &PlanError) -> String {
    match error {
        PlanError::DepthLimit { .. } | PlanError::StepLimit { .. } => {
            format!("{error} with `Rules::plan_limits`")
        }
        _ => error.to_string(),
    }
}

#[inline]
fn adopt<G: Game>(
    brain: &mut Brain<'_, G>,
    domain: &Domain<G>,
    plan: Plan<G::Argument>,
    goes_on: bool,
    now: Stamp,
) {
    let holds_sites = goes_on && brain.task.is(Flag::HoldsSites);
    let (had_own_effects, before) = (goes_on && brain.has_own_effects(), *brain.facts);
    domain.commit(&plan, brain.facts);
    brain.replace_plan(plan);
    let commits_effects =
        || before != *brain.facts && domain.relevant_change(&before, brain.facts).is_some();
    brain.task.set(Flag::HAS_OWN_EFFECTS, had_own_effects || commits_effects());
    brain.task.set(Flag::HoldsSites, holds_sites);
    if plan.is_paused() {
        brain.wake();
    } else if plan.is_finished() {
        brain.back_off(now, false);
    }
}

/// A rest ends when its time is up, or when the world changes in a way that may remove its cause.
pub(crate) fn wake_resting_agents<G: Game>(
    mut agents: Query<(Entity, BrainData<G>), With<Resting>>,
    (clock, changes, shut_in): (Res<Clock>, Res<Changes>, Res<ShutIn>),
) {
    let sites_differ = changes.has_added_site || changes.has_moved_or_removed_site;
    agents.par_for_each(|(agent, brain)| {
        let mut brain = Brain::<G>::of(brain);
        let may_work_now = match brain.task.last_failure {
            Some(Failure::Unreachable) => changes.has_joined_regions || sites_differ,
            Some(Failure::Declined) => {
                changes.has_joined_regions || changes.has_changed_globals || sites_differ
            }
            Some(Failure::ShutIn) => shut_in.may_be_free(agent) || changes.has_opened_cell,
            Some(Failure::Blocked) => changes.has_opened_cell || sites_differ,
            Some(Failure::Full | Failure::NoSite | Failure::SiteGone) => sites_differ,
            _ => false,
        };
        if may_work_now && !brain.task.is(Flag::WokeEarly) {
            brain.task.set(Flag::WokeEarly, true);
            return brain.wake();
        }
        // A world that changes in every tick would otherwise leave nothing of the back-off.
        let is_brief = may_work_now || brain.task.is(Flag::RestsBriefly);
        brain.task.set(Flag::RestsBriefly, is_brief);
        if brain.task.rest_left(clock.stamp()) == 0 {
            brain.task.set(Flag::WokeEarly, is_brief && brain.task.is(Flag::WokeEarly));
            brain.wake();
        }
    });
}

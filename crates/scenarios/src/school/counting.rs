//! What the school counts as the days go by.

use std::time::Duration;

use npc_sim::{Agent, AgentKind, Animation, EventKind, Simulation};

use super::behaviour::AWAIT_ALL_CLEAR;
use super::behaviour::actions::TEACH;
use super::state::{Deed, Facts, Faults, Lesson, Period, School, roll_call_at};

/// A request that makes no progress for this long is stuck, or starved if it is in a queue.
const PATIENCE: Duration = Duration::from_secs(60);

/// A bell clears most trouble away, so an audit at the end of a run alone would miss it.
const TICKS_BETWEEN_AUDITS: u64 = 150;

/// Call it after each tick. It leaves the events for whoever runs the school.
pub(super) fn update_records(simulation: &mut Simulation<School>) {
    let (now, mut records) = (simulation.ticks(), simulation.records().clone());
    for event in simulation.events().rev().take_while(|event| event.tick == now) {
        let tally = match event.kind {
            EventKind::Game(Deed::Ate) => &mut records.meals,
            EventKind::Game(Deed::Queued) => &mut records.waits,
            EventKind::Game(Deed::Cleaned) => &mut records.cleanings,
            _ => continue,
        };
        *tally += 1;
    }
    if let Some(lesson) = roll_call_at(now) {
        let mut present = 0;
        for agent in simulation.agents() {
            present += u64::from(is_at_own_desk(&agent, lesson, simulation));
            records.lessons_taught += u64::from(agent.animation == TEACH);
        }
        lower(&mut records.fewest_present[usize::from(lesson)], present);
    }
    if simulation.globals().period == Period::Lunch {
        let canteens = simulation.globals().campus.buildings.iter().flat_map(|it| &it.canteens);
        let queues = canteens.filter_map(|canteen| simulation.queue_length(canteen.place).ok());
        records.longest_queue = queues.fold(records.longest_queue, u32::max);
    }
    if simulation.globals().alarm_ends == Some(now) {
        lower(&mut records.fewest_evacuated, count_at_exits(simulation));
    }
    if now.is_multiple_of(TICKS_BETWEEN_AUDITS) {
        records.faults = faults_so_far(simulation);
    }
    *simulation.records_mut() = records;
}

/// The faults on record, with those that there are now.
pub(super) fn faults_so_far(simulation: &Simulation<School>) -> Faults {
    let (before, now) = (simulation.records().faults, simulation.audit(PATIENCE));
    Faults {
        stuck: before.stuck.max(now.stuck),
        starved: before.starved.max(now.starved),
        looping: before.looping.max(now.looping),
        seats_overbooked: before.seats_overbooked.max(now.sites_overbooked),
        claims_leaked: before.claims_leaked.max(now.claims_leaked),
    }
}

fn is_at_own_desk(agent: &Agent<Facts>, lesson: Lesson, simulation: &Simulation<School>) -> bool {
    let desk = simulation.globals().campus.desk(agent.facts.post, lesson);
    agent.kind == AgentKind::STUDENT && agent.animation == Animation::SIT && agent.site == desk
}

/// Those who have arrived: on an exit, or in the crowd around it.
fn count_at_exits(simulation: &Simulation<School>) -> u64 {
    let plans = simulation.agents().filter_map(|agent| simulation.plan(agent.id).ok());
    plans.filter(|plan| plan.steps.get(plan.steps_done) == Some(&AWAIT_ALL_CLEAR)).count() as u64
}

fn lower(fewest: &mut Option<u64>, count: u64) {
    *fewest = Some(fewest.map_or(count, |before| before.min(count)));
}

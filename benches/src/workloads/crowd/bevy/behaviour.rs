//! Plans, and tasks that send a request and await its outcome.

use bevy_ecs::prelude::*;
use bevy_utils::Parallel;
use npc_sim::Random;
use npc_sim::htn::{Compound, Domain, Method, Plan, Planner, Primitive};
use throng_nav::Cell;

use super::intents::{GoTo, Intent, LEGS, Outcome, Queues};
use super::movement::Position;
use super::scene::{Counters, Due, Scene, for_each};
use crate::workloads::crowd::trial::SEED;

/// Chooses where a task goes.
type Operator = fn(&Scene, Cell, &mut Random) -> Option<Cell>;

#[derive(Resource)]
pub(super) struct Wanderer(Domain<(), Operator>);

#[derive(Component, Default)]
pub(super) struct Brain {
    plan: Plan,
    /// The number of its latest request, which is the one that it awaits.
    request: u32,
    setbacks: u8,
    rests_until: u64,
}

impl Default for Wanderer {
    fn default() -> Self {
        let walk_nearby: Operator = |scene, here, random| {
            scene.map.random_cell_near(here, scene.radius, &mut || random.bits())
        };
        let stroll = Method::new("stroll").subtasks(["walk nearby"]);
        let domain = Domain::builder()
            .compound(Compound::new("wander").method(stroll))
            .primitive(Primitive::new("walk nearby", walk_nearby));
        Self(domain.build("wander").expect("the domain defines every task it names"))
    }
}

impl Brain {
    /// Drops the plan, and rests twice as long as the last time.
    fn back_off(&mut self, now: u64) {
        (self.plan, self.rests_until) = (Plan::default(), now + (1 << self.setbacks));
        self.setbacks = (self.setbacks + 1).min(10);
    }
}

pub(super) fn start_tasks(
    mut agents: Query<(Entity, &mut Due, &mut Brain, &Position)>,
    (scene, wanderer, queues): (Res<Scene>, Res<Wanderer>, Res<Queues>),
    planners: Local<Parallel<Planner<()>>>,
) {
    let (scene, domain, planners) = (&*scene, &wanderer.0, &*planners);
    for_each!(
        agents,
        scene,
        (planners.borrow_local_mut(), queues.requests.borrow_local_mut()),
        |(planner, requests), (agent, mut due, mut brain, position)| {
            if *due != Due::Task || brain.rests_until > scene.tick {
                return;
            }
            let mut random = Random::new(SEED, [agent.to_bits(), scene.tick]);
            if brain.plan.is_finished() {
                brain.plan = planner.plan(domain, &(), random.bits()).unwrap_or_default();
            }
            let step = brain.plan.current().filter(|&it| domain.unmet_condition(it, &()).is_none());
            match step.and_then(|step| domain.action(step)(scene, position.0, &mut random)) {
                Some(goal) => {
                    (*due, brain.request) = (Due::Nothing, brain.request + 1);
                    let intent = Intent { agent, request: brain.request, slots: LEGS, priority: 0 };
                    requests.push((intent, GoTo(goal)));
                }
                None => brain.back_off(scene.tick),
            }
        }
    );
}

pub(super) fn conclude_requests(
    mut outcomes: MessageReader<Outcome>,
    mut agents: Query<(&mut Due, &mut Brain)>,
    (scene, wanderer, mut counters): (Res<Scene>, Res<Wanderer>, ResMut<Counters>),
) {
    for outcome in outcomes.read() {
        let Ok((mut due, mut brain)) = agents.get_mut(outcome.agent) else { continue };
        let Some(step) = brain.plan.current().filter(|_| brain.request == outcome.request) else {
            continue;
        };
        *due = Due::Task;
        if outcome.has_arrived {
            counters.0.arrivals += 1;
            wanderer.0.apply_effects(step, &mut ());
            brain.plan.advance();
            brain.setbacks = 0;
        } else {
            brain.back_off(scene.tick);
        }
    }
}

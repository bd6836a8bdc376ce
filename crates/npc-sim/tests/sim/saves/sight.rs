//! All that a game can see of a simulation, which includes what the state hash leaves out.

use std::borrow::Borrow;

use npc_sim::nav::{Cell, Grid};
use npc_sim::*;
use throng::World;

use crate::harness::*;

#[derive(Debug, PartialEq)]
pub struct Sight {
    agents: Vec<(Agent<Numbers>, Vec<IntentView>, Vec<Cell>)>,
    near_the_inn: Vec<Uuid>,
    drawn: Vec<(Uuid, [f32; 3], Animation)>,
    sites: Vec<(SiteId, Site, u32)>,
    grid: Grid,
    counters: Counters,
    own_data: (Numbers, Vec<u32>),
    dropped_events: u64,
}

impl Sight {
    pub fn of<H: Borrow<World>>(sim: &Simulation<Lab, H>) -> Self {
        let in_full = |agent: Agent<_>| {
            (
                agent,
                sim.intents(agent.id).unwrap().collect(),
                sim.route(agent.id).unwrap().collect(),
            )
        };
        let mut instances = Vec::new();
        sim.fill_instances(1.0, &mut instances);
        let mut counters = *sim.counters();
        // An engine's own schedule does not count them.
        counters.commands = 0;
        Self {
            agents: sim.agents().map(in_full).collect(),
            near_the_inn: sim.agents_near(cell(1, 3), 6).map(|agent| agent.id).collect(),
            drawn: instances.iter().map(|it| (it.id, it.position, it.animation)).collect(),
            sites: sim.sites().map(|(id, &site)| (id, site, sim.claims_on(id).unwrap())).collect(),
            grid: sim.map().grid().clone(),
            counters,
            own_data: (*sim.globals(), sim.records().clone()),
            dropped_events: sim.dropped_events(),
        }
    }
}

#[track_caller]
pub fn assert_same(actual: &Sim, expected: &Sim) {
    let tick = expected.ticks();
    if actual.state_hash() != expected.state_hash() {
        panic!("at tick {tick}: {:?}", actual.world().diff(expected.world()));
    }
    assert_eq!(Sight::of(actual), Sight::of(expected), "at tick {tick}");
}

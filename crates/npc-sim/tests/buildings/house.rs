//! Small buildings, and ticks that check what must always hold in them.

use std::collections::BTreeSet;

use npc_sim::nav::{Cell, NavMap};
use npc_sim::*;

use crate::harness::*;

pub const STAFF: Keys = Keys::key(0);

/// Runs a test for solid agents and for ghosts.
pub fn for_both(test: impl Fn(AgentKinds)) {
    for (name, ghosts) in [("solid agents", AgentKinds::NONE), ("ghosts", AgentKinds::ALL)] {
        println!("with {name}");
        test(ghosts);
    }
}

/// `#` is a wall, `D` a door for anybody, and `S` one for staff.
pub fn house(rows: &[&str], ghosts: AgentKinds) -> Sim {
    let mut map = NavMap::new(grid(rows));
    for (row, y) in rows.iter().zip(0..) {
        for (letter, x) in row.chars().zip(0..).filter(|it| "DS".contains(it.0)) {
            let keys = if letter == 'S' { STAFF } else { Keys::NONE };
            map.set_door(cell(x, y), Door::new().for_keys(keys)).unwrap();
        }
    }
    let mut settings = Settings::default();
    settings.ghosts = ghosts;
    Sim::new(rules(), map, settings).unwrap()
}

/// Creates a puppet, and returns its number.
pub fn add(sim: &mut Sim, at: Cell, keys: Keys) -> u32 {
    let number = sim.agent_count() as u32;
    sim.create(AgentSpec::new(id(number), PUPPET).at(at).keys(keys)).unwrap();
    number
}

/// Creates a puppet, and sends it somewhere.
pub fn send(sim: &mut Sim, at: Cell, keys: Keys, to: impl Into<Destination>) -> RequestId {
    let number = add(sim, at, keys);
    sim.order(id(number), Request::go_to(to.into())).unwrap()
}

/// Ticks `count` times, checks each tick, and returns the events.
pub fn play(sim: &mut Sim, count: u32) -> Vec<Event<Call>> {
    let mut events = Vec::new();
    for _ in 0..count {
        events.extend(run(sim, 1));
        check(sim);
    }
    events
}

/// Nobody is where its keys do not let it be, and no link is too full.
pub fn check(sim: &Sim) {
    for agent in sim.agents() {
        let view = sim.map().view(sim.keys(agent.id).unwrap());
        let is_allowed = agent.cell.is_none_or(|cell| view.grid().is_open(cell));
        assert!(is_allowed, "{} is on {:?} after tick {}", agent.id, agent.cell, sim.ticks());
    }
    for (link, Link { capacity, .. }) in sim.map().links() {
        let riders = sim.agents().filter(|agent| agent.link == Some(link)).count();
        assert!(
            riders == sim.agents_on(link) && riders <= usize::from(*capacity),
            "{riders} on {link}"
        );
    }
}

pub fn check_apart(sim: &Sim) {
    let cells = Vec::from_iter(sim.agents().filter_map(|agent| agent.cell));
    let is_solid = sim.settings().ghosts == AgentKinds::NONE;
    assert!(!is_solid || BTreeSet::from_iter(&cells).len() == cells.len(), "tick {}", sim.ticks());
}

/// The tick in which `request` succeeded.
#[track_caller]
pub fn arrival(events: &[Event<Call>], request: RequestId) -> u64 {
    assert_eq!(outcome(events, request), Outcome::Succeeded);
    ends(events, request)[0].0
}

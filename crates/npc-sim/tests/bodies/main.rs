//! Solid agents: no two are on one cell, and nobody is stuck.

mod bystanders;
mod crowding;
mod damage;
#[path = "../sim/harness.rs"]
#[expect(dead_code, reason = "it serves the other tests too")]
mod harness;
mod looks;
mod passages;
mod random_play;
mod referee;
#[path = "../sim/walking/trail.rs"]
#[expect(dead_code, reason = "it serves the other tests too")]
mod trail;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use npc_sim::nav::{Cell, Grid};
use npc_sim::*;

use self::harness::*;
use self::referee::Referee;
use self::trail::*;

/// At the default speed and tick rate.
const TICKS_PER_STEP: u64 = 10;

/// The cells of `rows` that have `letter`, in reading order.
fn marked(rows: &[&str], letter: char) -> Vec<(u16, u16)> {
    let in_row = |(y, row): (u16, &&str)| {
        Vec::from_iter((0..).zip(row.chars()).filter(|it| it.1 == letter).map(|(x, _)| (x, y)))
    };
    (0..).zip(rows).flat_map(in_row).collect()
}

/// Makes a step last a third as many ticks, so that a test takes a third as long.
fn coarse(mut sim: Sim) -> Sim {
    let mut settings = sim.settings();
    settings.ticks_per_second = 10;
    sim.set_settings(settings).unwrap();
    sim
}

/// Ticks under a referee's eye until all of `orders` have succeeded, and returns the number of ticks.
#[track_caller]
fn succeed(sim: &mut Sim, orders: &[RequestId], most_seconds: u64) -> u64 {
    let (mut referee, start) = (Referee::new(sim), sim.ticks());
    let mut open = BTreeSet::from_iter(orders.iter().copied());
    while !open.is_empty() {
        let most_ticks = most_seconds * u64::from(sim.settings().ticks_per_second);
        assert!(sim.ticks() - start < most_ticks, "{} are left:\n{}", open.len(), picture(sim));
        for event in referee.tick(sim) {
            if let EventKind::Ended { request, outcome, .. } = event.kind
                && open.remove(&request)
            {
                assert_eq!(outcome, Outcome::Succeeded, "{}", picture(sim));
            }
        }
    }
    sim.ticks() - start
}

/// The map with `o` for those who have a goal and `i` for the others, and then those goals.
fn picture(sim: &Sim) -> String {
    let grid = sim.map().grid();
    let row = |y| (0..grid.width()).map(move |x| if grid.is_open(cell(x, y)) { '.' } else { '#' });
    let mut rows = Vec::from_iter((0..grid.height()).map(|y| Vec::from_iter(row(y))));
    let mut goals = String::new();
    for agent in sim.agents() {
        let Some(here) = agent.cell else { continue };
        rows[usize::from(here.y)][usize::from(here.x)] = agent.goal.map_or('i', |_| 'o');
        goals.extend(agent.goal.map(|goal| format!("{here} to {goal}; ")));
    }
    rows.iter().map(|row| String::from_iter(row) + "\n").chain([goals]).collect()
}

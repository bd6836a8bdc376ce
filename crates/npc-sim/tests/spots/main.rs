//! Solid agents at sites: their spots, their facing, and the lines in which they wait.

mod choices;
mod facing;
#[path = "../sim/harness.rs"]
#[expect(dead_code, reason = "it serves the other tests too")]
mod harness;
mod lines;
mod random_play;
mod sharing;

use std::collections::HashSet;
use std::ops::Range;
use std::time::Duration;

use npc_sim::nav::{Cell, Direction, Grid};
use npc_sim::*;

use self::harness::*;

const COUNTER: SiteKind = SiteKind::custom(0);

/// So many puppets, on the last open cells.
fn crowd(grid: Grid, agents: u32) -> Sim {
    let mut sim = Sim::new(rules(), grid, Settings::default()).unwrap();
    let map = sim.map().clone();
    let last = |number| map.nth_open_cell(map.open_count() - 1 - number).unwrap();
    sim.create_all((0..agents).map(|it| AgentSpec::new(id(it), PUPPET).at(last(it)))).unwrap();
    sim
}

fn bench(sim: &mut Sim, at: Cell, capacity: u32) -> SiteId {
    sim.add_site(Site::new(SiteKind::SEAT, at).with_capacity(capacity)).unwrap()
}

/// They stay for good, and wait for as long.
fn seat_all(sim: &mut Sim, agents: Range<u32>, site: impl Into<SiteChoice>) {
    let sit = Request::sit(site, Duration::MAX).patience(Duration::MAX);
    agents.for_each(|number| _ = sim.order(id(number), sit.clone()).unwrap());
}

/// Panics if two share a cell.
#[track_caller]
fn seated(sim: &Sim) -> HashSet<Cell> {
    let mut cells = HashSet::new();
    for agent in sim.agents().filter(|agent| agent.animation == Animation::SIT) {
        assert!(cells.insert(agent.cell.unwrap()), "two sit on {:?}", agent.cell);
    }
    cells
}

fn distance(one: Cell, other: Cell) -> u16 {
    one.x.abs_diff(other.x).max(one.y.abs_diff(other.y))
}

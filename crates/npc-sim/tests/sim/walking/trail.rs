//! Watching agents walk, and judging that without the library's own idea of a step.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use npc_sim::nav::{Cell, DIAGONAL_COST, Grid, NavMap, STRAIGHT_COST};
use npc_sim::*;

use crate::harness::*;

/// What was seen until the last order had ended.
pub struct Trails {
    /// The cells of each agent, from the one that it stood on at first.
    pub cells: Vec<Vec<Cell>>,
    pub events: Vec<Event<Call>>,
}

/// Ticks until no agent has an intent, and panics at an illegal step or after `most_ticks`.
#[track_caller]
pub fn watch(sim: &mut Sim, most_ticks: u32) -> Trails {
    let cells = sim.agents().map(|agent| vec![agent.cell.unwrap()]).collect();
    let mut trails = Trails { cells, events: Vec::new() };
    for _ in 0..most_ticks {
        trails.events.extend(run(sim, 1));
        for (agent, trail) in sim.agents().zip(&mut trails.cells) {
            let (from, to) = (trail[trail.len() - 1], agent.cell.unwrap());
            if from != to {
                assert!(step_cost(sim.map().grid(), from, to).is_some(), "from {from}: {agent:?}");
                trail.push(to);
            }
        }
        if sim.counters().outcomes == sim.counters().requests {
            return trails;
        }
    }
    panic!("orders are left after {most_ticks} ticks");
}

impl Trails {
    pub fn cost(&self, grid: &Grid, number: usize) -> u64 {
        self.cells[number].windows(2).map(|step| step_cost(grid, step[0], step[1]).unwrap()).sum()
    }
}

/// `None` unless it is one step to an open cell that cuts no corner.
pub fn step_cost(grid: &Grid, from: Cell, to: Cell) -> Option<u64> {
    let plain = match (from.x.abs_diff(to.x), from.y.abs_diff(to.y)) {
        (0, 1) | (1, 0) => STRAIGHT_COST,
        (1, 1) => DIAGONAL_COST,
        _ => return None,
    };
    let is_legal = [to, cell(from.x, to.y), cell(to.x, from.y)].iter().all(|&it| grid.is_open(it));
    is_legal.then(|| u64::from(plain) * u64::from(grid.cost(to).get()))
}

/// The cost of the cheapest way to any of `goals`, by a plain Dijkstra.
pub fn cheapest(grid: &Grid, start: Cell, goals: &[Cell]) -> Option<u64> {
    let (mut settled, mut queue) = (BTreeSet::new(), BinaryHeap::from([Reverse((0, start))]));
    while let Some(Reverse((cost, here))) = queue.pop() {
        if goals.contains(&here) {
            return Some(cost);
        }
        if settled.insert(here) {
            let around = |at: u16| at.saturating_sub(1)..=at + 1;
            for next in around(here.x).flat_map(|x| around(here.y).map(move |y| cell(x, y))) {
                queue.extend(step_cost(grid, here, next).map(|step| Reverse((cost + step, next))));
            }
        }
    }
    None
}

pub fn send(sim: &mut Sim, number: u32, to: impl Into<Destination>) -> RequestId {
    sim.order(id(number), Request::go_to(to)).unwrap()
}

pub fn tune(sim: &mut Sim, change: impl FnOnce(&mut Budget)) {
    let mut settings = sim.settings();
    change(&mut settings.budget);
    sim.set_settings(settings).unwrap();
}

/// A square with walls on about a fifth of its cells.
pub fn rubble(side: u32, random: &mut Random) -> Grid {
    let bits: Vec<_> = (0..side * side).map(|_| random.below(5) > 0).collect();
    Grid::from_fn(side, side, |Cell { x, y }| bits[y as usize * side as usize + x as usize])
        .unwrap()
}

pub fn any_open_cell(map: &NavMap, random: &mut Random) -> Cell {
    map.nth_open_cell(random.below(map.open_count())).unwrap()
}

/// Puppets on random cells, which take a step every few ticks.
pub fn brisk_crowd(grid: Grid, count: u32, random: &mut Random) -> Sim {
    let mut sim = puppets(grid, &[]);
    for number in 0..count {
        let (start, speed) = (any_open_cell(sim.map(), random), 8.0 + random.below(20) as f32);
        sim.create(AgentSpec::new(id(number), PUPPET).at(start).speeds(speed, speed)).unwrap();
    }
    sim
}

/// A copy by way of a save, for a game with the harness's own rules.
pub fn reloaded(sim: &Sim) -> Sim {
    let mut save = Vec::new();
    sim.save(&mut save).unwrap();
    Sim::load(sim.rules().clone(), &save[..]).unwrap()
}

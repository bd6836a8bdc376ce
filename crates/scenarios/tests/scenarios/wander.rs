//! Where wanderers start, which goals they draw and how they get there.

use std::collections::{BTreeMap, HashSet};

use npc_sim::nav::{Cell, NavMap, PathFinder};
use npc_sim::{Error, Simulation};
use throng_scenarios::{
    Bodies, MAX_AGENTS, Scenario, Setup, SetupError, Wander, agent_number, town, town_for,
};

use crate::support::{after, drawn, length_of_move, setup};

#[derive(Clone, Copy, Debug)]
struct Walk {
    start: Cell,
    goal: Cell,
    length: f64,
    ticks: u32,
}

/// Checks every move and every walk that ends, and returns those walks.
fn check_walks(setup: Setup, ticks: u32) -> (Simulation<Wander>, Vec<Walk>) {
    let mut simulation = after::<Wander>(0, setup);
    let radius = Wander::report(&simulation).radius;
    let mut crowd: Vec<_> = simulation.agents().map(|it| (it.cell.unwrap(), None)).collect();
    let mut ended = Vec::new();
    for _ in 0..ticks {
        Wander::tick(&mut simulation);
        for (agent, (here, walk)) in simulation.agents().zip(&mut crowd) {
            let start = std::mem::replace(here, agent.cell.unwrap());
            let step = length_of_move(simulation.map().grid(), start, *here);
            *walk = walk.or(agent.goal.map(|goal| Walk { start, goal, length: 0.0, ticks: 0 }));
            let Some(under_way) = walk else { continue };
            under_way.length += step;
            under_way.ticks += 1;
            assert_eq!(agent.goal.unwrap_or(*here), under_way.goal, "{agent:?}");
            ended.extend(walk.take_if(|_| agent.goal.is_none()));
        }
    }
    let mut finder = PathFinder::new(simulation.map());
    for walk @ &Walk { start, goal, length, ticks } in &ended {
        let reach = start.x.abs_diff(goal.x).max(start.y.abs_diff(goal.y));
        assert!((1..=radius).contains(&reach.into()), "{walk:?}");
        let optimal = finder.find(simulation.map(), start, goal).unwrap().length();
        assert!((length - optimal).abs() < 1e-6, "{walk:?} is not {optimal} long");
        // Three cells a second are ten ticks a cell, and only the last tick may be partly unused.
        assert!((-1e-6..1.0).contains(&(f64::from(ticks) - 10.0 * length)), "{walk:?}");
    }
    assert_eq!(simulation.counters().arrivals, ended.len() as u64);
    assert!(ended.len() > crowd.len());
    (simulation, ended)
}

/// Panics unless `cells` are exactly `expected`, each within four standard deviations of its share.
#[track_caller]
fn assert_even(cells: impl Iterator<Item = Cell>, expected: &[(u16, u16)]) {
    let mut counts = BTreeMap::new();
    cells.for_each(|cell| *counts.entry((cell.x, cell.y)).or_insert(0.0) += 1.0);
    assert!(counts.keys().eq(expected), "{counts:?}");
    let mean = counts.values().sum::<f64>() / expected.len() as f64;
    let is_near = |count: &f64| (count - mean).abs() < 4.0 * mean.sqrt();
    assert!(mean > 300.0 && counts.values().all(is_near), "{counts:?}");
}

#[test]
fn walks_are_legal_optimal_within_the_radius_and_at_three_cells_a_second() {
    check_walks(setup(80, 10, town()), 300);
    check_walks(setup(20, 1, town()), 60);
    check_walks(setup(10, u32::MAX, drawn(&["..#...", "#...#.", "..#..#"])), 200);
}

#[test]
fn no_tick_is_lost_between_two_walks() {
    let (simulation, _) = check_walks(setup(30, 2, town()), 100);
    assert_eq!(Wander::report(&simulation).radius, 2);
    // The first tick only makes the first requests.
    assert_eq!(simulation.counters().moving_agent_ticks, 30 * 99);
}

#[test]
fn agents_start_evenly_spread_over_the_open_cells() {
    let simulation = after::<Wander>(0, setup(3000, 1, drawn(&[".#..", "###.", "####", "#.##"])));
    let cells = simulation.agents().map(|agent| agent.cell.unwrap());
    assert_even(cells, &[(0, 0), (1, 3), (2, 0), (3, 0), (3, 1)]);
    assert!(simulation.agents().map(|agent| agent_number(agent.id)).eq(0..3000));
}

#[test]
fn goals_are_spread_evenly_over_the_other_cells_of_the_region_within_the_radius() {
    // From the corner, (2, 0) is in another region and (0, 3) too far.
    let level = drawn(&[".#.", ".##", "..#", ".##"]);
    let simulation = after::<Wander>(2, setup(7000, 2, level));
    let from_corner = simulation.agents().filter(|agent| agent.cell == Some(Cell::new(0, 0)));
    assert_even(from_corner.map(|agent| agent.goal.unwrap()), &[(0, 1), (0, 2), (1, 2)]);
}

#[test]
fn an_agent_in_a_one_cell_region_idles_and_seldom_plans() {
    // Cells that touch only at a corner are not joined.
    let counters = *after::<Wander>(300, setup(8, 10, drawn(&[".#", "#."]))).counters();
    assert!(counters.plans <= 8 * 10, "{counters:?}");
    assert_eq!([counters.requests, counters.paths, counters.moving_agent_ticks], [0; 3]);
    assert_eq!(counters.commands, 0);
}

#[test]
fn entity_slots_stay_flat_while_intents_come_and_go() {
    let mut simulation = after::<Wander>(0, setup(100, 1, town()));
    for tick in 1..=200 {
        Wander::tick(&mut simulation);
        let stats = simulation.world().stats();
        assert_eq!((stats.entities, stats.entity_slots, stats.sync_points), (200, 200, tick));
    }
    let counters = simulation.counters();
    assert!(counters.arrivals > 1000);
    assert_eq!(counters.commands, counters.requests + counters.outcomes);
}

#[test]
fn a_setup_that_cannot_work_is_refused() {
    let refusal = |agents, radius, rows| Wander::set_up(setup(agents, radius, drawn(rows))).err();
    assert_eq!(refusal(0, 1, &["##"]), Some(Error::NoOpenCell.into()));
    assert_eq!(refusal(1, 0, &[".."]), Some(SetupError::ZeroRadius));
    let too_many = MAX_AGENTS + 1;
    assert_eq!(refusal(too_many, 1, &[".."]), Some(SetupError::TooManyAgents(too_many)));
}

#[test]
fn a_solid_crowd_of_any_size_takes_about_a_fifth_of_a_town_that_is_all_one_region() {
    for agents in (1..300).chain([1_000, 9_999, 200_000]) {
        let map = NavMap::new(town_for(agents));
        let share = f64::from(agents) / f64::from(map.open_count());
        assert!((0.15..=0.25).contains(&share), "{agents} take {share}");
        assert_eq!(map.regions().count(), 1, "for {agents}");
    }
    let crowd = after::<Wander>(0, Setup::new(500).bodies(Bodies::Solid));
    assert!(*crowd.map().grid() == town_for(500));
}

#[test]
fn solid_agents_start_on_a_cell_each_and_need_one_each() {
    let solid = |agents| setup(agents, 1, drawn(&["..#.", "....", "#..."])).bodies(Bodies::Solid);
    let cells: HashSet<_> =
        after::<Wander>(0, solid(10)).agents().map(|agent| agent.cell).collect();
    assert_eq!(cells.len(), 10);
    let too_crowded = Error::TooCrowded { agents: MAX_AGENTS.into(), open_cells: 10 };
    assert_eq!(Wander::set_up(solid(MAX_AGENTS)).err(), Some(too_crowded.into()));
}

#[test]
fn a_save_keeps_its_bodies() {
    for bodies in [Bodies::Solid, Bodies::Ghost] {
        let mut save = Vec::new();
        after::<Wander>(3, Setup::new(9).bodies(bodies)).save(&mut save).unwrap();
        let mut loaded = Wander::load(&mut &save[..]).unwrap();
        Wander::tick(&mut loaded);
        assert_eq!(Bodies::of(&loaded), bodies);
    }
}

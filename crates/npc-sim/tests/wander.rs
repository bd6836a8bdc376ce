//! How agents move, as a caller sees it from tick to tick.

use std::collections::BTreeMap;
use std::f64::consts::SQRT_2;

use npc_sim::{Activity, Agent, SetupError, Simulation, Wander, town_map};
use throng_nav::{Cell, Grid, NavMap, PathFinder};

fn drawn(rows: &[&str]) -> NavMap {
    let is_open = |cell: Cell| rows[usize::from(cell.y)].as_bytes()[usize::from(cell.x)] == b'.';
    NavMap::new(Grid::from_fn(rows[0].len() as u32, rows.len() as u32, is_open).unwrap())
}

/// One corridor that turns back at every other column, so a path has up to 29 legs.
fn serpentine() -> NavMap {
    let is_open = |Cell { x, y }| x % 2 == 0 || y == if x % 4 == 1 { 2 } else { 0 };
    NavMap::new(Grid::from_fn(29, 3, is_open).unwrap())
}

/// A walk that has ended.
struct Walk {
    start: Cell,
    goal: Cell,
    length: f64,
    ticks: u32,
}

/// Runs the simulation, checks every move of every agent, and returns the walks that ended.
fn watch(simulation: &mut Simulation, ticks: u32) -> Vec<Walk> {
    let mut before: Vec<Agent> = simulation.agents().collect();
    let mut under_way: Vec<Option<Walk>> = before.iter().map(|_| None).collect();
    let mut ended = Vec::new();
    for _ in 0..ticks {
        simulation.tick();
        for ((agent, before), under_way) in simulation.agents().zip(&mut before).zip(&mut under_way)
        {
            let step = check_move(simulation.map().grid(), before, &agent);
            if let Activity::Walk { goal } = agent.activity {
                let new = Walk { start: before.cell, goal, length: 0.0, ticks: 0 };
                assert_eq!(under_way.get_or_insert(new).goal, goal, "{agent:?} changed its goal");
            }
            match under_way {
                Some(walk) => (walk.length, walk.ticks) = (walk.length + step, walk.ticks + 1),
                None => assert_eq!(&agent, before, "an idle agent moved"),
            }
            if let Some(walk) = under_way.take_if(|_| agent.activity == Activity::Idle) {
                assert_eq!(agent.cell, walk.goal, "{agent:?} stopped short of its goal");
                ended.push(walk);
            }
            *before = agent;
        }
    }
    ended
}

/// Returns the length of the step that the agent completed, if any.
fn check_move(grid: &Grid, before: &Agent, after: &Agent) -> f64 {
    let (from, to) = (before.cell, after.cell);
    let (dx, dy) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    assert!(dx <= 1 && dy <= 1, "{after:?} jumped from {from}");
    assert!(grid.is_open(to), "{after:?} is on a wall");
    let sides = [Cell::new(from.x, to.y), Cell::new(to.x, from.y)];
    assert!(sides.iter().all(|&side| grid.is_open(side)), "{after:?} cut a corner from {from}");

    let drawn = after.drawn_position;
    assert!(drawn.distance(before.drawn_position) < 0.1001, "{after:?} is drawn too fast");
    assert!(
        grid.is_open(Cell::new(drawn.x as u16, drawn.y as u16)),
        "{after:?} is drawn in a wall"
    );
    if after.activity == Activity::Idle {
        assert_eq!(drawn.to_array(), [to.x, to.y].map(|at| f32::from(at) + 0.5), "overshoot");
    } else {
        assert_ne!(drawn, before.drawn_position, "{after:?} is not interpolated");
    }
    [0.0, 1.0, SQRT_2][usize::from(dx + dy)]
}

fn check_walks(map: NavMap, settings: Wander, ticks: u32) -> (Simulation, Vec<Walk>) {
    let mut simulation = Simulation::wander(map.clone(), settings).unwrap();
    let walks = watch(&mut simulation, ticks);
    let mut finder = PathFinder::new(&map);
    for &Walk { start, goal, length, ticks } in &walks {
        let reach = start.x.abs_diff(goal.x).max(start.y.abs_diff(goal.y));
        assert!((1..=settings.radius).contains(&reach.into()), "{start} to {goal} is out of range");
        let optimal = finder.find(&map, start, goal).unwrap().length();
        assert!((length - optimal).abs() < 1e-6, "{start} to {goal}: {length}, not {optimal}");
        // Three cells a second are ten ticks a cell; only the last tick may be partly unused.
        let unused = f64::from(ticks) - length * 10.0;
        assert!((-1e-6..1.0).contains(&unused), "{length} cells took {ticks} ticks");
    }
    assert_eq!(simulation.counters().arrivals, walks.len() as u64);
    assert!(walks.len() > settings.agents as usize);
    (simulation, walks)
}

#[test]
fn walks_are_legal_optimal_within_the_radius_and_at_full_speed() {
    check_walks(town_map(), Wander { agents: 400, seed: 1, radius: 10 }, 400);
    check_walks(town_map(), Wander { agents: 100, seed: 2, radius: 1 }, 100);
}

#[test]
fn a_path_with_more_legs_than_an_agent_stores_is_walked_optimally_without_a_pause() {
    for (map, ticks) in [(serpentine(), 1200), (town_map(), 4000)] {
        let (simulation, _) =
            check_walks(map, Wander { agents: 30, seed: 3, radius: u32::MAX }, ticks);
        let counters = simulation.counters();
        assert!(counters.paths > counters.requests, "no route was refilled");
    }
}

#[test]
fn goals_are_spread_evenly_over_the_other_cells_of_the_region() {
    let map = drawn(&["..#.", "..#."]);
    let (_, walks) = check_walks(map, Wander { agents: 300, seed: 4, radius: 10 }, 300);
    let mut counts = BTreeMap::new();
    for walk in walks.iter().filter(|walk| walk.start == Cell::new(0, 0)) {
        *counts.entry((walk.goal.x, walk.goal.y)).or_insert(0) += 1;
    }
    assert!(counts.keys().eq(&[(0, 1), (1, 0), (1, 1)]));
    assert!(counts.values().all(|count| (340..520).contains(count)), "{counts:?}");
}

#[test]
fn agents_start_evenly_spread_over_the_open_cells() {
    let map = drawn(&[".#..", "###.", "####", "#.##"]);
    let simulation = Simulation::wander(map, Wander { agents: 5000, seed: 5, radius: 1 }).unwrap();
    let mut counts = BTreeMap::new();
    for agent in simulation.agents() {
        *counts.entry((agent.cell.x, agent.cell.y)).or_insert(0) += 1;
    }
    assert!(counts.keys().eq(&[(0, 0), (1, 3), (2, 0), (3, 0), (3, 1)]));
    assert!(counts.values().all(|count| (880..1120).contains(count)), "{counts:?}");
    assert!(simulation.agents().map(|agent| agent.id).eq(0..5000));
}

#[test]
fn no_tick_is_lost_between_two_walks() {
    let settings = Wander { agents: 50, seed: 6, radius: 2 };
    let (simulation, _) = check_walks(town_map(), settings, 200);
    // The first tick only makes the first intents.
    assert_eq!(simulation.counters().moving_agent_ticks, 50 * 199);
}

#[test]
fn a_large_crowd_sets_out_in_waves() {
    let settings = Wander { agents: 100_002, seed: 9, radius: 10 };
    let mut simulation = Simulation::wander(town_map(), settings).unwrap();
    for walking in [0, 50_001, 100_002] {
        simulation.tick();
        assert_eq!(simulation.agents().filter(|it| it.activity != Activity::Idle).count(), walking);
    }
}

#[test]
fn an_agent_in_a_one_cell_region_plans_once_and_then_idles() {
    // Cells that touch only at a corner are not joined.
    let map = drawn(&[".#", "#."]);
    let mut simulation =
        Simulation::wander(map, Wander { agents: 8, seed: 7, radius: 10 }).unwrap();
    assert!(watch(&mut simulation, 50).is_empty());
    let counters = simulation.counters();
    assert_eq!((counters.plans, counters.requests, counters.paths), (8, 0, 0));
    assert_eq!((counters.moving_agent_ticks, counters.commands), (0, 0));
}

#[test]
fn entity_slots_stay_flat_while_intents_come_and_go() {
    let settings = Wander { agents: 300, seed: 8, radius: 1 };
    let mut simulation = Simulation::wander(town_map(), settings).unwrap();
    for tick in 1..=300 {
        simulation.tick();
        let stats = simulation.world().stats();
        assert_eq!((stats.entities, stats.entity_slots, stats.sync_points), (600, 600, tick));
    }
    let counters = simulation.counters();
    assert!(counters.arrivals > 6000);
    assert_eq!(counters.commands, counters.requests + counters.outcomes);
}

#[test]
fn settings_that_cannot_work_are_refused() {
    let refusal = |rows, agents, radius| {
        Simulation::wander(drawn(rows), Wander { agents, seed: 1, radius }).unwrap_err()
    };
    assert_eq!(refusal(&["##"], 0, 1), SetupError::NoOpenCell);
    assert_eq!(refusal(&[".."], 1, 0), SetupError::ZeroRadius);
    assert_eq!(refusal(&[".."], 10_000_001, 1), SetupError::TooManyAgents(10_000_001));
}

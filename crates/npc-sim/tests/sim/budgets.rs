//! The work of a tick, the order in which paths are found, and shared fields.

use std::time::Duration;

use npc_sim::nav::{Cell, Grid};
use npc_sim::*;

use crate::harness::*;
use crate::walking::trail::*;

/// Pillars, and a wall down the middle with a gap at the bottom. No direct route crosses it.
pub fn divided_hall(side: u16) -> Grid {
    let is_open = |Cell { x, y }| (x != side / 2 || y == side - 1) && (x % 4 != 2 || y % 4 != 2);
    Grid::from_fn(side.into(), side.into(), is_open).unwrap()
}

/// Puppets that take no notice of each other, spread over the first cells of the top row.
fn throng(grid: Grid, count: u32, cells: u16) -> Sim {
    let mut sim = ghosts(grid, &[]);
    let spec = |n| AgentSpec::new(id(n), PUPPET).at(cell(n as u16 % cells, 0)).social_radius(0);
    sim.create_all((0..count).map(spec)).unwrap();
    sim
}

/// Ticks once, checks the work against the budget, and returns how many orders ended.
pub fn tick_within_budget(sim: &mut Sim) -> u64 {
    let (before, budget) = (*sim.counters(), sim.settings().budget);
    sim.tick();
    let after = sim.counters();
    assert!(after.search_work - before.search_work <= budget.searches.into());
    assert!(after.field_work - before.field_work <= budget.fields.into());
    after.outcomes - before.outcomes
}

pub fn waiting(sim: &Sim) -> usize {
    sim.agents().filter(|agent| agent.awaits_path).count()
}

#[test]
fn an_order_to_ten_thousand_stays_within_the_budget_and_waiting_is_no_failure() {
    let mut sim = throng(grid(&[".#......", ".#......", "........"]), 10_000, 1);
    // One of the goals gets the field, and the others are searched for.
    tune(&mut sim, |budget| (budget.searches, budget.field_count) = (1 << 14, 1));
    for number in 0..10_000 {
        send(&mut sim, number, cell(2 + number as u16 % 6, 0));
    }
    let mut queue = Vec::new();
    while queue.last() != Some(&0) {
        let before = sim.counters().moving_agent_ticks;
        assert_eq!(tick_within_budget(&mut sim), 0);
        queue.push(10_000 - (sim.counters().moving_agent_ticks - before));
        assert!(queue.is_sorted_by(|earlier, later| earlier > later), "{queue:?}");
    }
    assert!(queue.len() > 3, "the budget was not the limit: {queue:?}");
    assert_eq!(sim.counters().longest_path_wait_ticks, queue.len() as u64 - 1);
    assert_eq!(sim.counters().paths, 10_000);
}

#[test]
fn an_unreachable_goal_fails_at_once_while_reachable_ones_are_pending() {
    let mut sim = ghosts(divided_hall(16), &[(0, 0); 30]);
    tune(&mut sim, |budget| budget.searches = 256);
    for wall in [cell(14, 0), cell(15, 1)] {
        sim.set_open(wall, false).unwrap();
    }
    let hopeless = Request::go_to(cell(15, 0)).priority(Priority(0));
    let hopeless = sim.order(id(0), hopeless).unwrap();
    let others: Vec<_> = (1..30).map(|number| send(&mut sim, number, cell(12, 0))).collect();

    let events = run(&mut sim, 1);
    assert_eq!(ends(&events, hopeless), [(1, Outcome::Failed(Failure::Unreachable))]);
    assert!(events.len() == 1 && waiting(&sim) > 20 && !agent(&sim, 0).awaits_path);
    let events = watch(&mut sim, 500).events;
    assert!(others.iter().all(|&order| outcome(&events, order) == Outcome::Succeeded));
}

/// Agents on one cell, and a budget for one search a tick across the hall.
fn queue_of(count: usize) -> Sim {
    let mut sim = ghosts(divided_hall(16), &vec![(0, 0); count]);
    let mut finder = nav::PathFinder::new(sim.map());
    finder.find(sim.map(), cell(0, 0), cell(15, 0)).unwrap();
    tune(&mut sim, |budget| budget.searches = finder.work().max(64));
    sim
}

fn ask(sim: &mut Sim, number: u32, priority: Priority) {
    sim.order(id(number), Request::go_to(cell(15, 0)).priority(priority)).unwrap();
}

#[test]
fn paths_are_found_by_priority_and_then_by_age() {
    let mut sim = queue_of(6);
    let mut served = Vec::new();
    let (low, high) = (Priority::ROUTINE, Priority::EMERGENCY);
    let mut arrivals =
        [vec![(2, low), (4, high)], vec![(5, low)], vec![(1, low), (0, high)], vec![(3, low)]]
            .into_iter();
    for _ in 0..40 {
        for (number, priority) in arrivals.next().unwrap_or_default() {
            ask(&mut sim, number, priority);
        }
        run(&mut sim, 1);
        let is_new = |n: &u32| agent(&sim, *n).animation == Animation::WALK && !served.contains(n);
        let new: Vec<_> = (0..6).filter(is_new).collect();
        served.extend(new);
    }
    assert_eq!(served, [4, 0, 2, 5, 1, 3]);
}

#[test]
fn a_stream_of_urgent_requests_does_not_starve_a_routine_one() {
    let mut sim = queue_of(9);
    ask(&mut sim, 0, Priority::ROUTINE);
    let served = (0..700).find(|_| {
        for number in 1..9 {
            if !agent(&sim, number).awaits_path {
                sim.cancel_orders(id(number)).unwrap();
                sim.teleport(id(number), cell(0, 0)).unwrap();
                ask(&mut sim, number, Priority::EMERGENCY);
            }
        }
        run(&mut sim, 1);
        !agent(&sim, 0).awaits_path
    });
    // 128 steps of priority are worth 512 ticks.
    assert!(served.is_some_and(|tick| tick >= 512), "{served:?}");
}

#[test]
fn a_path_too_long_for_a_tick_is_found_over_several() {
    for ghosts in GHOSTS_AND_SOLIDS {
        let mut sim = cast(ghosts, divided_hall(40), &[(0, 0)]);
        tune(&mut sim, |budget| (budget.searches, budget.fields) = (64, 64));
        sim.set_speeds(id(0), 25.0, 25.0).unwrap();
        send(&mut sim, 0, cell(39, 0));
        for _ in 0..10 {
            assert_eq!((tick_within_budget(&mut sim), waiting(&sim)), (0, 1));
        }
        assert_eq!(sim.audit(Duration::from_millis(200)).stuck, 1);
        let (trails, grid) = (watch(&mut sim, 300), sim.map().grid());
        assert_eq!(sim.counters().field_work, 0);
        assert_eq!(Some(trails.cost(grid, 0)), cheapest(grid, cell(0, 0), &[cell(39, 0)]));
    }
}

#[test]
fn the_work_for_a_shared_goal_does_not_grow_with_the_askers() {
    for destination in [cell(31, 0).into(), Destination::Nearest(SiteKind::EXIT)] {
        let work = |count: u32| {
            let mut sim = throng(divided_hall(32), count, 10);
            for exit in [cell(31, 0), cell(25, 1)] {
                sim.add_site(Site::new(SiteKind::EXIT, exit)).unwrap();
            }
            (0..count).for_each(|number| _ = send(&mut sim, number, destination));
            (0..9).for_each(|_| _ = tick_within_budget(&mut sim));
            let before = sim.counters().moving_agent_ticks;
            tick_within_budget(&mut sim);
            assert_eq!(sim.counters().moving_agent_ticks - before, u64::from(count));
            (sim.counters().search_work, sim.counters().field_work)
        };
        let (few, many) = (work(100), work(5000));
        assert_eq!((few.0, many.0), (0, 0));
        assert!(few.1 > 500 && many.1 <= few.1 + 10, "{few:?}, then {many:?}");
    }
}

#[test]
fn the_cache_keeps_only_so_many_fields() {
    // Whether the first of three crowds finds its field again, after the others have had theirs.
    let is_kept = |field_count| {
        let mut sim = ghosts(divided_hall(16), &[(0, 0); 64]);
        tune(&mut sim, |budget| budget.field_count = field_count);
        (0..64).for_each(|number| sim.set_speeds(id(number), 1000.0, 1000.0).unwrap());
        let work = [13, 14, 15, 13].map(|x| {
            let before = sim.counters().field_work;
            for number in 0..64 {
                sim.teleport(id(number), cell(0, 0)).unwrap();
                send(&mut sim, number, cell(x, 0));
            }
            run(&mut sim, 100);
            assert_eq!(cell_of(&sim, 0), cell(x, 0));
            sim.counters().field_work - before
        });
        assert!(work[..3].iter().all(|&work| work > 0), "{work:?}");
        work[3] == 0
    };
    assert_eq!([1, 2, 3].map(is_kept), [false, false, true]);
}

#[test]
fn fields_keep_to_their_bytes_and_those_without_one_still_take_a_cheapest_path() {
    // A field of this hall takes four tiles of 9,216 bytes.
    for (field_bytes, has_field) in [(60_000, true), (20_000, false), (0, false)] {
        let mut sim = ghosts(divided_hall(64), &[(0, 0)]);
        tune(&mut sim, |budget| (budget.field_bytes, budget.fields) = (field_bytes, 500));
        sim.set_speeds(id(0), 25.0, 25.0).unwrap();
        let exits = [cell(63, 0), cell(40, 0)];
        exits.iter().for_each(|&exit| _ = sim.add_site(Site::new(SiteKind::EXIT, exit)));
        send(&mut sim, 0, Destination::Nearest(SiteKind::EXIT));
        let (trails, grid) = (watch(&mut sim, 300), sim.map().grid());
        assert_eq!(Some(trails.cost(grid, 0)), cheapest(grid, cell(0, 0), &exits));
        assert_eq!(sim.counters().search_work == 0, has_field);
        assert_eq!(sim.counters().field_work > 3000, has_field, "it is not grown again and again");
        assert!(sim.field_bytes() <= field_bytes && (sim.field_bytes() > 36_000) == has_field);

        tune(&mut sim, |budget| budget.field_bytes = 100);
        assert_eq!(sim.field_bytes(), 0);
    }
}

#[test]
fn with_more_goals_than_fields_the_others_search_and_all_arrive() {
    let mut sim = ghosts(divided_hall(16), &[(0, 0); 6]);
    tune(&mut sim, |budget| budget.field_count = 1);
    let kinds = [SiteKind::EXIT, SiteKind::SEAT, SiteKind::PLACE];
    for (kind, x) in kinds.into_iter().zip(13..) {
        sim.add_site(Site::new(kind, cell(x, 0))).unwrap();
    }
    for number in 0..6 {
        send(&mut sim, number, Destination::Nearest(kinds[number as usize % 3]));
    }
    run(&mut sim, 4);
    assert_eq!(waiting(&sim), 0);
    let (trails, grid) = (watch(&mut sim, 2500), sim.map().grid());
    for number in 0..6 {
        let (start, goal) = (trails.cells[number][0], cell(13 + number as u16 % 3, 0));
        assert_eq!(Some(trails.cost(grid, number)), cheapest(grid, start, &[goal]));
    }
}

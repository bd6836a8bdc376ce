//! Searches that take more than a tick's budget.

use npc_sim::nav::{Cell, Grid, PathFinder};
use npc_sim::*;

use super::trail::*;
use crate::budgets::{tick_within_budget, waiting};
use crate::harness::*;

const START: Cell = Cell::new(0, 0);
const GOAL: Cell = Cell::new(121, 3);
const BUDGET: u32 = 64;

/// Brisk agents at one end of forty corridors, which are joined at the bottom and at the top in turn
/// by gaps of two cells.
fn switchbacks(agents: usize) -> Sim {
    // A crowd is here for its requests alone.
    switchbacks_with(if agents > 1 { AgentKinds::ALL } else { AgentKinds::NONE }, agents)
}

fn switchbacks_with(ghosts: AgentKinds, agents: usize) -> Sim {
    let is_open = |Cell { x, y }| x % 3 != 2 || if x % 6 == 2 { y >= 4 } else { y < 2 };
    let mut sim = cast(ghosts, Grid::from_fn(122, 6, is_open).unwrap(), &vec![(0, 0); agents]);
    tune(&mut sim, |budget| budget.searches = BUDGET);
    (0..agents as u32).for_each(|number| sim.set_speeds(id(number), 25.0, 25.0).unwrap());
    sim
}

fn work_of_one_search(sim: &Sim) -> u64 {
    let mut finder = PathFinder::new(sim.map());
    finder.find(sim.map(), START, GOAL).unwrap();
    finder.work().into()
}

#[test]
fn a_long_way_is_searched_once_at_the_pace_of_the_budget_and_walked_without_a_pause() {
    let mut sim = switchbacks(1);
    let work = work_of_one_search(&sim);
    send(&mut sim, 0, GOAL);
    tick_within_budget(&mut sim);
    while waiting(&sim) > 0 {
        tick_within_budget(&mut sim);
    }
    let (waited, searched) = (sim.ticks(), sim.counters().search_work);
    assert!(waited > 4 && waited <= work / u64::from(BUDGET) + 2, "{waited} ticks for {work}");

    let (trails, grid) = (watch(&mut sim, 1000), sim.map().grid());
    assert_eq!(Some(trails.cost(grid, 0)), cheapest(grid, START, &[GOAL]));
    let counters = sim.counters();
    assert_eq!((counters.search_work, counters.field_work), (searched, 0));
    assert!(counters.paths > 5 && counters.moving_agent_ticks == sim.ticks() - waited + 1);
}

#[test]
fn a_short_search_does_not_wait_for_older_long_ones_nor_they_for_a_stream_of_short_ones() {
    let mut sim = switchbacks(31);
    (1..31).for_each(|number| {
        _ = send(&mut sim, number, cell(120 - number as u16 / 6 * 3, number as u16 % 6))
    });
    run(&mut sim, 20);
    let before = waiting(&sim);
    for _ in 0..60 {
        sim.cancel_orders(id(0)).unwrap();
        sim.teleport(id(0), cell(1, 3)).unwrap();
        send(&mut sim, 0, cell(3, 3));
        run(&mut sim, 1);
        assert!(!agent(&sim, 0).awaits_path);
    }
    assert!((10..before - 2).contains(&waiting(&sim)), "{before}, then {}", waiting(&sim));
}

#[test]
fn a_snapshot_or_a_save_in_any_tick_of_a_long_search_goes_on_as_the_original() {
    for (ghosts, is_weighted) in
        GHOSTS_AND_SOLIDS.into_iter().flat_map(|it| [(it, false), (it, true)])
    {
        let mut sim = switchbacks_with(ghosts, 2);
        for (x, y) in (0..122).flat_map(|x| [(x, 1), (x, 3)]).filter(|_| is_weighted) {
            sim.set_cost(cell(x, y), 2.try_into().unwrap()).unwrap();
        }
        send(&mut sim, 0, GOAL);
        let (mut restored, mut loaded) = (switchbacks(0), reloaded(&sim));
        for tick in 0..75 {
            if tick == 2 {
                let urgent = Request::go_to(cell(118, 3)).priority(Priority::EMERGENCY);
                sim.order(id(1), urgent).unwrap();
            }
            if tick < 20 || tick == 40 {
                restored.restore(&sim.snapshot()).unwrap();
                loaded = reloaded(&sim);
            }
            let hashes = [&mut sim, &mut restored, &mut loaded].map(|sim| {
                sim.set_open(cell(60, 2), tick % 2 == 0).unwrap();
                sim.tick();
                sim.state_hash()
            });
            assert_eq!(hashes, [hashes[0]; 3], "tick {tick}");
        }
        let (waited, here) = (sim.counters().longest_path_wait_ticks, cell_of(&sim, 0));
        assert!(waited > 8 && here.x > 10, "{ghosts:?}, {is_weighted}: {waited} ticks, at {here}");
    }
}

#[test]
fn a_wall_built_during_the_search_or_far_along_the_path_is_walked_round() {
    for (delay, wall) in [(2, cell(2, 4)), (4, cell(8, 4)), (20, cell(98, 4))] {
        let mut sim = switchbacks(1);
        let order = send(&mut sim, 0, GOAL);
        run(&mut sim, delay);
        sim.set_open(wall, false).unwrap();
        let (trails, grid) = (watch(&mut sim, 1000), sim.map().grid());
        assert_eq!(outcome(&trails.events, order), Outcome::Succeeded);
        assert_eq!(Some(trails.cost(grid, 0)), cheapest(grid, trails.cells[0][0], &[GOAL]));
    }
}

#[test]
fn gaps_that_shift_in_every_tick_do_not_keep_a_long_search_from_ending() {
    let mut sim = switchbacks(1);
    let (order, random) = (send(&mut sim, 0, GOAL), &mut Random::new(3, []));
    let end = (0..3000).find_map(|_| {
        let (x, closed) = (2 + 6 * random.below(20) as u16, random.below(2) as u16);
        sim.set_open(cell(x, 5 - closed), true).unwrap();
        sim.set_open(cell(x, 4 + closed), false).unwrap();
        ends(&run(&mut sim, 1), order).pop()
    });
    assert_eq!((end.map(|end| end.1), cell_of(&sim, 0)), (Some(Outcome::Succeeded), GOAL));
}

#[test]
fn a_pursuer_keeps_a_long_path_while_the_other_paces_close_by_behind_a_wall() {
    // The way to the other side leads down a hall full of turns and back.
    let is_open = |Cell { x, y }| match (x, y) {
        (20, _) => y == 199,
        _ => y % 2 == 0 || y < 20 || x == if y % 4 == 1 { 18 } else { 19 } || x > 20,
    };
    let mut sim = puppets(Grid::from_fn(60, 200, is_open).unwrap(), &[(19, 20), (21, 20)]);
    tune(&mut sim, |budget| budget.searches = BUDGET);
    sim.set_speeds(id(0), 25.0, 25.0).unwrap();
    sim.set_speeds(id(1), 9.0, 9.0).unwrap();
    (0..20).for_each(|lap| _ = send(&mut sim, 1, cell(if lap % 2 == 0 { 41 } else { 21 }, 20)));
    send(&mut sim, 0, id(1));
    run(&mut sim, 40);
    let searched = sim.counters().search_work;
    run(&mut sim, 150);
    assert!(cell_of(&sim, 0).y > 100 && sim.counters().search_work == searched);
}

#[test]
fn a_long_search_ends_with_its_request_or_its_goal() {
    let changes: [(fn(&mut Sim) -> Result<(), Error>, _); 3] = [
        (|sim| sim.cancel_orders(id(0)), Outcome::Cancelled),
        (|sim| sim.remove(id(0)), Outcome::Failed(Failure::Removed)),
        (|sim| sim.set_open(GOAL, false), Outcome::Failed(Failure::Blocked)),
    ];
    for (change, expected) in changes {
        let mut sim = switchbacks(1);
        let order = send(&mut sim, 0, GOAL);
        run(&mut sim, 2);
        change(&mut sim).unwrap();
        assert_eq!(outcome(&run(&mut sim, 3), order), expected);
        assert_eq!(sim.counters().search_work, 2 * u64::from(BUDGET));
    }
}

#[test]
fn a_few_with_one_distant_goal_get_a_field_if_that_is_quicker() {
    let mut sim = switchbacks(40);
    (0..40).for_each(|number| _ = send(&mut sim, number, GOAL));
    run(&mut sim, 25);
    assert!(waiting(&sim) == 0 && sim.counters().field_work > 0);
}

#[test]
fn an_agent_searches_when_its_field_is_slow_to_reach_it() {
    let mut sim = puppets(open_ground(200, 200), &[(0, 0)]);
    tune(&mut sim, |budget| budget.fields = 64);
    sim.add_site(Site::new(SiteKind::EXIT, cell(199, 199))).unwrap();
    send(&mut sim, 0, Destination::Nearest(SiteKind::EXIT));
    run(&mut sim, 42 + 5);
    assert_eq!(cell_of(&sim, 0), cell(1, 1));
}

//! Who gets out, on maps of all kinds.

use npc_sim::nav::{Cell, Direction, Grid, Level, Marker, MarkerClass, NavMap};
use npc_sim::{Animation, Error, Simulation};
use throng_scenarios::{Bodies, Evacuate, EvacuationReport, Scenario, Setup};

use crate::support::{after, drawn, length_of_move, setup};

fn with_exits(mut level: Level, exits: &[(u16, u16)]) -> Level {
    let marker = |&(x, y): &_| Marker::new(MarkerClass::Exit, "", Cell::new(x, y));
    level.markers.extend(exits.iter().map(marker));
    level
}

fn exits(simulation: &Simulation<Evacuate>) -> Vec<Cell> {
    simulation.sites().map(|(_, site)| site.cell).collect()
}

/// `None` for those who have left.
fn cells(simulation: &Simulation<Evacuate>) -> Vec<Option<Cell>> {
    simulation.agents().map(|agent| agent.cell).collect()
}

fn are_near(one: Cell, other: Cell) -> bool {
    one.x.abs_diff(other.x).max(one.y.abs_diff(other.y)) <= 1
}

/// Runs ghosts and solid agents to the end, and returns the report of each.
fn check_both(setup: Setup) -> [EvacuationReport; 2] {
    [Bodies::Ghost, Bodies::Solid].map(|bodies| check_evacuation(setup.clone().bodies(bodies)))
}

/// Runs to the end. Checks every move, and that exactly those who could reach an exit have left by one.
fn check_evacuation(setup: Setup) -> EvacuationReport {
    let mut simulation = after::<Evacuate>(0, setup);
    let (map, exits, starts): (NavMap, _, _) =
        (simulation.map().clone(), exits(&simulation), cells(&simulation));
    let mut before = starts.clone();
    while !Evacuate::is_over(&simulation) {
        assert!(simulation.ticks() < 5000, "{}", Evacuate::report(&simulation));
        Evacuate::tick(&mut simulation);
        let (grid, now) = (simulation.map().grid(), cells(&simulation));
        for (&from, &to) in before.iter().zip(&now) {
            let Some(from) = from else {
                assert_eq!(to, None, "one who had left is back");
                continue;
            };
            let Some(to) = to else {
                assert!(exits.iter().any(|&exit| are_near(from, exit)), "one left from {from}");
                continue;
            };
            // One who was built on steps off first, which it could have done on the whole map.
            let steps = Direction::ALL.map(|direction| to.step(direction));
            let mut refuges = [to].into_iter().chain(steps).filter(|&cell| are_near(cell, from));
            let is_refuge = |cell| grid.is_open(cell) && map.are_connected(from, cell);
            // A solid one has to go on to a cell that is free.
            let is_past_others = Bodies::of(&simulation) == Bodies::Solid && is_refuge(to);
            assert!(
                grid.is_open(from) || is_past_others || refuges.any(is_refuge),
                "from {from} to {to}"
            );
            length_of_move(grid, if grid.is_open(from) { from } else { to }, to);
        }
        before = now;
        if simulation.ticks().is_multiple_of(16) {
            let report = Evacuate::report(&simulation);
            assert_eq!(report.evacuated + report.trapped + report.remaining, starts.len() as u64);
            assert_eq!(report.evacuated, before.iter().filter(|it| it.is_none()).count() as u64);
        }
    }
    assert!(simulation.map().grid() == map.grid(), "a cell was left closed");
    let mut free = 0;
    for (&start, end) in starts.iter().zip(before) {
        let can_leave = exits.iter().any(|&exit| map.are_connected(start.unwrap(), exit));
        assert_eq!(end, start.filter(|_| !can_leave), "from {start:?}");
        free += u64::from(can_leave);
    }
    let report = Evacuate::report(&simulation);
    let expected = (free, starts.len() as u64 - free, 0);
    assert_eq!((report.evacuated, report.trapped, report.remaining), expected);
    report
}

fn pillared_hall() -> Level {
    Grid::from_fn(30, 30, |Cell { x, y }| x % 3 != 1 || y % 3 != 1).unwrap().into()
}

#[test]
fn everyone_leaves_a_map_that_marks_no_exit_by_eight_seeded_ones() {
    let exits = |seed| exits(&after(0, setup(0, 1, pillared_hall()).seed(seed)));
    assert_eq!((exits(1).len(), exits(1)), (8, exits(1)));
    assert_ne!(exits(1), exits(2));
    for report in check_both(setup(150, 1, pillared_hall())) {
        assert!(report.evacuated == 150 && report.edits > 10, "{report}");
    }
}

#[test]
fn the_town_and_its_exits_grow_with_a_solid_crowd_only() {
    let [solid, ghosts] =
        [Setup::new(60_000), Setup::new(60_000).bodies(Bodies::Ghost)].map(|it| after(0, it));
    assert_eq!([&solid, &ghosts].map(|it| exits(it).len()), [600, 8]);
    assert!(solid.map().open_count() >= 300_000 && ghosts.map().grid().width() == 256);
}

#[test]
fn marked_exits_are_the_only_ones() {
    let level = with_exits(pillared_hall(), &[(0, 0), (29, 15)]);
    let simulation = after(0, setup(0, 1, level.clone()));
    assert_eq!(exits(&simulation), [Cell::new(0, 0), Cell::new(29, 15)]);
    assert_eq!(check_both(setup(60, 1, level)).map(|it| it.evacuated), [60; 2]);
}

#[test]
fn the_crowd_sets_out_together_and_ten_cells_a_second_change() {
    let setup = setup(300, 1, with_exits(pillared_hall(), &[(0, 0)]));
    let mut simulation = after::<Evacuate>(1, setup.bodies(Bodies::Ghost));
    assert_eq!(simulation.counters().requests, 300);
    (0..9).for_each(|_| Evacuate::tick(&mut simulation));
    let walking = simulation.agents().filter(|agent| agent.animation == Animation::WALK);
    assert!(walking.count() > 290);

    let (edits, mut changes) = (Evacuate::report(&simulation).edits, 0);
    for _ in 0..60 {
        let before = simulation.map().open_count();
        Evacuate::tick(&mut simulation);
        changes += simulation.map().open_count().abs_diff(before);
    }
    assert_eq!((changes, Evacuate::report(&simulation).edits - edits), (20, 20));
}

#[test]
fn those_in_regions_with_no_exit_are_trapped_and_the_rest_leave() {
    let rooms = Grid::from_fn(35, 35, |Cell { x, y }| x % 7 != 6 && y % 7 != 6).unwrap();
    for report in check_both(setup(150, 1, rooms)) {
        assert!(report.evacuated > 20 && report.trapped > 20, "{report}");
    }
}

#[test]
fn everyone_leaves_a_corridor_that_any_closed_cell_cuts() {
    let rows = ["..........", "#########.", "..........", ".#########", ".........."];
    for agents in [1, 30] {
        let reports = check_both(setup(agents, 1, with_exits(drawn(&rows), &[(0, 0)])));
        assert_eq!(reports.map(|it| it.evacuated), [u64::from(agents); 2]);
    }
}

#[test]
fn the_last_walker_is_not_kept_turning_back() {
    // A closed cell sends it the other way round.
    let ring = Grid::from_fn(14, 14, |Cell { x, y }| x % 13 == 0 || y % 13 == 0).unwrap();
    for seed in 0..3 {
        let level = with_exits(ring.clone().into(), &[(0, 0)]);
        assert_eq!(check_both(setup(3, 1, level).seed(seed)).map(|it| it.evacuated), [3; 2]);
    }
}

#[test]
fn a_map_of_one_cell_and_an_empty_crowd_end_at_once() {
    let report = check_evacuation(setup(5, 1, drawn(&["."])).bodies(Bodies::Ghost));
    assert_eq!((report.evacuated, report.edits), (5, 0));
    assert_eq!(check_evacuation(setup(1, 1, drawn(&["."]))).evacuated, 1);
    let refusal = Evacuate::set_up(setup(2, 1, drawn(&["."]))).err();
    assert_eq!(refusal, Some(Error::TooCrowded { agents: 2, open_cells: 1 }.into()));
    let simulation = after::<Evacuate>(10, setup(0, 1, pillared_hall()));
    assert!(Evacuate::is_over(&simulation));
}

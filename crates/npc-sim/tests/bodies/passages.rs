//! Corridors, doors and dead ends.

use crate::*;

/// Each `a` changes places with a `b`.
#[track_caller]
fn check_streams(rows: &[&str], most_seconds: u64) -> Counters {
    let [one, other] = ['a', 'b'].map(|letter| marked(rows, letter));
    let mut sim = coarse(puppets(grid(rows), &[&one[..], &other].concat()));
    let goals = other.iter().chain(&one).zip(0..);
    let orders = Vec::from_iter(goals.map(|(&(x, y), number)| send(&mut sim, number, cell(x, y))));
    succeed(&mut sim, &orders, most_seconds);
    *sim.counters()
}

#[test]
fn opposing_streams_pass_a_corridor() {
    check_streams(&["aa..########..bb", "aa............bb", "aa..########..bb"], 60);
}

#[test]
fn opposing_streams_pass_a_door() {
    check_streams(&["aaa..#..bbb", "aaa..#..bbb", "aaa.....bbb", "aaa..#..bbb", "aaa..#..bbb"], 60);
}

#[test]
fn those_in_a_dead_end_change_places_with_those_outside() {
    check_streams(&["b...######", "bb.....aaa", "....######"], 45);
}

#[test]
fn two_who_have_room_to_pass_do_not_squeeze() {
    for rows in [["a........b", ".........."], ["a........b", "#####.####"]] {
        assert_eq!(check_streams(&rows, 10).squeezes, 0, "{rows:?}");
    }
}

#[test]
fn a_squeeze_is_slow_and_counted() {
    let mut sim = puppets(open_ground(6, 1), &[(0, 0), (5, 0)]);
    let orders = [send(&mut sim, 0, cell(5, 0)), send(&mut sim, 1, cell(0, 0))];
    let ticks = succeed(&mut sim, &orders, 5);
    assert!(ticks >= (4 + 3) * TICKS_PER_STEP, "{ticks}");
    assert_eq!((sim.counters().squeezes, sim.counters().steps), (2, 10));
}

#[test]
fn a_door_passes_between_half_and_all_of_a_single_file() {
    let grid = Grid::from_fn(16, 9, |Cell { x, y }| x != 8 || y == 4).unwrap();
    let starts = Vec::from_iter((0..45).map(|n| (n % 5, n / 5)));
    let mut sim = puppets(grid, &starts);
    (0..45).for_each(|number| _ = send(&mut sim, number, cell(15, 4)));
    let (mut referee, mut passed) = (Referee::new(&sim), Vec::new());
    while passed.len() <= 35 {
        assert!(sim.ticks() < 1200, "{}", picture(&sim));
        referee.tick(&mut sim);
        let through = Vec::from_iter(sim.agents_near(cell(14, 4), 2).map(|agent| agent.id));
        passed.extend(through.iter().map(|_| sim.ticks()));
        sim.remove_all(through).unwrap();
    }
    let (ticks, single_file) = (passed[35] - passed[5], 30 * TICKS_PER_STEP);
    assert!((single_file..=2 * single_file).contains(&ticks), "{passed:?}");
}

#[test]
fn a_walker_who_is_held_up_is_among_the_jams_and_in_the_audit() {
    let mut sim = puppets(open_ground(9, 1), &[(0, 0), (1, 0), (2, 0)]);
    sim.set_speeds(id(2), 0.1, 0.1).unwrap();
    (0..3).for_each(|number| _ = send(&mut sim, number, cell(6 + number as u16, 0)));
    run(&mut sim, 5);
    sim.create(AgentSpec::new(id(3), PUPPET).at(cell(8, 0))).unwrap();
    send(&mut sim, 3, cell(0, 0));
    run(&mut sim, 120);
    let jams = Vec::from_iter(sim.jams());
    assert!(matches!(jams[..], [(Cell { x: 4, y: 0 }, 60..)]), "{jams:?}");
    let audit = sim.audit(seconds(2));
    assert_eq!((audit.stuck, audit.example), (1, Some(id(3))));
}

//! A queue is a line of agents.

use crate::*;

fn cells(sim: &Sim, agents: Range<u32>) -> Vec<Cell> {
    agents.map(|number| cell_of(sim, number)).collect()
}

/// Each is one step behind the one before, and looks at it.
#[track_caller]
fn assert_in_line(sim: &Sim, agents: Range<u32>) {
    for number in agents.skip(1) {
        let ahead = cell_of(sim, number).step(agent(sim, number).facing);
        assert_eq!(
            ahead,
            cell_of(sim, number - 1),
            "agent {number}: {:?}",
            cells(sim, 0..number + 1)
        );
    }
}

fn counter_with_queue(grid: Grid, at: Cell, agents: u32) -> (Sim, SiteId) {
    let mut sim = crowd(grid, agents);
    let counter = sim.add_site(Site::new(COUNTER, at)).unwrap();
    seat_all(&mut sim, 0..agents, counter);
    run(&mut sim, 900);
    (sim, counter)
}

#[test]
fn they_stand_behind_the_user_in_order_and_move_up() {
    let (mut sim, _) = counter_with_queue(open_ground(12, 12), cell(5, 0), 6);
    let line = [0, 2, 3, 4, 5, 6].map(|y| cell(5, y));
    assert_eq!(cells(&sim, 0..6), line);
    assert!(sim.agents().all(|agent| agent.facing == Direction::North));

    [0, 3].into_iter().for_each(|number| sim.withdraw(id(number)).unwrap());
    run(&mut sim, 60);
    assert_eq!([1, 2, 4, 5].map(|number| cell_of(&sim, number)), line[..4]);
    assert_eq!(agent(&sim, 1).animation, Animation::SIT);
}

#[test]
fn one_of_higher_priority_goes_to_the_front() {
    let (mut sim, counter) = counter_with_queue(open_ground(12, 12), cell(5, 0), 4);
    sim.cancel_orders(id(3)).unwrap();
    let urgent = Request::sit(counter, Duration::MAX).patience(Duration::MAX);
    sim.order(id(3), urgent.priority(Priority::EMERGENCY)).unwrap();
    run(&mut sim, 200);
    assert_eq!(cells(&sim, 1..4), [3, 4, 2].map(|y| cell(5, y)));
}

#[test]
fn a_long_line_folds_and_has_no_break() {
    let (sim, _) = counter_with_queue(open_ground(24, 24), cell(2, 0), 60);
    assert_in_line(&sim, 1..60);
    assert!(cells(&sim, 0..60).iter().all(|it| it.x <= 12 && it.y <= 13));
}

#[test]
fn a_line_that_outgrows_its_room_leaves_the_door_and_the_corridor_free() {
    let rows = [
        "######################",
        "#.....#######........#",
        "#.....#######........#",
        "#....................#",
        "#....................#",
        "#.....#######........#",
        "######################",
    ];
    let (sim, _) = counter_with_queue(grid(&rows), cell(1, 1), 20);
    let line = cells(&sim, 1..20);
    assert!(
        line.iter().all(|it| !(5..=13).contains(&it.x) || !(3..=4).contains(&it.y)),
        "{line:?}"
    );
    assert!(line[0].x < 6 && line[18].x > 12, "{line:?}");
}

#[test]
fn a_line_follows_its_site_and_gives_way_to_a_wall() {
    let (mut sim, counter) = counter_with_queue(open_ground(16, 12), cell(5, 0), 5);
    sim.move_site(counter, cell(10, 0)).unwrap();
    run(&mut sim, 5);
    sim.set_open(cell(10, 4), false).unwrap();
    run(&mut sim, 300);
    assert_eq!((cell_of(&sim, 1), sim.queue_length(counter)), (cell(10, 2), Ok(4)));
    assert_in_line(&sim, 1..5);
}

#[test]
fn those_who_wait_for_any_seat_of_a_place_form_one_line() {
    let mut sim = crowd(open_ground(16, 16), 8);
    let inn =
        sim.add_site(Site::new(SiteKind::PLACE, cell(8, 4)).facing(Direction::North)).unwrap();
    [2, 14]
        .into_iter()
        .for_each(|x| _ = sim.add_site(Site::new(SiteKind::SEAT, cell(x, 1)).within(inn)).unwrap());
    seat_all(&mut sim, 0..8, SiteChoice::AnyIn(SiteKind::SEAT, inn));
    run(&mut sim, 400);
    assert_eq!(cell_of(&sim, 2), cell(8, 6));
    assert_in_line(&sim, 2..8);
}

#[test]
fn ghosts_wait_where_they_are() {
    let mut sim = crowd(open_ground(12, 12), 3);
    let mut settings = sim.settings();
    settings.ghosts = AgentKinds::NONE.with(PUPPET);
    sim.set_settings(settings).unwrap();
    let (stool, before) = (bench(&mut sim, cell(5, 0), 1), cells(&sim, 1..3));
    seat_all(&mut sim, 0..3, stool);
    run(&mut sim, 200);
    assert_eq!(cells(&sim, 1..3), before);
}

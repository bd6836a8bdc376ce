//! Doors let the right agents through, in their time.

use npc_sim::*;

use crate::harness::*;
use crate::house::*;

const UNREACHABLE: Outcome = Outcome::Failed(Failure::Unreachable);

/// A short way through a door for staff, and a long one round the wall.
const TWO_WAYS: [&str; 5] = ["....S....", "....#....", "....#....", "....#....", "........."];

const CORRIDOR: [&str; 1] = ["..........D.........."];

#[test]
fn staff_take_their_door_and_others_go_round() {
    for_both(|ghosts| {
        let ticks = [STAFF, Keys::key(1), Keys::NONE].map(|keys| {
            let mut sim = house(&TWO_WAYS, ghosts);
            let order = send(&mut sim, cell(3, 0), keys, cell(5, 0));
            arrival(&play(&mut sim, 130), order)
        });
        assert!(ticks[0] < 25 && ticks[1] > 95 && ticks[1] == ticks[2], "{ticks:?}");
    });
}

#[test]
fn an_agent_with_no_way_learns_so_at_once_and_gets_through_with_a_key() {
    for_both(|ghosts| {
        let mut sim = house(&["..S.."], ghosts);
        let order = send(&mut sim, cell(0, 0), Keys::NONE, cell(4, 0));
        assert_eq!(outcome(&play(&mut sim, 2), order), UNREACHABLE);
        assert_eq!(sim.counters().search_work, 0);

        sim.set_keys(id(0), STAFF).unwrap();
        let order = sim.order(id(0), Request::go_to(cell(4, 0))).unwrap();
        arrival(&play(&mut sim, 50), order);
    });
}

#[test]
fn a_door_takes_its_time_to_open_and_none_while_it_is_open() {
    for_both(|ghosts| {
        let ticks_with = |opening| {
            let mut sim = house(&CORRIDOR, ghosts);
            sim.set_door(cell(10, 0), Door::new().opening(opening)).unwrap();
            // The second gets there while the door stands open, and the third when it has shut.
            let walks = [(9, 20), (4, 19)]
                .map(|(x, goal)| send(&mut sim, cell(x, 0), Keys::NONE, cell(goal, 0)));
            let mut events = play(&mut sim, 25);
            assert_eq!(sim.open_doors().count(), usize::from(opening == 0));
            events.extend(play(&mut sim, 25));
            assert!(opening == 0 || sim.open_doors().eq([cell(10, 0)]));
            events.extend(play(&mut sim, 150));
            assert_eq!(sim.open_doors().count(), 0);
            let late = send(&mut sim, cell(9, 0), Keys::NONE, cell(12, 0));
            events.extend(play(&mut sim, 80));
            [walks[0], walks[1], late].map(|order| arrival(&events, order))
        };
        let [quick, slow] = [0, 3].map(ticks_with);
        assert_eq!([0, 1, 2].map(|it| slow[it] - quick[it]), [30, 0, 30]);
    });
}

#[test]
fn an_agent_is_drawn_standing_before_a_door_until_it_is_open() {
    for_both(|ghosts| {
        let mut sim = house(&CORRIDOR, ghosts);
        sim.set_door(cell(10, 0), Door::new().opening(3)).unwrap();
        send(&mut sim, cell(9, 0), Keys::NONE, cell(12, 0));
        let mut instances = Vec::new();
        let places = [5, 24, 6, 5].map(|ticks| {
            play(&mut sim, ticks);
            sim.fill_instances(1.0, &mut instances);
            (instances[0].position[0] * 10.0).round()
        });
        assert_eq!(places, [95.0, 95.0, 100.0, 105.0]);
    });
}

#[test]
fn a_slow_door_is_worth_a_detour() {
    for_both(|ghosts| {
        let mut sim = house(&TWO_WAYS, ghosts);
        sim.set_door(cell(4, 0), Door::new().opening(40)).unwrap();
        let order = send(&mut sim, cell(3, 0), Keys::NONE, cell(5, 0));
        assert!(arrival(&play(&mut sim, 130), order) < 110);
    });
}

#[test]
fn a_lock_fails_those_on_their_way_at_once_however_far_off_they_are() {
    for_both(|ghosts| {
        let row = format!("{}D..", ".".repeat(200));
        let mut sim = house(&[&row], ghosts);
        let [through, short] =
            [(9, 202), (0, 4)].map(|(x, goal)| send(&mut sim, cell(x, 0), STAFF, cell(goal, 0)));
        play(&mut sim, 14);
        sim.set_locked(cell(200, 0), true).unwrap();
        assert_eq!(outcome(&play(&mut sim, 2), through), UNREACHABLE);
        arrival(&play(&mut sim, 40), short);
    });
}

#[test]
fn a_lock_or_a_lost_key_in_any_tick_of_a_walk_lets_nobody_trespass() {
    let bars: [fn(&mut Sim); 2] = [
        |sim| sim.set_locked(cell(4, 0), true).unwrap(),
        |sim| sim.set_keys(id(0), Keys::NONE).unwrap(),
    ];
    for_both(|ghosts| {
        for (bar, ticks) in bars
            .into_iter()
            .flat_map(|bar| [0, 9, 11, 19, 21, 29, 31].into_iter().map(move |it| (bar, it)))
        {
            let mut sim = house(&TWO_WAYS, ghosts);
            let order = send(&mut sim, cell(2, 0), STAFF, cell(7, 0));
            play(&mut sim, ticks);
            let was_through = cell_of(&sim, 0).x > 4;
            bar(&mut sim);
            let tick = arrival(&play(&mut sim, 160), order);
            assert_eq!(
                tick < 60,
                was_through,
                "barred after {ticks} ticks, it arrived in tick {tick}"
            );
        }
    });
}

#[test]
fn each_set_of_keys_has_its_own_field_to_the_nearest_exit() {
    for_both(|ghosts| {
        let mut sim = house(&["..S.........", "..S........."], ghosts);
        for exit in [cell(0, 0), cell(11, 1)] {
            sim.add_site(Site::new(SiteKind::EXIT, exit)).unwrap();
        }
        for (y, keys) in [(0, STAFF), (1, Keys::NONE)] {
            send(&mut sim, cell(3, y), keys, Destination::Nearest(SiteKind::EXIT));
        }
        play(&mut sim, 100);
        assert_eq!([0, 1].map(|it| cell_of(&sim, it)), [cell(0, 0), cell(11, 1)]);
        assert!(sim.counters().field_work > 0);
    });
}

#[test]
fn staff_get_through_a_crowd_at_their_door_and_push_nobody_in() {
    let rows = [".....#....", ".....S....", ".....#...."];
    let mut sim = house(&rows, AgentKinds::NONE);
    for (x, y) in (1..5).flat_map(|x| (0..3).map(move |y| (x, y))) {
        add(&mut sim, cell(x, y), Keys::NONE);
    }
    let orders = [(0, 9), (8, 0)].map(|(x, goal)| send(&mut sim, cell(x, 1), STAFF, cell(goal, 0)));
    let mut events = Vec::new();
    for _ in 0..600 {
        events.extend(play(&mut sim, 1));
        assert!((0..12).all(|it| cell_of(&sim, it).x < 5));
    }
    orders.into_iter().for_each(|order| _ = arrival(&events, order));
}

#[test]
fn a_stack_of_agents_spreads_only_where_each_may_go() {
    let mut sim = house(&["....S....", "....#...."], AgentKinds::NONE);
    for number in 0..8 {
        add(&mut sim, cell(3, 0), if number % 4 == 0 { STAFF } else { Keys::NONE });
    }
    play(&mut sim, 120);
    check_apart(&sim);
    assert!((0..8).all(|it| it % 4 == 0 || cell_of(&sim, it).x < 4));
}

#[test]
fn an_agent_put_into_a_door_that_it_cannot_open_steps_out() {
    for_both(|ghosts| {
        let mut sim = house(&["..S.."], ghosts);
        add(&mut sim, cell(2, 0), Keys::NONE);
        play(&mut sim, 1);
        sim.teleport(id(0), cell(2, 0)).unwrap();
        play(&mut sim, 1);
        assert_eq!(cell_of(&sim, 0).x.abs_diff(2), 1);
    });
}

#[test]
fn a_call_that_makes_no_sense_is_refused_and_changes_nothing() {
    let mut sim = house(&[".#."], AgentKinds::NONE);
    let hash = sim.state_hash();
    assert_eq!(sim.set_door(cell(1, 0), Door::new()), Err(Error::Blocked(cell(1, 0))));
    assert_eq!(sim.set_door(cell(3, 0), Door::new()), Err(Error::OutsideMap(cell(3, 0))));
    assert_eq!(
        sim.set_locked(cell(0, 0), true).unwrap_err().to_string(),
        "cell (0, 0) has no door"
    );
    assert_eq!(sim.set_keys(id(0), STAFF), Err(Error::UnknownAgent(id(0))));
    assert!(sim.add_link(Link::stairs(cell(0, 0), cell(2, 0)).capacity(0)).is_err());
    assert_eq!(sim.state_hash(), hash);
}

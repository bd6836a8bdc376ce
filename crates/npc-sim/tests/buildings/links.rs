//! Stairs, ladders and lifts.

use npc_sim::nav::Cell;
use npc_sim::*;

use crate::harness::*;
use crate::house::*;

/// Three floors of 6 by 5 cells.
const FLOORS: [&str; 5] = ["......#......#......"; 5];

fn on(floor: u16, x: u16, y: u16) -> Cell {
    cell(7 * floor + x, y)
}

fn with_link(link: Link, ghosts: AgentKinds) -> (Sim, LinkId) {
    let mut sim = house(&FLOORS, ghosts);
    sim.set_floors((0..3).map(|it| Floor::new("", on(it, 0, 0), on(it, 5, 4))).collect()).unwrap();
    let id = sim.add_link(link).unwrap();
    (sim, id)
}

fn stairs() -> Link {
    Link::stairs(on(0, 3, 2), on(1, 3, 2))
}

/// An agent that is in the middle of the stairs, on its way to the upper floor.
fn on_the_stairs(ghosts: AgentKinds) -> (Sim, LinkId, RequestId) {
    let (mut sim, link) = with_link(stairs(), ghosts);
    let order = send(&mut sim, on(0, 2, 2), Keys::NONE, on(1, 0, 2));
    play(&mut sim, 30);
    assert_eq!((agent(&sim, 0).link, agent(&sim, 0).cell), (Some(link), None));
    (sim, link, order)
}

#[test]
fn a_lift_takes_its_cost_for_each_stop_that_it_passes() {
    for_both(|ghosts| {
        let ticks = [1, 2].map(|floor| {
            let (mut sim, _) = with_link(Link::lift((0..3).map(|it| on(it, 3, 2))).cost(5), ghosts);
            let order = send(&mut sim, on(0, 0, 2), Keys::NONE, on(floor, 5, 2));
            play(&mut sim, 50);
            assert_eq!((agent(&sim, 0).cell, agent(&sim, 0).animation), (None, Animation::IDLE));
            arrival(&play(&mut sim, 120), order)
        });
        assert!((100..=104).contains(&ticks[0]) && ticks[1] == ticks[0] + 50, "{ticks:?}");
    });
}

#[test]
fn a_link_admits_only_its_direction_and_its_keys() {
    for_both(|ghosts| {
        let (mut sim, _) = with_link(stairs().one_way().for_keys(STAFF), ghosts);
        let walks = [(0, STAFF), (0, Keys::NONE), (1, STAFF)];
        let orders = [0, 1, 2].map(|y| {
            let (floor, keys) = walks[usize::from(y)];
            send(&mut sim, on(floor, 0, y), keys, on(1 - floor, 5, y))
        });
        let events = play(&mut sim, 130);
        arrival(&events, orders[0]);
        for order in &orders[1..] {
            assert_eq!(ends(&events, *order), [(1, Outcome::Failed(Failure::Unreachable))]);
        }
    });
}

#[test]
fn two_crowds_pass_each_other_on_a_link_of_any_capacity() {
    for_both(|ghosts| {
        let ticks = [1, 4].map(|capacity| {
            let (mut sim, link) = with_link(stairs().capacity(capacity), ghosts);
            let walks = (0..20).map(|it| (it % 2, it / 10, it / 2 % 5));
            let orders = Vec::from_iter(walks.map(|(floor, x, y)| {
                send(&mut sim, on(floor, x, y), Keys::NONE, on(1 - floor, x, y))
            }));
            let (mut events, mut most) = (Vec::new(), 0);
            while sim.counters().arrivals < 20 {
                assert!(sim.ticks() < 1500);
                events.extend(play(&mut sim, 1));
                check_apart(&sim);
                most = most.max(sim.agents_on(link));
            }
            assert_eq!(most, usize::from(capacity));
            orders.into_iter().map(|order| arrival(&events, order)).max().unwrap()
        });
        assert!(ticks[0] > 20 * 40 && ticks[1] < ticks[0] / 2, "{ticks:?}");
    });
}

#[test]
fn a_field_leads_a_crowd_over_two_links() {
    for_both(|ghosts| {
        let (mut sim, _) = with_link(stairs(), ghosts);
        sim.add_link(Link::stairs(on(1, 0, 0), on(2, 0, 0))).unwrap();
        sim.add_site(Site::new(SiteKind::EXIT, on(2, 5, 4))).unwrap();
        let exit = Destination::Nearest(SiteKind::EXIT);
        let orders = Vec::from_iter((0..5).map(|y| send(&mut sim, on(0, 0, y), Keys::NONE, exit)));
        let events = play(&mut sim, 400);
        orders.into_iter().for_each(|order| _ = arrival(&events, order));
        assert!(sim.agents().all(|it| sim.map().floor_of(it.cell.unwrap()) == Some(2)));
        assert_eq!(sim.counters().search_work, 0);
    });
}

#[test]
fn one_who_is_on_a_link_gets_off_before_it_does_anything_else() {
    for_both(|ghosts| {
        let (mut sim, _, first) = on_the_stairs(ghosts);
        sim.cancel(id(0), first).unwrap();
        let back = sim.order(id(0), Request::go_to(on(0, 3, 2))).unwrap();
        assert!(arrival(&play(&mut sim, 80), back) > 90);

        let (mut sim, _, order) = on_the_stairs(ghosts);
        sim.cancel(id(0), order).unwrap();
        play(&mut sim, 40);
        assert_eq!(cell_of(&sim, 0), on(1, 3, 2));
    });
}

#[test]
fn whatever_happens_to_a_link_its_rider_comes_to_a_cell() {
    for_both(|ghosts| {
        let check = |change: fn(&mut Sim, LinkId), expected: Option<Cell>| {
            let (mut sim, link, _) = on_the_stairs(ghosts);
            change(&mut sim, link);
            play(&mut sim, 70);
            assert_eq!(
                (sim.agents().next().and_then(|it| it.cell), sim.agents_on(link)),
                (expected, 0)
            );
        };
        let goal = Some(on(1, 0, 2));
        check(|sim, link| sim.remove_link(link).unwrap(), goal);
        check(|sim, link| sim.set_link_locked(link, true).unwrap(), goal);
        check(|sim, _| sim.set_open(on(0, 3, 2), false).unwrap(), goal);
        check(|sim, _| sim.set_open(on(1, 3, 2), false).unwrap(), Some(on(0, 3, 2)));
        check(|sim, _| sim.teleport(id(0), on(1, 1, 1)).unwrap(), goal);
        check(|sim, _| sim.withdraw(id(0)).unwrap(), None);
        check(|sim, _| sim.remove(id(0)).unwrap(), None);
    });
}

#[test]
fn those_who_wait_for_a_link_that_is_locked_take_another() {
    for_both(|ghosts| {
        let (mut sim, ladder) = with_link(Link::ladder(on(0, 1, 2), on(1, 1, 2)), ghosts);
        sim.add_link(Link::stairs(on(0, 5, 4), on(1, 5, 4))).unwrap();
        let orders = [1, 2, 3].map(|y| send(&mut sim, on(0, 0, y), Keys::NONE, on(1, 0, y)));
        play(&mut sim, 40);
        sim.set_link_locked(ladder, true).unwrap();
        let events = play(&mut sim, 250);
        assert_eq!(orders.map(|it| arrival(&events, it) < 120).iter().filter(|&&it| it).count(), 1);
    });
}

#[test]
fn one_who_finds_no_room_at_the_top_comes_back() {
    let mut sim = house(&["...#."], AgentKinds::NONE);
    let link = sim.add_link(Link::ladder(cell(2, 0), cell(4, 0))).unwrap();
    add(&mut sim, cell(4, 0), Keys::NONE);
    let order = send(&mut sim, cell(1, 0), Keys::NONE, cell(4, 0));
    assert_eq!(outcome(&play(&mut sim, 450), order), Outcome::Failed(Failure::ShutIn));
    assert_eq!((cell_of(&sim, 1), sim.agents_on(link)), (cell(2, 0), 0));
}

#[test]
fn an_agent_follows_another_to_its_floor() {
    for_both(|ghosts| {
        let (mut sim, _) = with_link(stairs(), ghosts);
        send(&mut sim, on(0, 2, 2), Keys::NONE, on(1, 0, 0));
        let order = send(&mut sim, on(0, 0, 4), Keys::NONE, Destination::Agent(id(0)));
        arrival(&play(&mut sim, 150), order);
        assert_eq!(sim.map().floor_of(cell_of(&sim, 1)), Some(1));
    });
}

#[test]
fn with_a_floor_height_an_agent_is_drawn_rising_and_never_jumps() {
    for_both(|ghosts| {
        let (mut sim, _) = with_link(stairs(), ghosts);
        sim.set_space(Space::default().with_floor_height(3.0).unwrap());
        assert_eq!(sim.position_of(on(1, 5, 2)), [5.5, 3.0, 2.5]);
        assert_eq!(sim.cell_at([5.5, 4.0, 2.5]), Some(on(1, 5, 2)));
        send(&mut sim, on(0, 1, 2), Keys::NONE, on(1, 5, 2));
        let (mut last, mut instances) = ([1.5, 0.0, 2.5], Vec::new());
        for fraction in [0.0, 0.5, 1.0].repeat(95) {
            if fraction == 0.0 {
                sim.tick();
            }
            sim.fill_instances(fraction, &mut instances);
            let Instance { position, floor, .. } = instances[0];
            assert!(
                (0..3).all(|axis| (position[axis] - last[axis]).abs() < 0.06),
                "{last:?} to {position:?}"
            );
            assert!(position[1] >= last[1] && (position[1] - 3.0 * f32::from(floor)).abs() < 1.6);
            last = position;
        }
        assert_eq!(last, [5.5, 3.0, 2.5]);
    });
}

#[test]
fn with_floors_side_by_side_an_agent_is_never_drawn_between_them() {
    for_both(|ghosts| {
        let (mut sim, ..) = on_the_stairs(ghosts);
        let mut instances = Vec::new();
        for _ in 0..30 {
            sim.tick();
            sim.fill_instances(0.5, &mut instances);
            let Instance { position: [x, ..], floor, .. } = instances[0];
            assert!((x - 7.0 * f32::from(floor) - 3.0).abs() < 1.0, "{x} on floor {floor}");
        }
    });
}

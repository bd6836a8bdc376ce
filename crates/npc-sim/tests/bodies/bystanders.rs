//! Walkers who meet the idle and the busy.

use npc_sim::htn::Primitive;

use crate::*;

/// Agent `number` sits down where it is, for good.
fn sit_down(sim: &mut Sim, number: u32) {
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell_of(sim, number))).unwrap();
    sim.order(id(number), Request::sit(seat, Duration::MAX)).unwrap();
}

#[test]
fn the_idle_make_way_and_return_if_they_have_a_post() {
    for has_post in [false, true] {
        let mut sim = puppets(grid(&["....#....", ".........", "....#...."]), &[(0, 1), (4, 1)]);
        if has_post {
            sim.order(id(1), Request::idle(Duration::MAX)).unwrap();
        }
        let order = send(&mut sim, 0, cell(8, 1));
        succeed(&mut sim, &[order], 6);
        run(&mut sim, 90);
        assert_eq!((cell_of(&sim, 0), sim.counters().squeezes), (cell(8, 1), 0));
        assert_eq!(cell_of(&sim, 1) == cell(4, 1), has_post);
    }
}

#[test]
fn a_walker_gets_through_a_corridor_that_is_full_of_the_idle() {
    let mut sim = coarse(puppets(open_ground(8, 1), &Vec::from_iter((0..8).map(|x| (x, 0)))));
    let order = send(&mut sim, 0, cell(7, 0));
    succeed(&mut sim, &[order], 20);
    assert_eq!(cell_of(&sim, 0), cell(7, 0));
}

#[test]
fn the_seated_and_the_busy_are_walked_around() {
    let rows = ["....b....", "a...b....", "....b....", ".#######.", "........."];
    let busy = marked(&rows, 'b');
    let mut sim = coarse(puppets(grid(&rows), &[&busy[..], &marked(&rows, 'a')].concat()));
    (0..2).for_each(|number| sit_down(&mut sim, number));
    sim.order(id(2), probe(0, u32::MAX, Slots::LEGS)).unwrap();
    let order = send(&mut sim, 3, cell(8, 1));
    for _ in 0..120 {
        let events = run(&mut sim, 1);
        assert!(busy.iter().zip(0..).all(|(&(x, y), number)| cell_of(&sim, number) == cell(x, y)));
        if let [(_, outcome)] = ends(&events, order)[..] {
            return assert_eq!((outcome, cell_of(&sim, 3)), (Outcome::Succeeded, cell(8, 1)));
        }
    }
    panic!("it is still on its way:\n{}", picture(&sim));
}

#[test]
fn an_agent_who_is_shut_in_learns_that_and_wakes_when_it_changes() {
    let leave = Operator::request(|_, _, _| Some(Request::go_to(cell(6, 0))))
        .on_failure(|facts: &mut Numbers, failure| facts[0] = (failure == Failure::ShutIn).into());
    let domain = domain().primitive(Primitive::new("leave", leave)).build("leave").unwrap();
    let rules = rules().kind(THINKER, "prisoner", domain);
    let mut sim =
        coarse(Sim::new(rules, grid(&[".......", "####..."]), Settings::default()).unwrap());
    sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    sim.create(AgentSpec::new(id(1), PUPPET).at(cell(3, 0))).unwrap();
    sit_down(&mut sim, 1);
    run(&mut sim, 400);
    assert_eq!((agent(&sim, 0).facts[0], cell_of(&sim, 0)), (1, cell(2, 0)));

    // Its rests have grown long, and one is just beginning.
    let outcomes = sim.counters().outcomes;
    assert!(outcomes < 15, "{outcomes}");
    let rest = (0..1200).find(|_| run(&mut sim, 1).iter().any(|event| event.agent == id(0)));
    assert!(rest.is_some());
    run(&mut sim, 3);
    sim.cancel_orders(id(1)).unwrap();
    run(&mut sim, 35);
    assert_eq!(cell_of(&sim, 0), cell(6, 0));
}

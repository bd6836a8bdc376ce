//! An agent rests after a failure, and wakes when its cause may be gone.

use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::*;

use crate::harness::*;

const NEAR_SEAT: SiteChoice = SiteChoice::AnyNear(SiteKind::SEAT, 4);

/// A thinker at the west end of a corridor, whose only task is `operator`.
fn thinker(operator: Operator<Lab>) -> Sim {
    let tasks = domain().primitive(Primitive::new("try", operator)).build("try").unwrap();
    let rules = rules().kind(THINKER, "thinker", tasks);
    let mut sim = Sim::new(rules, open_ground(12, 2), Settings::default()).unwrap();
    sim.create(AgentSpec::new(id(0), THINKER).at(cell(0, 0))).unwrap();
    sim
}

fn sitter() -> Sim {
    thinker(Operator::request(|_, _, _| Some(Request::sit(NEAR_SEAT, Duration::MAX))))
}

/// Runs until just after the longest rest has begun, and checks the failures that led to it.
#[track_caller]
fn fail_for_long(sim: &mut Sim, failure: Failure) {
    run(sim, 1100);
    assert!(sim.explain(id(0)).unwrap().contains(&format!("Its last task failed: {failure}.")));
}

#[test]
fn a_seat_that_is_given_up_is_taken_within_the_short_rest() {
    let mut sim = sitter();
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(1, 0))).unwrap();
    sim.create(AgentSpec::new(id(1), PUPPET).at(cell(1, 0))).unwrap();
    sim.order(id(1), Request::sit(seat, Duration::MAX)).unwrap();
    fail_for_long(&mut sim, Failure::Full);
    assert!(sim.counters().requests < 1100 / 32 + 8, "{:?}", sim.counters());

    sim.cancel_orders(id(1)).unwrap();
    run(&mut sim, 32 + 3);
    assert_eq!(agent(&sim, 0).site, Some(seat));
}

#[test]
fn opening_the_cell_of_a_seat_ends_the_rest_and_opening_another_does_not() {
    let mut sim = sitter();
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(2, 0))).unwrap();
    [2, 6].into_iter().for_each(|x| sim.set_open(cell(x, 0), false).unwrap());
    fail_for_long(&mut sim, Failure::Unreachable);

    let requests = sim.counters().requests;
    sim.set_open(cell(6, 0), true).unwrap();
    run(&mut sim, 3);
    assert_eq!(sim.counters().requests, requests);
    sim.set_open(cell(2, 0), true).unwrap();
    run(&mut sim, 3);
    assert_eq!(agent(&sim, 0).site, Some(seat));
}

#[test]
fn the_end_of_an_order_ends_the_rest() {
    let mut sim = sitter();
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(9, 0))).unwrap();
    fail_for_long(&mut sim, Failure::NoSite);

    let walk = sim.order(id(0), Request::go_to(cell(6, 0))).unwrap();
    assert_eq!(outcome(&run(&mut sim, 200), walk), Outcome::Succeeded);
    assert_eq!(agent(&sim, 0).site, Some(seat));
}

#[test]
fn a_first_exit_ends_the_rest() {
    let leave = Request::go_to(Destination::Nearest(SiteKind::EXIT));
    let mut sim = thinker(Operator::request(move |_, _, _| Some(leave.clone())));
    fail_for_long(&mut sim, Failure::NoSite);

    sim.add_site(Site::new(SiteKind::EXIT, cell(1, 0))).unwrap();
    run(&mut sim, 40);
    assert_eq!(cell_of(&sim, 0), cell(1, 0));
}

#[test]
fn an_operator_that_declined_is_asked_again_when_the_globals_change() {
    let mut sim = thinker(Operator::request(|situation: &Situation<Lab>, _, _| {
        (situation.globals()[0] == 1).then(|| probe(7, 99, Slots::LEGS))
    }));
    fail_for_long(&mut sim, Failure::Declined);

    sim.globals_mut()[0] = 1;
    assert_eq!(calls(&run(&mut sim, 3))[0].1, Call::Start(7));
}

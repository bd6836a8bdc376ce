//! A plan keeps its site from step to step, and over steps elsewhere if it has reserved it.

use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

/// A thinker at a seat, for which a puppet of a higher priority queues from the third tick on. Returns
/// the probes in order, where the puppet's is 9.
fn contest(rules: Rules<Lab>) -> Vec<u32> {
    let mut sim = without_bodies(thinker(rules));
    let chair = seat(&mut sim, 0, 0);
    create(&mut sim, 1, PUPPET, (0, 0));
    let mut events = run(&mut sim, 2);
    sim.order(id(1), probe(9, 1, Slots::NONE).claiming(chair).patience(Duration::MAX)).unwrap();
    events.extend(run(&mut sim, 60));
    starts(&events)
}

fn seated(name: &'static str, label: u32) -> Step {
    task(name, probe(label, 5, Slots::NONE).claiming(ANY_SEAT))
}

fn meal() -> [Step; 5] {
    let nod = Primitive::new("nod", Operator::succeed());
    [
        seated("order", 1),
        seated("eat", 2),
        step("fetch", 3, 5),
        nod,
        task("reserve", Request::reserve(ANY_SEAT)),
    ]
}

#[test]
fn a_claim_passes_to_the_next_step_that_can_use_it_and_to_no_later_one() {
    assert_eq!(contest(routine(meal(), ["order", "eat", "wait"])), [1, 2, 9]);
    assert_eq!(contest(routine(meal(), ["order", "nod", "nod", "eat", "wait"])), [1, 2, 9]);
    assert_eq!(contest(routine(meal(), ["order", "fetch", "eat", "wait"])), [1, 3, 9, 2]);

    let with_pause = always("dine").subtasks(["order"]).pause().subtasks(["eat", "wait"]);
    let tasks = meal().into_iter().fold(domain(), Builder::primitive);
    assert_eq!(contest(rules_of(tasks, [with_pause])), [1, 2, 9]);
}

#[test]
fn a_reservation_holds_over_steps_elsewhere_until_the_plan_ends() {
    let starts = contest(routine(meal(), ["reserve", "fetch", "reserve", "eat", "fetch"]));
    assert_eq!(starts[..4], [3, 2, 3, 9]);
}

#[test]
fn a_later_step_gets_the_reserved_site_although_another_is_nearer() {
    let [_, eat, _, _, reserve] = meal();
    let walk = task("walk", Request::go_to(cell(4, 0)));
    let mut sim = thinker(routine([eat, reserve, walk], ["reserve", "walk", "eat", "wait"]));
    let seats = [seat(&mut sim, 0, 0), seat(&mut sim, 5, 0)];
    run(&mut sim, 60);
    assert_eq!(
        (agent(&sim, 0).site, seats.map(|it| sim.claims_on(it))),
        (Some(seats[0]), [Ok(1), Ok(0)])
    );
}

#[test]
fn a_reservation_ends_with_its_plan_its_holder_or_its_site_but_outlasts_an_order() {
    let cases: [(fn(&mut Sim, SiteId), u32); 5] = [
        (|sim, _| sim.globals_mut()[0] = 1, 0),
        (|sim, _| sim.remove(id(0)).unwrap(), 0),
        (|sim, _| sim.withdraw(id(0)).unwrap(), 0),
        (|sim, site| _ = (sim.remove_site(site), seat(sim, 0, 0)), 0),
        (|sim, _| _ = sim.order(id(0), Request::idle(seconds(9))), 1),
    ];
    for next in ["wait", "sit"] {
        for (index, (change, claims)) in cases.into_iter().enumerate() {
            let tasks = domain()
                .primitive(task("reserve", Request::reserve(ANY_SEAT)))
                .primitive(task("sit", Request::sit(ANY_SEAT, Duration::MAX)));
            let methods =
                [when("bell", 0).subtasks(["wait"]), always("dine").subtasks(["reserve", next])];
            let mut sim = thinker(informed(rules_of(tasks, methods)));
            let chair = seat(&mut sim, 0, 0);
            run(&mut sim, 9);
            assert_eq!(sim.claims_on(chair), Ok(1));
            change(&mut sim, chair);
            run(&mut sim, 2);
            let held: u32 = sim.sites().map(|(site, _)| sim.claims_on(site).unwrap()).sum();
            // One whose seat is gone plans again, and reserves the new one a tick later.
            assert_eq!(held, claims, "case {index} before `{next}`");
        }
    }
}

#[test]
fn a_reservation_can_queue() {
    let reserve = task("reserve", Request::reserve(ANY_SEAT).patience(Duration::MAX));
    let mut sim = thinker(routine([reserve, step("fetch", 1, 99)], ["reserve", "fetch"]));
    let chair = taken_seat(&mut sim, 9, (3, 3));
    assert_eq!((starts(&run(&mut sim, 9)), sim.queue_length(chair)), (vec![], Ok(1)));
    sim.cancel_orders(id(9)).unwrap();
    assert_eq!((starts(&run(&mut sim, 4)), sim.claims_on(chair)), (vec![1], Ok(1)));
}

#[test]
fn an_order_cannot_reserve() {
    let mut sim = puppets(open_ground(1, 1), &[(0, 0)]);
    assert_eq!(sim.order(id(0), Request::reserve(ANY_SEAT)), Err(Error::OrderedReservation));
}

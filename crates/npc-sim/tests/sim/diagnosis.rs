//! `explain` and `audit` say what is wrong.

use std::time::Duration;

use npc_sim::htn::Primitive;
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

#[track_caller]
fn assert_explains(sim: &Sim, number: u32, parts: &[&str]) {
    let text = sim.explain(id(number)).unwrap();
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
}

/// Stuck, looping and starved.
fn troubles(sim: &Sim, patience: u64) -> [u64; 3] {
    let audit = sim.audit(seconds(patience));
    let counts = [audit.stuck, audit.looping, audit.starved];
    assert_eq!(audit.example, (counts != [0; 3]).then_some(id(0)));
    counts
}

#[test]
fn an_agent_that_fails_in_a_loop_is_reported_at_every_moment_until_it_gets_through() {
    let walk = task("walk", Request::go_to(cell(5, 0)));
    let mut sim = thinker(routine([step("pack", 1, 50), walk], ["pack", "walk", "wait"]));
    sim.set_open(cell(5, 0), false).unwrap();
    run(&mut sim, 400);
    for _ in 0..400 {
        run(&mut sim, 1);
        assert_eq!(
            (troubles(&sim, 10), troubles(&sim, 60)),
            ([0, 1, 0], [0; 3]),
            "{}",
            sim.ticks()
        );
        let failure = format!("on the task `walk` at {}: the destination is blocked.", cell(5, 0));
        assert_explains(&sim, 0, &[&failure]);
    }
    sim.set_open(cell(5, 0), true).unwrap();
    run(&mut sim, 120);
    assert_eq!(troubles(&sim, 10), [0; 3]);
}

#[test]
fn an_agent_that_waits_for_a_site_is_starved_however_it_waits() {
    let sit = |seat: SiteChoice| Request::sit(seat, Duration::MAX);
    let if_free = Operator::request(move |it, _, _| Some(sit(it.free_site(ANY_SEAT)?.into())));
    for task in [
        task("sit", sit(ANY_SEAT)),
        task("sit", sit(ANY_SEAT).patience(Duration::MAX)),
        Primitive::new("sit", if_free),
    ] {
        let mut sim = thinker(routine([task], ["sit"]));
        let chair = taken_seat(&mut sim, 9, (1, 0));
        run(&mut sim, 400);
        assert_eq!((troubles(&sim, 10), troubles(&sim, 20)), ([0, 0, 1], [0; 3]));
        let queue = format!(
            "For `sit` it is number 1 in the queue of the seat on {} ({chair})",
            cell(1, 0)
        );
        assert_explains(&sim, 0, &[&queue, "any seat within 30 cells"]);

        sim.cancel_orders(id(9)).unwrap();
        run(&mut sim, 5);
        assert_eq!((agent(&sim, 0).site, troubles(&sim, 10)), (Some(chair), [0; 3]));
    }
}

#[test]
fn an_explanation_gives_the_place_in_a_queue_and_the_reservations() {
    let mut sim =
        thinker(routine([task("reserve", Request::reserve(ANY_SEAT))], ["reserve", "wait"]));
    let chair = seat(&mut sim, 1, 0);
    run(&mut sim, 4);
    for (number, choice) in [(1, ANY_SEAT), (2, chair.into())] {
        create(&mut sim, number, PUPPET, (0, 0));
        sim.order(id(number), Request::sit(choice, seconds(1)).patience(seconds(9))).unwrap();
    }
    run(&mut sim, 1);
    assert_explains(
        &sim,
        0,
        &[&format!("It has reserved the seat on {} ({chair}) until its plan ends.", cell(1, 0))],
    );
    assert_explains(&sim, 2, &["waits in a queue", "For order 2 it is number 2 in the queue"]);
}

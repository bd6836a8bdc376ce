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

#[test]
fn an_agent_that_finds_no_plan_is_reported_until_it_has_one() {
    let tasks = domain().primitive(step("work", 1, 999));
    let mut sim = thinker(rules_of(tasks, [when("has tools", 0).subtasks(["work"])]));
    run(&mut sim, 400);
    assert_eq!(troubles(&sim, 10), [0, 1, 0]);
    assert_explains(&sim, 0, &["The planner found no plan", "in a row", "fails on `has tools`"]);
    sim.set_facts(id(0), [1, 0, 0, 0]).unwrap();
    run(&mut sim, 2);
    assert_eq!(troubles(&sim, 10), [0; 3]);
    assert!(!sim.explain(id(0)).unwrap().contains("in a row"));
}

#[test]
fn a_fallback_between_failures_hides_nothing_and_a_success_ends_them() {
    for ticks in [1, 40] {
        let sit = Operator::request(|_, _, _| Some(Request::sit(ANY_SEAT, seconds(1))));
        let tasks = domain()
            .primitive(Primitive::new("sit", sit.on_failure(|facts: &mut Numbers, _| facts[0] = 1)))
            .primitive(step("sigh", 1, ticks))
            .primitive(step("shrug", 2, 1).effect(|facts| facts[0] = 0));
        let methods =
            [when("sulk", 0).subtasks(["sigh", "shrug"]), always("rest").subtasks(["sit"])];
        let mut sim = thinker(rules_of(tasks, methods));
        let sighs = starts(&run(&mut sim, 600)).iter().filter(|&&label| label == 1).count();
        assert!((5..=24).contains(&sighs), "{sighs}");
        for _ in 0..100 {
            run(&mut sim, 1);
            assert_eq!(troubles(&sim, 10), [0, 1, 0], "{}", sim.ticks());
        }
        seat(&mut sim, 0, 0);
        run(&mut sim, 120);
        assert_eq!(troubles(&sim, 10), [0; 3]);
        assert!(!sim.explain(id(0)).unwrap().contains("failed"));
    }
}

#[test]
fn an_explanation_drops_the_run_of_failures_once_the_agent_does_something_else() {
    for other in ["wait", "work"] {
        let tasks = domain()
            .primitive(task("sit", Request::sit(ANY_SEAT, seconds(1))))
            .primitive(step("work", 1, 999));
        let methods = [when("other", 0).subtasks([other]), always("rest").subtasks(["sit"])];
        let mut sim = thinker(rules_of(tasks, methods));
        run(&mut sim, 100);
        assert_explains(&sim, 0, &["failed in a row"]);
        sim.set_facts(id(0), [1, 0, 0, 0]).unwrap();
        run(&mut sim, 5);
        let text = sim.explain(id(0)).unwrap();
        assert!(!text.contains("in a row") && !text.contains("last task failed"), "{text}");
    }
}

#[test]
fn an_explanation_is_short_and_says_what_it_leaves_out() {
    let mut sim = thinker(routine([step("lift", 1, 9)], ["lift"; 200]));
    for _ in 0..499 {
        sim.order(id(0), Request::idle(seconds(9))).unwrap();
    }
    run(&mut sim, 3);
    let parts = ["Further intents: 468.", "`lift`; more follows.", "Further attempts: 169."];
    assert_explains(&sim, 0, &parts);
    assert!(sim.explain(id(0)).unwrap().len() < 6000);
}

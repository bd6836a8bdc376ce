//! Partial plans, and what can pre-empt them.

use throng_htn::{Compound, Domain, DomainBuilder, Method, Plan, PlanError, Planner, Primitive};

use crate::{doing, names, plan, replacement, resumed, sequence, used_up, when, with_steps};

const ALARM: u32 = 1;
const THIEF: u32 = 2;

fn nested() -> Domain<u32, ()> {
    with_steps(&["1", "2", "3", "4", "5", "6", "7"])
        .compound(sequence("root", &["choice", "4", "inner", "7"]))
        .compound(
            Compound::new("choice")
                .method(when(1, "long", &["1", "|", "2"]))
                .method(doing("short", &["3"])),
        )
        .compound(sequence("inner", &["5", "|", "6"]))
        .build("root")
        .unwrap()
}

fn patrol(round: &[&str]) -> Domain<u32, ()> {
    let patrol = Compound::new("patrol")
        .method(when(ALARM, "flee", &["run"]))
        .method(when(THIEF, "chase", &["grab"]))
        .method(doing("round", round));
    with_steps(&["wake", "run", "grab", "walk", "look"])
        .compound(sequence("day", &["wake", "|", "patrol"]))
        .compound(patrol)
        .compound(sequence("turn back", &["look", "|", "patrol"]))
        .build("day")
        .unwrap()
}

fn after_rounds(domain: &Domain<u32, ()>, rounds: usize) -> Plan {
    (0..rounds).fold(plan(domain, 0), |plan, _| resumed(domain, 0, plan))
}

#[test]
fn nested_pauses_yield_each_part_in_turn() {
    let domain = nested();
    let first = plan(&domain, 1);
    let second = resumed(&domain, 0, first);
    let third = resumed(&domain, 0, second);
    let parts = [first, second, third];
    assert_eq!(parts.map(|part| names(&domain, &part).join(" ")), ["1", "2 4 5", "6 7"]);
    assert_eq!(parts.map(|part| used_up(part).is_paused()), [true, true, false]);
    assert_eq!(parts.map(|part| used_up(part).is_finished()), [false, false, true]);
    assert_eq!(names(&domain, &plan(&domain, 0)), ["3", "4", "5"]);
}

#[test]
fn only_a_plan_at_its_pause_can_be_resumed() {
    let domain = nested();
    for plan in [plan(&domain, 1), Plan::default()] {
        assert_eq!(Planner::new().resume(&domain, &1, 0, &plan), Err(PlanError::NotPaused));
    }
}

#[test]
fn recursion_through_pauses_goes_on_for_ever() {
    for last in ["patrol", "turn back"] {
        let domain = patrol(&["walk", "|", last]);
        assert_eq!(names(&domain, &after_rounds(&domain, 1001)), ["walk"]);
        assert_eq!(after_rounds(&domain, 1001), after_rounds(&domain, 3));
    }
}

#[test]
fn a_resumed_plan_yields_to_a_higher_method_above_it_but_not_to_an_equal_one() {
    for round in [&["walk", "|", "patrol"][..], &["walk", "|", "look", "patrol"]] {
        let domain = patrol(round);
        for rounds in 1..5 {
            let mut running = after_rounds(&domain, rounds);
            let length = running.steps().len();
            for _ in 0..=length {
                assert_eq!(replacement(&domain, 0, &running), None);
                assert_eq!(replacement(&domain, THIEF, &running).unwrap(), ["grab"]);
                running.advance();
            }
        }
    }
}

#[test]
fn a_loop_is_ranked_by_its_latest_round() {
    let domain = patrol(&["walk", "|", "patrol"]);
    let walking = after_rounds(&domain, 2);
    let by_resuming = resumed(&domain, THIEF, walking);
    let by_replanning = Planner::new().replan(&domain, &THIEF, 0, &walking).unwrap().unwrap();
    for chasing in [by_resuming, by_replanning] {
        assert_eq!(names(&domain, &chasing), ["grab"]);
        assert_eq!(replacement(&domain, THIEF, &chasing), None);
        assert_eq!(replacement(&domain, ALARM, &chasing).unwrap(), ["run"]);
    }
}

#[test]
fn a_task_that_a_resumed_plan_has_left_cannot_pre_empt_it() {
    let commute = Compound::new("commute")
        .method(when(1, "by bus", &["ride"]))
        .method(doing("on foot", &["walk", "|", "walk"]));
    let domain = with_steps(&["ride", "walk", "work"])
        .compound(sequence("day", &["commute", "work"]))
        .compound(commute)
        .build("day")
        .unwrap();
    let mut running = after_rounds(&domain, 1);
    assert_eq!(replacement(&domain, 1, &running).unwrap(), ["ride", "work"]);
    running.advance();
    assert_eq!(replacement(&domain, 1, &running), None);
}

#[test]
fn a_loop_that_computes_its_argument_is_pre_empted_with_no_step_repeated() {
    let flee = Method::new("flee").condition("alarm", |alarm| *alarm).subtasks(["run"]);
    let round = Method::new("round").subtasks(["walk"]).pause().subtasks(["look"]);
    let patrol = Compound::new("patrol")
        .method(flee)
        .method(round.subtask_with("patrol", |_, post: u8| post + 1));
    let builder = Domain::<bool, (), u8>::builder().compound(patrol);
    let steps = ["run", "walk", "look"].map(|name| Primitive::new(name, ()));
    let domain = steps.into_iter().fold(builder, DomainBuilder::primitive).build("patrol").unwrap();

    let mut planner = Planner::new();
    let first = used_up(planner.plan(&domain, &false, 0).unwrap());
    let mut second = planner.resume(&domain, &false, 0, &first).unwrap();
    second.advance();
    let escape = planner.replan(&domain, &true, 0, &second).unwrap().unwrap();
    assert!(escape.steps().map(|step| (domain.name(step), step.argument)).eq([("run", 1)]));
}

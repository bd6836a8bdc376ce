//! Work that is too long for one `Plan`, under the default limits.

mod blocks;

use throng_htn::{Compound, Domain, Method, Plan, PlanError, Planner, Primitive};

use crate::{doing, plan, replacement, resumed, sequence, step, when, with_steps};

/// Carries out a plan to its end in a world that stands still, and gives the steps of each part.
#[track_caller]
fn parts<State: Clone, Argument: Copy + Default>(
    domain: &Domain<State, (), Argument>,
    state: &mut State,
) -> Vec<Vec<String>> {
    let mut planner = Planner::new();
    let (mut plan, mut parts) = (planner.plan(domain, state, 0).unwrap(), Vec::new());
    loop {
        assert!(plan.fits(domain));
        parts.push(plan.steps().map(|step| domain.name(step).to_owned()).collect());
        while let Some(step) = plan.current() {
            assert_eq!(domain.unmet_method_condition(&plan, state), None);
            assert_eq!(domain.unmet_condition(step, state), None);
            domain.apply_effects(step, state);
            plan.advance();
        }
        if plan.is_finished() {
            return parts;
        }
        plan = planner.resume(domain, state, 0, &plan).unwrap();
    }
}

/// From state `n`, does `round` `n` times.
fn counting(round: &[&str]) -> Domain<u32, ()> {
    let more = doing("more", round).condition("above zero", |left| *left > 0);
    with_steps(&["put back"])
        .compound(Compound::new("count").method(more).method(Method::new("done")))
        .compound(sequence("go deeper", &["count", "put back"]))
        .primitive(step("take").effect(|left| *left -= 1))
        .build("count")
        .unwrap()
}

#[test]
fn a_plan_stays_64_bytes() {
    assert_eq!(size_of::<Plan>(), 64);
}

#[test]
fn work_is_split_only_beyond_the_capacity() {
    let domain = counting(&["take", "count"]);
    let lengths = |mut left| Vec::from_iter(parts(&domain, &mut left).iter().map(Vec::len));
    assert_eq!(lengths(24), [24]);
    assert_eq!(lengths(25), [24, 1]);
    assert_eq!(lengths(500).iter().sum::<usize>(), 500);
}

#[test]
fn choices_beyond_the_record_go_to_the_next_part() {
    let toss = Compound::new("toss").method(when(1, "heads", &[])).method(Method::new("tails"));
    for (tosses, expected) in [(64, vec![vec!["bow"]]), (65, vec![vec![], vec!["bow"]])] {
        let root = sequence("root", &[vec!["toss"; tosses], vec!["bow"]].concat());
        let builder = with_steps(&["bow"]).compound(root).compound(toss.clone());
        assert_eq!(parts(&builder.build("root").unwrap(), &mut 0), expected);
    }
}

#[test]
fn no_part_is_handed_out_of_work_that_fails_at_its_end() {
    let root = Compound::new("root")
        .method(doing("long", &[vec!["walk"; 100], vec!["unlock"]].concat()))
        .method(doing("short", &["wait"]));
    let domain = with_steps(&["walk", "wait"])
        .primitive(step("unlock").condition("has the key", |has_key| *has_key))
        .compound(root)
        .build("root")
        .unwrap();
    assert_eq!(parts(&domain, &mut false), [["wait"]]);
    assert_eq!(parts(&domain, &mut true).concat().len(), 101);
}

#[test]
fn a_recursion_that_leaves_work_behind_does_all_of_it() {
    for round in [&["take", "count", "put back"][..], &["take", "go deeper"]] {
        let expected = [["take"; 150], ["put back"; 150]].concat();
        assert_eq!(parts(&counting(round), &mut 150).concat(), expected);
    }
}

#[test]
fn open_tasks_with_more_arguments_than_a_plan_holds_are_refused_before_the_first_step() {
    let down = Method::new("down")
        .condition_with("above the bottom", |bottom: &u8, floor: u8| floor < *bottom)
        .subtasks(["go"])
        .subtask_with("visit", |_, floor| floor + 1)
        .subtasks(["go"]);
    let domain = Domain::builder()
        .compound(Compound::new("visit").method(down).method(Method::new("turn")))
        .primitive(Primitive::new("go", ()))
        .build("visit")
        .unwrap();
    assert_eq!(parts(&domain, &mut 20).concat().len(), 40);
    let error = PlanError::PauseTooDeep { task: "visit".into(), levels: 24 };
    assert_eq!(Planner::new().plan(&domain, &40, 0), Err(error));
}

#[test]
fn a_later_part_is_pre_empted_and_given_up_as_the_first_is() {
    let root = Compound::new("root").method(when(1, "flee", &["run"])).method(when(
        2,
        "hike",
        &["walk"; 60],
    ));
    let domain = with_steps(&["run", "walk"]).compound(root).build("root").unwrap();
    let first = plan(&domain, 2);
    for part in [first, resumed(&domain, 2, first)] {
        assert_eq!(replacement(&domain, 2, &part), None);
        assert_eq!(replacement(&domain, 3, &part).unwrap(), ["run"]);
        assert_eq!(domain.broken_condition(&part, &2, &0), Some("flags set"));
    }
}

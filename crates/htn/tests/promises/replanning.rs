//! When a running plan is replaced.

use throng_htn::{Compound, Domain, Plan, Planner};

use crate::{doing, names, plan, replacement, sequence, step, when, with_steps};

/// Three choices in a row. The state's hexadecimal digits give the best method that each allows.
fn three_choices() -> Domain<u32, ()> {
    let mut builder =
        with_steps(&["0", "1", "2", "3"]).compound(sequence("root", &["a", "b", "c"]));
    for (name, shift) in [("a", 8), ("b", 4), ("c", 0)] {
        let methods = (0..4).map(|rank| {
            let allowed = move |state: &u32| state >> shift & 0xf <= rank;
            doing(&rank.to_string(), &[&rank.to_string()]).condition("allowed", allowed)
        });
        builder = builder.compound(methods.fold(Compound::new(name), Compound::method));
    }
    builder.build("root").unwrap()
}

#[test]
fn records_compare_at_their_first_difference() {
    let domain = three_choices();
    let replace = |running, state| replacement(&domain, state, &plan(&domain, running));
    assert_eq!(replace(0x030, 0x001).unwrap(), ["0", "0", "1"]);
    assert_eq!(replace(0x001, 0x030), None);
    assert_eq!(replace(0x123, 0x122).unwrap(), ["1", "2", "2"]);
    assert_eq!(replace(0x123, 0x200), None);
}

#[test]
fn an_equal_plan_does_not_replace_the_running_one() {
    let domain = three_choices();
    for state in [0x000, 0x030, 0x333] {
        assert_eq!(replacement(&domain, state, &plan(&domain, state)), None);
    }
}

#[test]
fn a_replan_does_not_try_methods_that_cannot_win() {
    let domain = three_choices();
    let work = |running, state| {
        let mut planner = Planner::new();
        assert_eq!(planner.replan(&domain, &state, 0, &plan(&domain, running)), Ok(None));
        planner.work()
    };
    assert_eq!(work(0x000, 0x333), 0);
    // The root's method, then the first two of `a`.
    assert_eq!(work(0x100, 0x333), 3);
}

#[test]
fn any_plan_outranks_the_default_one() {
    let domain = three_choices();
    assert_eq!(replacement(&domain, 0x333, &Plan::default()).unwrap(), ["3", "3", "3"]);
    assert_eq!(replacement(&domain, 0x444, &Plan::default()), None);
}

#[test]
fn a_higher_method_that_fails_further_in_does_not_pre_empt() {
    let root = Compound::new("root")
        .method(when(1, "fly", &["take off"]))
        .method(doing("go on foot", &["walk"]));
    let domain = with_steps(&["walk"])
        .primitive(step("take off").condition("has wings", |state| state & 2 != 0))
        .compound(root)
        .build("root")
        .unwrap();
    let running = plan(&domain, 0);
    assert_eq!(names(&domain, &running), ["walk"]);
    assert_eq!(replacement(&domain, 1, &running), None);
    assert_eq!(replacement(&domain, 3, &running).unwrap(), ["take off"]);
}

#[test]
fn only_watched_values_are_relevant_unless_none_is_watched() {
    let builder = || with_steps::<(u8, u8, u8)>(&["idle"]);
    let watching = builder().watch("first", |state| state.0).watch("second", |state| state.1 > 5);
    let [watching, unwatched] = [watching, builder()].map(|it| it.build("idle").unwrap());
    for (after, watched, any) in [
        ((0, 0, 0), None, None),
        ((0, 5, 9), None, Some("state")),
        ((0, 6, 0), Some("second"), Some("state")),
        ((1, 6, 0), Some("first"), Some("state")),
    ] {
        assert_eq!(watching.relevant_change(&(0, 0, 0), &after), watched);
        assert_eq!(unwatched.relevant_change(&(0, 0, 0), &after), any);
    }
}

#[test]
fn a_replan_repeats_no_finished_step_and_reopens_no_finished_task() {
    let domain = three_choices();
    let mut running = plan(&domain, 0x123);
    running.advance();
    assert_eq!(replacement(&domain, 0x023, &running), None);
    assert_eq!(replacement(&domain, 0x103, &running).unwrap(), ["0", "3"]);
    assert_eq!(replacement(&domain, 0x321, &running).unwrap(), ["2", "1"]);
}

#[test]
fn an_inner_method_is_pre_empted_after_the_plan_has_ended_an_outer_condition() {
    let travel = Compound::new("travel")
        .method(when(2, "by bus", &["ride"]))
        .method(doing("on foot", &["walk"]));
    let domain = with_steps(&["ride", "walk"])
        .primitive(step("pay").effect(|state| *state &= !1))
        .compound(Compound::new("root").method(when(1, "in debt", &["pay", "travel"])))
        .compound(travel)
        .build("root")
        .unwrap();
    let mut running = plan(&domain, 1);
    running.advance();
    assert_eq!(replacement(&domain, 2, &running).unwrap(), ["ride"]);
}

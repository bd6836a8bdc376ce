//! Which changes of the state end a plan through the conditions of its methods.

use throng_htn::{Compound, Domain, Method, Plan, Planner, Primitive};

use crate::{doing, plan, resumed, sequence, step, used_up, with_steps};

const HUNGRY: u32 = 1;
const OPEN: u32 = 2;

fn dine(subtasks: &[&str]) -> Method<u32> {
    doing("dine", subtasks)
        .condition("hungry", |state| state & HUNGRY != 0)
        .condition("open", |state| state & OPEN != 0)
}

/// The root does `before`, and then dines by `method`.
fn diner(
    before: Primitive<u32, ()>,
    method: Method<u32>,
    eat: Primitive<u32, ()>,
) -> Domain<u32, ()> {
    with_steps(&["sit", "pay"])
        .primitive(before)
        .primitive(eat)
        .compound(sequence("root", &["walk", "meal"]))
        .compound(Compound::new("meal").method(method))
        .build("root")
        .unwrap()
}

fn at_step(mut plan: Plan, step: usize) -> Plan {
    (0..step).for_each(|_| plan.advance());
    plan
}

/// For each of the four steps, what breaks if the world takes `fact` away.
fn broken_by_losing(domain: &Domain<u32, ()>, fact: u32) -> [Option<&str>; 4] {
    let (all, plan) = (HUNGRY | OPEN, plan(domain, HUNGRY | OPEN));
    [0, 1, 2, 3].map(|step| domain.broken_condition(&at_step(plan, step), &all, &(all & !fact)))
}

const MEAL: &[&str] = &["sit", "eat", "pay"];

#[test]
fn a_condition_counts_during_every_step_of_its_method_and_no_other() {
    let domain = diner(step("walk"), dine(MEAL), step("eat"));
    assert_eq!(broken_by_losing(&domain, OPEN), [None, Some("open"), Some("open"), Some("open")]);
    let finished = used_up(plan(&domain, HUNGRY | OPEN));
    assert_eq!(domain.broken_condition(&finished, &OPEN, &0), None);
}

#[test]
fn a_condition_that_failed_during_an_earlier_step_is_found_as_its_method_begins() {
    let domain = diner(step("walk"), dine(MEAL), step("eat"));
    let plan = plan(&domain, HUNGRY | OPEN);
    let unmet = [0, 1, 2].map(|step| domain.unmet_method_condition(&at_step(plan, step), &HUNGRY));
    assert_eq!(unmet, [None, Some("open"), None]);
}

#[test]
fn a_condition_that_a_step_ends_counts_only_until_then_and_the_others_still_do() {
    let sate = |state: &mut u32| *state &= !HUNGRY;
    for (eat, while_eating) in
        [(step("eat").effect(sate), Some("hungry")), (step("eat").expected_effect(sate), None)]
    {
        let domain = diner(step("walk"), dine(MEAL), eat);
        assert_eq!(broken_by_losing(&domain, HUNGRY), [None, Some("hungry"), while_eating, None]);
        let paying = at_step(plan(&domain, HUNGRY | OPEN), 3);
        assert_eq!(domain.broken_condition(&paying, &OPEN, &0), Some("open"));
    }
}

#[test]
fn a_condition_that_held_by_an_expected_effect_counts_only_once_it_has_been_seen() {
    let domain = diner(step("walk").expected_effect(|it| *it |= OPEN), dine(MEAL), step("eat"));
    let sitting = at_step(plan(&domain, HUNGRY), 1);
    assert_eq!(domain.unmet_method_condition(&sitting, &HUNGRY), None);
    assert_eq!(domain.unmet_method_condition(&sitting, &0), Some("hungry"));
    assert_eq!(domain.broken_condition(&sitting, &HUNGRY, &(HUNGRY | 4)), None);
    assert_eq!(domain.broken_condition(&sitting, &(HUNGRY | OPEN), &HUNGRY), Some("open"));
}

#[test]
fn a_permanent_effect_does_not_end_the_method_that_it_is_in() {
    let domain = diner(step("walk"), dine(MEAL), step("eat").permanent_effect(|it| *it &= !OPEN));
    let (mut state, plan) = (HUNGRY | OPEN, plan(&domain, HUNGRY | OPEN));
    domain.commit(&plan, &mut state);
    assert_eq!(state, HUNGRY);
    assert_eq!(domain.unmet_method_condition(&at_step(plan, 1), &state), None);
}

#[test]
fn a_start_condition_only_chooses_the_method() {
    let method = doing("dine", MEAL).start_condition("open", |state| state & OPEN != 0);
    let domain = diner(step("walk"), method, step("eat"));
    assert!(Planner::new().plan(&domain, &0, 0).is_err());
    assert_eq!(broken_by_losing(&domain, OPEN), [None; 4]);
    assert_eq!(domain.unmet_method_condition(&at_step(plan(&domain, OPEN), 1), &0), None);
}

#[test]
fn a_condition_counts_at_a_pause_and_after_it() {
    let domain = diner(step("walk"), dine(&["sit", "|", "eat"]), step("eat"));
    let first = used_up(plan(&domain, HUNGRY | OPEN));
    for plan in [first, resumed(&domain, HUNGRY | OPEN, first)] {
        assert_eq!(domain.broken_condition(&plan, &(HUNGRY | OPEN), &HUNGRY), Some("open"));
    }
}

#[test]
fn each_method_is_tested_with_its_own_argument() {
    // The state has a bit for each door that is open, and no step shows which door it is at.
    let through = |name: &str| {
        Method::new(name).condition_with(name, |doors: &u32, door: u32| doors >> door & 1 == 1)
    };
    let inner = through("inner").subtask_with("walk", |_, _| 0);
    let outer = through("outer").subtask_with("enter room", |_, door| door + 1);
    let domain = Domain::builder()
        .compound(Compound::new("go").method(Method::new("in").subtask_with("enter", |_, _| 3)))
        .compound(Compound::new("enter").method(outer))
        .compound(Compound::new("enter room").method(inner))
        .primitive(Primitive::new("walk", ()))
        .build("go")
        .unwrap();
    let plan = Planner::new().plan(&domain, &!0, 0).unwrap();
    let broken = [0, 3, 4].map(|door| domain.broken_condition(&plan, &!0, &!(1 << door)));
    assert_eq!(broken, [None, Some("outer"), Some("inner")]);
}

#[test]
fn a_condition_is_waived_however_many_the_domain_has() {
    let crowded = (0..600).fold(doing("dine", MEAL), |it, _| it.condition("true", |_| true));
    let method = crowded.condition("hungry", |state| state & HUNGRY != 0);
    let domain = diner(step("walk"), method, step("eat").expected_effect(|it| *it &= !HUNGRY));
    assert_eq!(broken_by_losing(&domain, HUNGRY), [None, Some("hungry"), None, None]);
}

//! Carrying out a plan against the real state.

use std::collections::HashSet;

use throng_htn::{Compound, Domain, Method, Plan, PlanError, Planner, Primitive};

use crate::{plan, sequence, step};

#[derive(Clone, Debug, PartialEq)]
struct Shopper {
    at_shop: bool,
    stamina: u8,
    coins: u8,
}

#[derive(Debug, PartialEq)]
enum Action {
    Walk,
    Buy,
}

const AT_HOME: Shopper = Shopper { at_shop: false, stamina: 5, coins: 1 };

fn errand() -> (Domain<Shopper, Action>, Plan) {
    let walk = Primitive::new("walk", Action::Walk)
        .expected_effect(|shopper: &mut Shopper| shopper.at_shop = true)
        .effect(|shopper| shopper.stamina -= 1);
    let buy = Primitive::new("buy", Action::Buy)
        .condition("at the shop", |shopper: &Shopper| shopper.at_shop)
        .condition("has a coin", |shopper| shopper.coins > 0);
    let domain = Domain::builder()
        .compound(Compound::new("errand").method(Method::new("on foot").subtasks(["walk", "buy"])))
        .primitive(walk)
        .primitive(buy)
        .build("errand")
        .unwrap();
    let plan = Planner::new().plan(&domain, &AT_HOME, 0).unwrap();
    (domain, plan)
}

#[test]
fn a_plan_yields_each_action_once_and_then_stays_finished() {
    let (domain, mut plan) = errand();
    for expected in [Action::Walk, Action::Buy] {
        assert!(!plan.is_finished());
        assert_eq!(plan.remaining().next(), plan.current());
        assert_eq!(domain.action(plan.current().unwrap()), &expected);
        plan.advance();
    }
    let finished = plan;
    plan.advance();
    assert_eq!(plan, finished);
    assert!(plan.is_finished());
    assert_eq!(plan.current(), None);
    assert_eq!((plan.steps().len(), plan.remaining().len()), (2, 0));
}

#[test]
fn an_expected_effect_enables_a_later_step_but_never_reaches_the_real_state() {
    let (domain, plan) = errand();
    let [walk, buy] = Vec::from_iter(plan.steps()).try_into().unwrap();

    let mut shopper = AT_HOME;
    domain.apply_effects(walk, &mut shopper);
    assert_eq!(shopper, Shopper { stamina: 4, ..AT_HOME });
    assert_eq!(domain.unmet_condition(buy, &shopper), Some("at the shop"));
}

#[test]
fn the_first_unmet_condition_is_named() {
    let (domain, plan) = errand();
    let unmet = |at_shop, coins| {
        domain.unmet_condition(plan.steps().nth(1).unwrap(), &Shopper { at_shop, coins, ..AT_HOME })
    };
    assert_eq!(unmet(false, 0), Some("at the shop"));
    assert_eq!(unmet(true, 0), Some("has a coin"));
    assert_eq!(unmet(true, 1), None);
}

#[test]
fn plans_are_equal_when_their_steps_and_progress_are() {
    let (_, plan) = errand();
    let (_, mut other) = errand();
    let plans = HashSet::from([plan]);
    assert!(plans.contains(&other));
    other.advance();
    assert!(!plans.contains(&other));
}

#[test]
fn a_plan_takes_64_bytes() {
    assert_eq!(size_of::<Plan>(), 64);
}

#[test]
#[should_panic(expected = "use a plan only with the domain that made it")]
fn a_step_beyond_the_domain_panics_with_advice() {
    let (_, plan) = errand();
    let other = Domain::<(), ()>::builder().primitive(Primitive::new("idle", ())).build("idle");
    other.unwrap().action(plan.current().unwrap());
}

#[test]
fn each_kind_of_effect_reaches_the_real_state_at_its_own_time() {
    let act = step("act")
        .expected_effect(|flags| *flags += 1)
        .effect(|flags| *flags += 10)
        .permanent_effect(|flags| *flags += 100);
    let domain = Domain::builder()
        .compound(sequence("root", &["act", "act", "check"]))
        .primitive(act)
        .primitive(step("check").condition("saw all three twice", |flags| *flags == 222))
        .build("root")
        .unwrap();
    let mut flags = 0;
    let plan = plan(&domain, flags);
    domain.commit(&plan, &mut flags);
    assert_eq!(flags, 200);
    domain.apply_effects(plan.current().unwrap(), &mut flags);
    assert_eq!(flags, 210);
}

#[test]
fn a_step_that_would_be_stopped_at_once_is_not_planned() {
    let sunbathe = step("sunbathe").executing_condition("sunny", |sunny| *sunny);
    let domain = Domain::builder().primitive(sunbathe).build("sunbathe").unwrap();
    assert_eq!(Planner::new().plan(&domain, &false, 0), Err(PlanError::NoPlan));

    let step = plan(&domain, true).current().unwrap();
    assert_eq!(domain.unmet_executing_condition(step, &true), None);
    assert_eq!(domain.unmet_executing_condition(step, &false), Some("sunny"));
    assert_eq!(domain.unmet_condition(step, &false), None);
}

#[test]
fn actions_are_listed_by_name() {
    let (domain, _) = errand();
    assert_eq!(Vec::from_iter(domain.actions()), [("buy", &Action::Buy), ("walk", &Action::Walk)]);
}

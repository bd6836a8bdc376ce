//! Carrying out a plan against the real state.

use std::collections::HashSet;

use throng_htn::{Compound, Domain, Method, Plan, Planner, Primitive};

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
    let plan = Planner::new().plan(&domain, &AT_HOME).unwrap();
    (domain, plan)
}

#[test]
fn a_plan_yields_each_action_once_and_then_stays_finished() {
    let (domain, mut plan) = errand();
    for expected in [Action::Walk, Action::Buy] {
        assert!(!plan.is_finished());
        assert_eq!(domain.action(plan.current().unwrap()), &expected);
        plan.advance();
    }
    let finished = plan;
    plan.advance();
    assert_eq!(plan, finished);
    assert!(plan.is_finished());
    assert_eq!(plan.current(), None);
}

#[test]
fn an_expected_effect_enables_a_later_step_but_never_reaches_the_real_state() {
    let (domain, plan) = errand();
    let [walk, buy] = plan.steps().try_into().unwrap();

    let mut shopper = AT_HOME;
    domain.apply_effects(walk, &mut shopper);
    assert_eq!(shopper, Shopper { stamina: 4, ..AT_HOME });
    assert_eq!(domain.unmet_condition(buy, &shopper), Some("at the shop"));
}

#[test]
fn the_first_unmet_condition_is_named() {
    let (domain, plan) = errand();
    let unmet = |at_shop, coins| {
        domain.unmet_condition(plan.steps()[1], &Shopper { at_shop, coins, ..AT_HOME })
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
fn a_plan_takes_32_bytes() {
    assert_eq!(size_of::<Plan>(), 32);
}

#[test]
#[should_panic(expected = "use a plan only with the domain that made it")]
fn a_step_beyond_the_domain_panics_with_advice() {
    let (_, plan) = errand();
    let other = Domain::<(), ()>::builder().primitive(Primitive::new("idle", ())).build("idle");
    other.unwrap().action(plan.steps()[1]);
}

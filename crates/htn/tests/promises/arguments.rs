//! Tasks that are called with a value.

use throng_htn::{Compound, Domain, Method, Plan, PlanError, Planner, Primitive};

use crate::used_up;

#[derive(Clone, Copy)]
struct Traveller {
    at: u32,
    cash: u32,
    goal: u32,
}

fn fare(traveller: &Traveller, to: u32) -> u32 {
    3 + traveller.at.abs_diff(to)
}

fn travel(traveller: Traveller) -> Result<Vec<(&'static str, u32)>, PlanError> {
    let action = |name| Primitive::<Traveller, _, u32>::new(name, name);
    let travel = Compound::<Traveller, u32>::new("travel")
        .method(Method::new("stay").condition_with("there", |it: &Traveller, to| it.at == to))
        .method(
            Method::new("on foot")
                .condition_with("near", |it: &Traveller, to| it.at.abs_diff(to) <= 2)
                .subtasks(["walk"]),
        )
        .method(Method::new("by taxi").subtask_with("pay", fare).subtasks(["ride"]));
    let trip = Method::new("only").subtask_with("travel", |it: &Traveller, _| it.goal);
    let pay = action("pay")
        .condition_with("has the fare", |it, fare| it.cash >= fare)
        .effect_with(|it, fare| it.cash -= fare);
    let domain = Domain::builder()
        .compound(Compound::new("trip").method(trip))
        .compound(travel)
        .primitive(action("walk"))
        .primitive(action("ride"))
        .primitive(pay)
        .build("trip")
        .unwrap();
    let plan = Planner::new().plan(&domain, &traveller, 0)?;
    Ok(plan.steps().map(|step| (*domain.action(step), step.argument)).collect())
}

#[test]
fn a_traveller_walks_if_near_and_else_rides_if_cash_covers_the_fare() {
    let from_one = |goal, cash| travel(Traveller { at: 1, cash, goal });
    assert_eq!(from_one(1, 0), Ok(vec![]));
    assert_eq!(from_one(3, 0), Ok(vec![("walk", 3)]));
    assert_eq!(from_one(4, 6), Ok(vec![("pay", 6), ("ride", 4)]));
    assert_eq!(from_one(4, 5), Err(PlanError::NoPlan));
}

#[test]
fn an_argument_is_computed_when_its_subtask_is_reached_and_outlives_a_pause() {
    let count = Method::new("only")
        .subtasks(["add"])
        .subtask_with("add", |total, _| total + 1)
        .pause()
        .subtasks(["add"])
        .subtask_with("count", |_, amount| amount + 1);
    let root = Method::new("only").subtasks(["add"]).subtask_with("count", |_, _| 5);
    let domain = Domain::<u32, (), u32>::builder()
        .compound(Compound::new("root").method(root))
        .compound(Compound::new("count").method(count))
        .primitive(Primitive::new("add", ()).effect_with(|total, amount| *total += amount))
        .build("root")
        .unwrap();

    let mut planner = Planner::new();
    let first = planner.plan(&domain, &10, 0).unwrap();
    let second = planner.resume(&domain, &100, 0, &used_up(first)).unwrap();
    let arguments = [first, second].map(|plan| Vec::from_iter(plan.steps().map(|it| it.argument)));
    assert_eq!(arguments, [[0, 5, 16], [5, 6, 112]]);
}

#[test]
fn a_plan_with_converted_arguments_equals_one_made_with_them() {
    fn plan<Argument: Copy + Default + Send + Sync + 'static>(to: Argument) -> Plan<Argument> {
        let method = Method::new("only").subtask_with("walk", move |_, _| to);
        let domain = Domain::builder()
            .compound(Compound::new("trip").method(method))
            .primitive(Primitive::new("walk", ()));
        Planner::new().plan(&domain.build("trip").unwrap(), &(), 0).unwrap()
    }
    assert_eq!(plan(7_u8).map_arguments(|to| i64::from(to) - 9), plan(-2_i64));
}

//! The planner's promises, each on a small domain.

mod arguments;
mod building;
mod conditions;
mod driving;
mod execution;
mod explaining;
mod long_plans;
mod pauses;
mod planning;
mod replanning;
mod saving;
mod selectors;
mod slots;

use throng_htn::{Compound, Domain, DomainBuilder, Method, Plan, Planner, Primitive};

fn step<State>(name: &str) -> Primitive<State, ()> {
    Primitive::new(name, ())
}

/// A builder with primitive tasks that have no conditions and no effects.
fn with_steps<State>(names: &[&str]) -> DomainBuilder<State, ()> {
    names.iter().fold(Domain::builder(), |builder, name| builder.primitive(step(name)))
}

/// A method written as its subtasks, with `|` for a pause.
fn doing<State>(name: &str, subtasks: &[&str]) -> Method<State> {
    subtasks.iter().fold(Method::new(name), |method, &subtask| match subtask {
        "|" => method.pause(),
        _ => method.subtasks([subtask]),
    })
}

/// A method that applies when the state has all the bits of `flags`.
fn when(flags: u32, name: &str, subtasks: &[&str]) -> Method<u32> {
    doing(name, subtasks).condition("flags set", move |state| state & flags == flags)
}

/// A compound task with one method.
fn sequence<State>(name: &str, subtasks: &[&str]) -> Compound<State> {
    Compound::new(name).method(doing("only", subtasks))
}

fn names<'a, State>(domain: &'a Domain<State, ()>, plan: &Plan) -> Vec<&'a str> {
    plan.steps().map(|step| domain.name(step)).collect()
}

#[track_caller]
fn plan<State: Clone>(domain: &Domain<State, ()>, state: State) -> Plan {
    Planner::new().plan(domain, &state, 0).unwrap()
}

#[track_caller]
fn check<State: Clone>(domain: &Domain<State, ()>, state: State, expected: &[&str]) {
    assert_eq!(names(domain, &plan(domain, state)), expected);
}

/// The plan once all its steps are done.
fn used_up<Argument: Copy>(mut plan: Plan<Argument>) -> Plan<Argument> {
    while plan.current().is_some() {
        plan.advance();
    }
    plan
}

#[track_caller]
fn resumed<State: Clone>(domain: &Domain<State, ()>, state: State, plan: Plan) -> Plan {
    Planner::new().resume(domain, &state, 0, &used_up(plan)).unwrap()
}

/// The steps of the plan that replaces `running`, if one does.
#[track_caller]
fn replacement<'a>(
    domain: &'a Domain<u32, ()>,
    state: u32,
    running: &Plan,
) -> Option<Vec<&'a str>> {
    Planner::new().replan(domain, &state, 0, running).unwrap().map(|plan| names(domain, &plan))
}

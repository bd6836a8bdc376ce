//! Which plan the planner finds, and what it reports when it finds none.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;

use throng_htn::{Compound, Domain, Limits, Method, PlanError, Planner, Primitive};

use crate::{check, step, with_steps};

/// The state says whether an enemy is visible.
fn guard() -> Domain<bool, ()> {
    let fight = Method::new("fight")
        .condition("enemy visible", |visible| *visible)
        .subtasks(["approach", "strike"]);
    let patrol = Method::new("patrol").subtasks(["choose post", "walk", "inspect"]);
    with_steps(&["approach", "strike", "choose post", "walk", "inspect"])
        .compound(Compound::new("guard").method(fight).method(patrol))
        .build("guard")
        .unwrap()
}

/// The state says whether the agent holds a weapon.
fn attacker(take: Primitive<bool, ()>) -> Domain<bool, ()> {
    let armed = Method::new("armed").condition("has weapon", |armed| *armed).subtasks(["strike"]);
    let unarmed = Method::new("unarmed").subtasks(["find", "walk", "take", "attack"]);
    Domain::builder()
        .compound(Compound::new("attack").method(armed).method(unarmed))
        .primitive(step("strike"))
        .primitive(step("find"))
        .primitive(step("walk"))
        .primitive(take)
        .build("attack")
        .unwrap()
}

/// From state `n`, plans `n` steps at a depth of `n + 1`, with `2n + 2` steps of work.
fn countdown() -> Domain<u32, ()> {
    let more = Method::new("more").condition("above zero", |n| *n > 0).subtasks(["tick", "count"]);
    Domain::builder()
        .compound(Compound::new("count").method(more).method(Method::new("done")))
        .primitive(step("tick").effect(|n| *n -= 1))
        .build("count")
        .unwrap()
}

#[test]
fn methods_are_tried_in_order() {
    check(&guard(), true, &["approach", "strike"]);
    check(&guard(), false, &["choose post", "walk", "inspect"]);
}

#[test]
fn recursion_ends_once_an_effect_satisfies_an_earlier_method() {
    let domain = attacker(step("take").effect(|armed| *armed = true));
    check(&domain, true, &["strike"]);
    check(&domain, false, &["find", "walk", "take", "strike"]);
}

#[test]
fn endless_recursion_reports_the_depth_limit_and_names_the_task() {
    let error = Planner::new().plan(&attacker(step("take")), &false, 0).unwrap_err();
    assert_eq!(error, PlanError::DepthLimit { task: "attack".into(), limit: 512 });
    assert!(error.to_string().contains("`attack` is nested beyond the depth limit of 512"));
}

#[test]
fn the_greatest_depth_does_not_overflow_the_call_stack() {
    let domain = Domain::<(), ()>::builder()
        .compound(
            Compound::new("loop")
                .method(Method::new("again").subtasks(["loop"]))
                .method(Method::new("stop")),
        )
        .build("loop")
        .unwrap();
    let mut planner = Planner::with_limits(Limits::new(u16::MAX, u16::MAX));
    assert_eq!(
        planner.plan(&domain, &(), 0),
        Err(PlanError::DepthLimit { task: "loop".into(), limit: u16::MAX })
    );
}

#[test]
fn a_failed_decomposition_leaves_no_effect_or_step_behind() {
    let root = Compound::new("root")
        .method(Method::new("doomed").subtasks(["spend", "impossible"]))
        .method(Method::new("thrifty").subtasks(["count savings"]));
    let domain = Domain::builder()
        .compound(root)
        .primitive(step("spend").effect(|coins| *coins -= 1).expected_effect(|coins| *coins -= 2))
        .primitive(step("impossible").condition("never", |_| false))
        .primitive(step("count savings").condition("untouched", |coins| *coins == 10))
        .build("root")
        .unwrap();
    check(&domain, 10, &["count savings"]);
}

#[test]
fn backtracking_returns_to_an_earlier_sibling() {
    let put = Compound::new("put")
        .method(Method::new("zero").subtasks(["set 0"]))
        .method(Method::new("one").subtasks(["set 1"]));
    let domain = Domain::builder()
        .compound(Compound::new("root").method(Method::new("only").subtasks(["put", "need 1"])))
        .compound(put)
        .primitive(step("set 0").effect(|value| *value = 0))
        .primitive(step("set 1").effect(|value| *value = 1))
        .primitive(step("need 1").condition("is 1", |value| *value == 1))
        .build("root")
        .unwrap();
    check(&domain, 7, &["set 1", "need 1"]);
}

#[test]
fn an_empty_plan_is_a_success() {
    let plan = Planner::new().plan(&countdown(), &0, 0).unwrap();
    assert_eq!(plan.steps().len(), 0);
    assert!(plan.is_finished());
}

#[test]
fn a_search_may_use_its_limits_in_full_but_no_more() {
    let domain = countdown();
    let plan = |depth, steps| {
        let mut planner = Planner::with_limits(Limits::new(depth, steps));
        (planner.plan(&domain, &3, 0).map(|plan| plan.steps().len()), planner.work())
    };
    // Each of the three rounds tries a method and `tick`; the end tries both methods.
    assert_eq!(plan(4, 8), (Ok(3), 8));
    assert_eq!(plan(3, 8), (Err(PlanError::DepthLimit { task: "count".into(), limit: 3 }), 6));
    assert_eq!(plan(4, 7), (Err(PlanError::StepLimit { task: "count".into(), limit: 7 }), 7));
    assert_eq!(plan(4, 5), (Err(PlanError::StepLimit { task: "tick".into(), limit: 5 }), 5));
}

#[test]
fn an_overlong_branch_that_fails_gives_way_to_a_short_one() {
    let root = Compound::new("root")
        .method(Method::new("long").subtasks(["walk"; 30]).subtasks(["impossible"]))
        .method(Method::new("short").subtasks(["walk"]));
    let domain = Domain::builder()
        .compound(root)
        .primitive(step("walk"))
        .primitive(step("impossible").condition("never", |_| false))
        .build("root")
        .unwrap();
    check(&domain, (), &["walk"]);
}

#[test]
fn a_panic_in_an_effect_does_not_affect_the_next_search() {
    let faulty = attacker(step("take").effect(|_| panic!("faulty effect")));
    let mut planner = Planner::new();
    let panic = catch_unwind(AssertUnwindSafe(|| planner.plan(&faulty, &false, 0))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&"faulty effect"));

    let mut fresh = Planner::new();
    assert_eq!(planner.plan(&guard(), &true, 0), fresh.plan(&guard(), &true, 0));
    assert_eq!(planner.work(), fresh.work());
}

#[test]
fn threads_that_share_a_domain_get_the_same_plan() {
    let domain = Arc::new(guard());
    let expected = Planner::new().plan(&domain, &false, 0);
    let workers = [(); 4].map(|()| {
        let (domain, mut planner) = (domain.clone(), Planner::new());
        thread::spawn(move || planner.plan(&domain, &false, 0))
    });
    for worker in workers {
        assert_eq!(worker.join().unwrap(), expected);
    }
}

#[test]
fn the_work_bound_counts_every_method_or_is_the_step_limit() {
    let mut planner = Planner::new();
    planner.plan(&guard(), &false, 0).unwrap();
    assert_eq!(planner.work(), 5);
    // The bound does not know that a fight, once chosen, cannot fail.
    assert_eq!(guard().max_work(Limits::default()), 7);
    assert_eq!(guard().max_work(Limits::new(4, 3)), 3);
    assert_eq!(countdown().max_work(Limits::default()), 4096);
}

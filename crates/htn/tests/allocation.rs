//! Planning allocates nothing, from a planner's first search on and whatever the outcome.
//!
//! Using `allocation_counter` replaces the global allocator, hence a test binary of its own.

use allocation_counter::measure;
use throng_htn::{Compound, Domain, Limits, Method, PlanError, Planner, Primitive};

/// Chooses `length` bits, zeros first, until they spell `secret`.
#[derive(Clone)]
struct Lock {
    length: u32,
    guess: u32,
    secret: u32,
}

fn lock_picking() -> Domain<Lock, ()> {
    let bit = |name, value| {
        Primitive::new(name, ())
            .condition("bits left", |lock: &Lock| lock.length > 0)
            .effect(|lock| lock.length -= 1)
            .effect(move |lock| lock.guess = lock.guess << 1 | value)
    };
    let open = Method::new("open")
        .condition("no bits left", |lock: &Lock| lock.length == 0)
        .condition("right guess", |lock| lock.guess == lock.secret);
    let pick = Compound::new("pick")
        .method(open)
        .method(Method::new("try zero").subtasks(["zero", "pick"]))
        .method(Method::new("try one").subtasks(["one", "pick"]));
    Domain::builder()
        .compound(pick)
        .primitive(bit("zero", 0))
        .primitive(bit("one", 1))
        .build("pick")
        .unwrap()
}

#[track_caller]
fn without_allocating<T>(run: impl FnOnce() -> T) -> T {
    let mut result = None;
    assert_eq!(measure(|| result = Some(run())).count_total, 0);
    result.unwrap()
}

#[test]
fn the_counter_sees_a_planner_reserve_its_memory() {
    let reserved = measure(|| drop(std::hint::black_box(Planner::<Lock>::new())));
    assert!(reserved.count_total > 0);
}

#[test]
fn no_outcome_of_planning_allocates() {
    let domain = lock_picking();
    let plan = |length, secret| {
        let mut planner = Planner::new();
        without_allocating(|| planner.plan(&domain, &Lock { length, guess: 0, secret }, 0))
    };
    assert_eq!(plan(5, 0b11011).unwrap().steps().len(), 5);
    assert_eq!(plan(3, 0b1000), Err(PlanError::NoPlan));
    assert!(matches!(plan(600, 0), Err(PlanError::DepthLimit { .. })));
    assert!(matches!(plan(12, 0xfff), Err(PlanError::StepLimit { .. })));
    assert_eq!(plan(26, 0).unwrap().steps().len(), 24);
}

#[test]
fn a_search_that_leaves_a_choice_at_every_step_does_not_allocate() {
    let recurse = Compound::new("recurse")
        .method(Method::new("again").subtasks(["recurse"]))
        .method(Method::new("stop"));
    let domain = Domain::<u64, ()>::builder().compound(recurse).build("recurse").unwrap();
    let mut planner = Planner::with_limits(Limits::new(u16::MAX, 500));
    let result = without_allocating(|| planner.plan(&domain, &0, 0));
    assert_eq!(result, Err(PlanError::StepLimit { task: "recurse".into(), limit: 500 }));
}

#[test]
fn carrying_out_a_plan_does_not_allocate() {
    let domain = lock_picking();
    let mut lock = Lock { length: 3, guess: 0, secret: 0b101 };
    let mut plan = Planner::new().plan(&domain, &lock, 0).unwrap();
    without_allocating(|| {
        while let Some(step) = plan.current() {
            assert_eq!(domain.unmet_condition(step, &lock), None);
            assert_eq!(domain.unmet_method_condition(&plan, &lock), None);
            assert_eq!(domain.broken_condition(&plan, &lock, &lock), None);
            domain.apply_effects(step, &mut lock);
            plan.advance();
        }
    });
    assert_eq!(lock.guess, 0b101);
}

#[test]
fn replanning_and_resuming_do_not_allocate() {
    let pace = |method: Method<u8, u8>| method.subtask_with("walk", |_, pace| pace + 1);
    let patrol = Compound::new("patrol")
        .method(Method::new("flee").condition("alarm", |alarm| *alarm > 0).subtasks(["walk"]))
        .method(Method::new("round").subtasks(["route"]).pause().subtasks(["patrol"]));
    let route = Compound::random("route")
        .method(pace(Method::new("direct")))
        .method(Method::new("scenic").subtasks(["gait"]));
    let domain = Domain::builder()
        .compound(patrol)
        .compound(route)
        .compound(Compound::utility("gait").method(pace(Method::new("stroll")).score(|_| 1)))
        .primitive(Primitive::new("walk", ()))
        .build("patrol")
        .unwrap();
    let mut planner = Planner::with_limits(Limits::new(4, 6));
    without_allocating(|| {
        let mut plan = planner.plan(&domain, &0, 0).unwrap();
        for seed in 0..20 {
            assert_eq!(planner.replan(&domain, &0, seed, &plan), Ok(None));
            assert!(planner.replan(&domain, &1, seed, &plan).unwrap().is_some());
            domain.commit(&plan, &mut 0);
            plan.advance();
            plan = planner.resume(&domain, &0, seed, &plan).unwrap();
        }
    });
}

//! A plan lasts while its reasons do, and one that keeps failing is tried ever less often.

use npc_sim::htn::{Compound, Limits, Primitive};
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

#[test]
fn a_plan_ends_when_the_world_breaks_a_condition_of_any_method_around_its_step() {
    for (facts, expected) in
        [([0, 7, 1, 0], vec![2]), ([1, 8, 1, 0], vec![1]), ([1, 7, 0, 5], vec![])]
    {
        let fetch = always("there")
            .condition_with("the parcel is there", |facts, column| facts[1] == i32::from(column))
            .start_condition("it is dry", |facts| facts[2] == 1);
        let tasks = domain()
            .compound(Compound::new("fetch").method(fetch.subtasks(["walk"])))
            .primitive(step("walk", 1, 99))
            .primitive(step("loaf", 2, 99));
        let deliver = when("on duty", 0).subtask_with("fetch", |facts, _| facts[1] as u8);
        let mut sim =
            thinker(informed(rules_of(tasks, [deliver, always("off duty").subtasks(["loaf"])])));
        *sim.globals_mut() = [1, 7, 1, 0];
        assert_eq!(starts(&run(&mut sim, 5)), [1]);
        *sim.globals_mut() = facts;
        assert_eq!(starts(&run(&mut sim, 2)), expected, "{facts:?}");
    }
}

#[test]
fn a_method_whose_condition_broke_during_an_earlier_step_is_not_begun() {
    let tasks = domain()
        .compound(Compound::new("job").method(when("open", 0).subtasks(["work"])))
        .primitive(step("walk", 1, 9))
        .primitive(step("work", 2, 9));
    let methods = [always("try").subtasks(["walk", "job"]), always("loaf").subtasks(["wait"])];
    let mut sim = thinker(informed(rules_of(tasks, methods)));
    sim.globals_mut()[0] = 1;
    let mut events = run(&mut sim, 3);
    sim.globals_mut()[0] = 0;
    events.extend(run(&mut sim, 30));
    assert_eq!(starts(&events), [1]);
}

#[test]
fn a_condition_that_the_plan_ends_by_restoring_a_need_does_not_end_the_plan() {
    for (alarm_at, expected) in [(u64::MAX, vec![1, 2, 3]), (5, vec![1])] {
        let eat = task("eat", probe(1, 5, Slots::LEGS).restoring(FOOD, Need::FULL))
            .effect(|facts| facts[3] += 1);
        let tasks =
            domain().primitive(eat).primitive(step("wash", 2, 40)).primitive(step("dry", 3, 1));
        let dine = when("hungry", 0)
            .condition("calm", |facts| facts[1] == 0)
            .subtasks(["eat", "wash", "dry"]);
        let rules =
            rules_of(tasks, [dine, always("loaf").subtasks(["wait"])]).sensor(move |it, facts| {
                facts[0] = (it.me().need(FOOD) < Need::FULL / 2).into();
                facts[1] = (it.tick() >= alarm_at).into();
            });
        let mut sim = thinker(rules);
        sim.set_need(id(0), FOOD, 0).unwrap();
        assert_eq!((starts(&run(&mut sim, 60)), agent(&sim, 0).facts[3]), (expected, 1));
    }
}

#[test]
fn a_plan_of_many_steps_is_carried_out_whole() {
    let tasks = domain().primitive(step("lift", 1, 1).effect(|facts| facts[0] += 1));
    let done = always("done").condition("all moved", |facts| facts[0] == 164).subtasks(["wait"]);
    let mut sim = thinker(rules_of(tasks, [done, always("one more").subtasks(["lift", "live"])]));
    assert_eq!(starts(&run(&mut sim, 400)).len(), 164);
    assert_eq!(sim.counters().cancellations, 0);
}

#[test]
fn the_rules_can_raise_the_limits_that_a_plan_runs_into() {
    let rules = || {
        let tasks = domain().primitive(step("lift", 1, 1).effect(|facts| facts[0] += 1));
        let done = always("done").condition("all moved", |facts| facts[0] == 600);
        rules_of(tasks, [done.subtasks(["wait"]), always("one more").subtasks(["lift", "live"])])
    };
    let mut sim = thinker(rules());
    let events = run(&mut sim, 60);
    let EventKind::PlanFailed { cause, .. } = &events[0].kind else { panic!("{events:?}") };
    assert!(cause.ends_with("raise the limit with `Rules::plan_limits`"), "{cause}");
    assert_eq!(sim.audit(seconds(1)).looping, 1);

    let mut raised = thinker(rules().plan_limits(Limits::new(1000, 4096)));
    assert_eq!(starts(&run(&mut raised, 1400)).len(), 600);
    assert_eq!(raised.restore(&sim.snapshot()), Err(Error::OtherRules));
}

/// How often the first step of a plan starts in 600 ticks, while `meddle` is called before each.
fn tries(rules: Rules<Lab>, meddle: impl Fn(&mut Sim)) -> usize {
    let mut sim = thinker(rules);
    sim.set_open(cell(5, 5), false).unwrap();
    let tick = |_| {
        meddle(&mut sim);
        starts(&run(&mut sim, 1)).len()
    };
    (0..600).map(tick).sum()
}

fn doomed() -> [Step; 5] {
    let blocked = || Operator::request(|_, _, _| Some(Request::go_to(cell(5, 5))));
    [
        step("begin", 1, 1).expected_effect(|facts| facts[0] = 1),
        Primitive::new("blocked", blocked()),
        Primitive::new("counts", blocked().on_failure(|facts, _| facts[1] += 1)),
        Primitive::new("declines", Operator::request(|_, _, _| None::<Request<GoTo>>)),
        step("unmet", 2, 1).condition("begun", |facts| facts[0] == 1),
    ]
}

#[test]
fn a_plan_backs_off_whichever_step_fails_and_however_it_does() {
    for (last, most) in [("blocked", 11), ("declines", 11), ("counts", 24), ("unmet", 24)] {
        let whole = routine(doomed(), ["begin", last]);
        let in_parts = always("in parts").subtasks(["begin"]).pause().subtasks([last]);
        let in_parts =
            rules_of(doomed().into_iter().fold(domain(), Builder::primitive), [in_parts]);
        for tries in [whole, in_parts].map(|rules| tries(rules, |_| {})) {
            assert!((9..=most).contains(&tries), "{tries} tries with `{last}`");
        }
    }
}

#[test]
fn a_world_that_changes_in_every_tick_does_not_undo_the_back_off() {
    let tries = tries(routine(doomed(), ["begin", "blocked"]), |sim| {
        let site = seat(sim, 1, 1);
        sim.remove_site(site).unwrap();
    });
    assert!((15..=26).contains(&tries), "{tries}");
}

#[test]
fn an_operator_that_waits_for_another_agent_notices_it_soon() {
    let greet = Operator::request(|it: &Situation<Lab>, _, _| {
        (it.other(id(1))?.cell() == cell(1, 0)).then(|| probe(1, 99, Slots::LEGS))
    });
    let mut sim = thinker(routine([Primitive::new("greet", greet)], ["greet"]));
    create(&mut sim, 1, PUPPET, (2, 0));
    run(&mut sim, 1100);
    sim.order(id(1), Request::go_to(cell(1, 0))).unwrap();
    assert_eq!(starts(&run(&mut sim, 45)), [1]);
}

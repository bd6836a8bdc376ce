//! Agents sense, plan, and carry their plans out.

use std::time::Duration;

use npc_sim::htn::{Compound, Primitive};
use npc_sim::*;

use crate::harness::*;
use crate::thinkers::*;

const CANCELLED: Status = Status::Ended(Outcome::Cancelled);

#[test]
fn each_kind_of_effect_reaches_the_facts_at_its_own_time_or_never() {
    let work = step("work", 1, 5)
        .permanent_effect(|facts| facts[0] += 1)
        .effect(|facts| facts[1] += 1)
        .expected_effect(|facts| facts[2] += 1);
    let spoil = step("spoil", 2, 1).permanent_effect(|facts| facts[3] += 1);
    let never = step("never", 3, 1).condition("no", |_| false);
    let methods = [
        always("dead end").subtasks(["spoil", "never"]),
        always("work").subtasks(["work", "wait"]),
    ];
    let tasks = domain().primitive(work).primitive(spoil).primitive(never);
    let mut sim = thinker(rules_of(tasks, methods));
    run(&mut sim, 3);
    assert_eq!(agent(&sim, 0).facts, [1, 0, 0, 0]);
    run(&mut sim, 60);
    assert_eq!(agent(&sim, 0).facts, [1, 1, 0, 0]);
}

#[test]
fn a_step_that_relies_on_an_expected_effect_starts_only_if_a_sensor_confirms_it() {
    for (shop, expected) in [(cell(2, 0), vec![1]), (cell(5, 5), vec![])] {
        let walk = Operator::request(|_, _, _| Some(Request::go_to(cell(2, 0))));
        let tasks = domain()
            .primitive(
                Primitive::new("walk", walk).expected_effect(|facts: &mut Numbers| facts[0] = 1),
            )
            .primitive(step("buy", 1, 1).condition("at the shop", |facts| facts[0] == 1));
        let shopping = always("shop").subtasks(["walk", "buy", "wait"]);
        let rules = rules_of(tasks, [shopping])
            .sensor(move |it, facts| facts[0] = (it.me().cell() == shop).into());
        let mut sim = thinker(rules);
        assert_eq!(starts(&run(&mut sim, 28)), expected);
        assert_eq!(sim.counters().plans == 1, !expected.is_empty());
    }
}

#[test]
fn a_running_plan_gives_way_only_to_one_of_higher_priority() {
    let tasks = domain()
        .primitive(step("high", 0, 99))
        .primitive(step("middle", 1, 99))
        .primitive(step("low", 2, 99));
    let methods = [("high", 0), ("middle", 1), ("low", 2)];
    let mut sim = thinker(rules_of(tasks, methods.map(|(it, fact)| when(it, fact).subtasks([it]))));
    let mut starts_after = |facts| {
        sim.set_facts(id(0), facts).unwrap();
        starts(&run(&mut sim, 5))
    };
    assert_eq!(starts_after([0, 1, 0, 0]), [1]);
    assert_eq!(starts_after([0, 1, 0, 9]), [0_u32; 0], "an equal plan");
    assert_eq!(starts_after([0, 1, 1, 0]), [0_u32; 0], "a lower plan");
    assert_eq!(starts_after([1, 1, 1, 0]), [0]);
    assert_eq!((sim.counters().replans, sim.counters().cancellations), (1, 1));
}

#[test]
fn neither_own_effects_nor_facts_that_are_not_watched_cause_a_replan() {
    let tasks = domain()
        .primitive(step("earn", 1, 1).effect(|facts| facts[0] = 1))
        .primitive(step("toil", 2, 999))
        .watch("wealth", |facts| facts[0]);
    let methods = [when("rich", 0).subtasks(["wait"]), always("poor").subtasks(["earn", "toil"])];
    let mut sim = thinker(rules_of(tasks, methods).sensor(|_, facts| facts[1] += 1));
    assert_eq!(starts(&run(&mut sim, 5)), [1, 2]);
    let work = sim.counters().plan_work;
    run(&mut sim, 60);
    assert_eq!(agent(&sim, 0).facts, [1, 5, 0, 0], "one sensing to plan, and one in 15 ticks");
    assert_eq!(sim.counters().plan_work, work);
}

#[test]
fn a_failed_executing_condition_stops_the_step_in_that_tick() {
    let study = step("study", 1, 99).executing_condition("no bell", |facts| facts[0] == 0);
    let methods = [always("study").subtasks(["study"]), always("leave").subtasks(["leave"])];
    let rules = rules_of(domain().primitive(study).primitive(step("leave", 2, 99)), methods);
    let mut sim = thinker(rules.sensor(|it, facts| facts[0] = it.globals()[0]));
    let mut events = run(&mut sim, 3);
    sim.globals_mut()[0] = 1;
    events.extend(run(&mut sim, 2));
    let stop = Call::Stop(1, CANCELLED);
    let expected = [(2, Call::Start(1)), (3, Call::Tick(1)), (4, stop), (5, Call::Start(2))];
    assert_eq!(calls(&events), expected);
}

#[test]
fn nested_pauses_are_planned_piece_by_piece() {
    let names = ["1", "2", "3", "4", "5", "6", "7"];
    let steps = names.into_iter().zip(1..).map(|(name, label)| step(name, label, 1));
    let choice = Compound::new("choice")
        .method(always("first").subtasks(["1"]).pause().subtasks(["2"]))
        .method(always("second").subtasks(["3"]));
    let inner = Compound::new("inner").method(always("it").subtasks(["5"]).pause().subtasks(["6"]));
    let tasks = steps.fold(domain(), Builder::primitive).compound(choice).compound(inner);
    let all = always("all").subtasks(["choice", "4", "inner", "7", "wait"]);
    let mut sim = thinker(rules_of(tasks, [all]));
    let mut steps_and_plans = Vec::new();
    for _ in 0..30 {
        let plans = sim.counters().plans;
        steps_and_plans.extend(starts(&run(&mut sim, 1)).into_iter().map(|label| (label, plans)));
    }
    assert_eq!(steps_and_plans, [(1, 1), (2, 2), (4, 2), (5, 2), (6, 3), (7, 3)]);
}

#[test]
fn an_order_suspends_the_task_and_the_plan_goes_on_afterwards() {
    let tasks = domain().primitive(step("first", 1, 5)).primitive(step("second", 2, 99));
    let mut sim = thinker(rules_of(tasks, [always("both").subtasks(["first", "second"])]));
    let mut events = run(&mut sim, 3);
    sim.order(id(0), probe(9, 3, Slots::LEGS)).unwrap();
    events.extend(run(&mut sim, 20));
    assert_eq!((starts(&events), sim.counters().plans), (vec![1, 9, 1, 2], 1));
}

fn diner(learn: fn(&mut Numbers, Failure)) -> Sim {
    let seat = SiteChoice::AnyNear(SiteKind::SEAT, 9);
    let sit = Operator::request(move |_, _, _| Some(Request::sit(seat, Duration::MAX)));
    let tasks = domain().primitive(Primitive::new("sit", sit.on_failure(learn)));
    let methods = [when("gave up", 0).subtasks(["wait"]), always("dine").subtasks(["sit"])];
    thinker(rules_of(tasks, methods))
}

#[test]
fn an_agent_learns_from_a_failure() {
    let mut sim = diner(|facts, failure| facts[0] = (failure == Failure::NoSite).into());
    run(&mut sim, 50);
    assert_eq!((agent(&sim, 0).facts[0], sim.counters().requests), (1, 1));
}

#[test]
fn an_agent_that_learns_nothing_backs_off_until_the_world_changes_and_then_forgives() {
    let mut sim = without_bodies(diner(|_, _| {}));
    run(&mut sim, 300);
    assert!((5..12).contains(&sim.counters().requests), "{:?}", sim.counters());
    assert!(
        sim.explain(id(0)).unwrap().contains("Its last task failed: there is no site of that kind")
    );
    let seat = sim.add_site(Site::new(SiteKind::SEAT, cell(0, 0))).unwrap();
    run(&mut sim, 4);
    assert_eq!(agent(&sim, 0).animation, Animation::SIT);

    // The sitting never succeeds, yet it ends the run of setbacks.
    let request = sim.intents(id(0)).unwrap().next().unwrap().request;
    sim.cancel(id(0), request).unwrap();
    sim.create(AgentSpec::new(id(1), PUPPET).at(cell(0, 0))).unwrap();
    sim.order(id(1), Request::sit(seat, Duration::from_millis(100))).unwrap();
    run(&mut sim, 20);
    assert_eq!(agent(&sim, 0).animation, Animation::SIT);
}

#[test]
fn a_domain_that_recurses_for_ever_is_reported_by_the_name_of_its_task() {
    let methods = [when("done", 0).subtasks(["wait"]), always("again").subtasks(["live"])];
    let events = run(&mut thinker(rules_of(domain(), methods)), 1);
    let EventKind::PlanFailed { cause, .. } = &events[0].kind else { panic!("{events:?}") };
    assert!(cause.contains("`live`"), "{cause}");
}

#[test]
fn planning_keeps_to_its_budget_and_nobody_starves() {
    let count =
        Primitive::new("count", Operator::succeed()).effect(|facts: &mut Numbers| facts[0] += 1);
    let rules = rules_of(domain().primitive(count), [always("count").subtasks(["count"])]);
    let mut settings = with_ghosts(AgentKinds::ALL);
    settings.budget.plans = 640;
    let mut sim = Sim::new(rules, open_ground(8, 8), settings).unwrap();
    sim.create_all((0..400).map(|n| AgentSpec::new(id(n), THINKER).at(cell(0, 0)))).unwrap();
    for _ in 0..220 {
        let before = sim.counters().plan_work;
        sim.tick();
        assert!((1..=640).contains(&(sim.counters().plan_work - before)));
    }
    assert!(sim.agents().all(|agent| agent.facts[0] >= 1));
}

#[test]
fn a_social_zone_holds_the_others_on_the_map_within_its_radius() {
    let rules = rules().sensor(|it, facts| {
        facts[0] = it.neighbours().map(|other| 1 << other.id().as_u128()).sum();
    });
    let mut sim = Sim::new(rules, open_ground(9, 1), Settings::default()).unwrap();
    let spec = |n, x, radius| AgentSpec::new(id(n), PUPPET).at(cell(x, 0)).social_radius(radius);
    sim.create_all([spec(0, 0, 2), spec(1, 2, 0), spec(2, 3, 8)]).unwrap();
    let zones = |sim: &Sim| [0, 1, 2].map(|number| agent(sim, number).facts[0]);
    run(&mut sim, 1);
    assert_eq!(zones(&sim), [0b010, 0, 0b011]);
    sim.withdraw(id(1)).unwrap();
    sim.teleport(id(2), cell(1, 0)).unwrap();
    run(&mut sim, 30);
    assert_eq!(zones(&sim), [0b100, 0, 0b001]);
}

#[test]
fn an_explanation_says_what_why_and_what_for() {
    let methods = [when("alarm", 0).subtasks(["wait"]), always("calm").subtasks(["work", "wait"])];
    let mut sim = thinker(rules_of(domain().primitive(step("work", 1, 99)), methods));
    run(&mut sim, 3);
    sim.order(id(0), Request::go_to(cell(7, 0))).unwrap();
    sim.order(id(0), probe(2, 9, Slots::LEGS | Slots::HANDS)).unwrap();
    run(&mut sim, 3);
    let text = sim.explain(id(0)).unwrap();
    let parts = [
        &format!("`go to` at {} (order 1, priority 128) is on its way", cell(7, 0)),
        "was pre-empted, and waits for its legs, which `go to` holds",
        "(order 2, priority 128) waits for its legs, which `go to` holds",
        "Plan: `work`, then `wait`.",
        "Why: for `live` it chose `calm`.",
        "Needs: food 99%.",
        "fails on `alarm`",
    ];
    assert!(parts.iter().all(|part| text.contains(part)), "{text}");
    sim.withdraw(id(0)).unwrap();
    assert!(sim.explain(id(0)).unwrap().contains("off the map"));
}

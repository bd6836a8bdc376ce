//! Chains, nested sets, and constraints on tuples.

use throng::SystemConfig;
use throng::prelude::*;

use crate::support::{Log, Ping, check_panic, run};

/// A system named `name` that logs it, and conflicts with no other.
pub fn say(log: &Log<&'static str>, name: &'static str) -> SystemConfig {
    let log = log.clone();
    (move || log.push(name)).named(name)
}

#[track_caller]
fn check(expected: &str, build: impl FnOnce(&dyn Fn(&'static str) -> SystemConfig) -> Schedule) {
    let log = Log::new();
    let mut schedule = build(&|name| say(&log, name)).timed();
    let report = schedule.tick(&mut World::new());
    let ran = report.systems.iter().filter(|it| it.time.is_some());
    assert_eq!(ran.map(|it| it.name).collect::<String>(), expected);
    assert_eq!(log.take().len(), expected.len());
}

#[test]
fn a_tuple_keeps_the_order_in_which_it_is_written() {
    check("abcd", |s| Schedule::new().add((s("a"), (s("b"), s("c")))).add((s("d"),)));
}

#[test]
fn only_a_chain_makes_its_parts_wait_for_each_other() {
    check("bza", |s| Schedule::new().add((s("a").after("z"), s("b"))).add(s("z")));
    check("zab", |s| Schedule::new().add((s("a").after("z"), s("b")).chain()).add(s("z")));
    check("bzac", |s| {
        Schedule::new().add(((s("a").after("z"), s("b")), s("c")).chain()).add(s("z"))
    });
}

#[test]
fn a_chain_holds_for_systems_that_do_not_conflict() {
    let log = Log::new();
    let s = |name| say(&log, name);
    let mut schedule = Schedule::new().add((s("a").after("z"), s("b"), s("c")).chain()).add(s("z"));
    crate::support::on_threads(3, || run(&mut schedule, &mut World::new(), 20));
    assert_eq!(log.take().concat(), "zabc".repeat(20));
}

#[test]
fn a_constraint_moves_the_whole_tuple_and_nothing_else() {
    check("xyabz", |s| {
        Schedule::new().add((s("a"), s("b")).after("y")).add((s("x"), s("y"), s("z")))
    });
    check("xabyz", |s| {
        Schedule::new().add((s("x"), s("y"), s("z"))).add((s("a"), s("b")).before("y"))
    });
    check("abx", |s| Schedule::new().add(s("x").after("pair")).add((s("a"), s("b")).named("pair")));
    check("abx", |s| Schedule::new().add(s("x").after("set")).add((s("a"), s("b")).in_set("set")));
}

#[test]
fn a_nested_set_takes_on_the_order_and_the_conditions_of_all_around_it() {
    let nested = |s: &dyn Fn(&'static str) -> SystemConfig, outer: Set| {
        Schedule::new()
            .add_set((
                outer,
                Set::new("middle").in_set("outer"),
                Set::new("inner").in_set("middle"),
            ))
            .add((s("a").in_set("inner"), s("z")))
    };
    check("za", |s| nested(s, Set::new("outer").after("z")));
    check("z", |s| nested(s, Set::new("outer").run_if(|| false)));
}

#[test]
fn a_chain_of_sets_passes_over_one_that_may_be_empty() {
    let sets = |middle: Set| Schedule::new().add_set(("one", middle, "three").chain());
    check("ab", |s| {
        sets(Set::new("two").may_be_empty()).add((s("b").in_set("three"), s("a").in_set("one")))
    });
    check_panic(&["`two`", "no system is in it"], || {
        check("", |s| sets(Set::new("two")).add((s("b").in_set("three"), s("a").in_set("one"))))
    });
}

#[test]
fn a_tuples_condition_is_evaluated_once_a_tick() {
    let log = Log::new();
    let s = |name| say(&log, name);
    let inner = (s("b"), s("c")).chain().run_if(every(3));
    let mut schedule = Schedule::new().add((s("a"), inner).chain().run_if(every(2)));
    run(&mut schedule, &mut World::new(), 7);
    assert_eq!(log.take().concat(), "abcaaabc");
}

#[test]
fn an_inner_condition_keeps_its_events_while_an_outer_one_is_false() {
    let (log, mut world) = (Log::new(), World::new());
    let mut schedule = Schedule::new()
        .add_set(Set::new("outer").run_if(|tick: CurrentTick| tick.0 >= 4))
        .add_set(Set::new("inner").in_set("outer").run_if(|it: EventReader<Ping>| !it.is_empty()))
        .add(say(&log, "a").in_set("inner"));
    world.outbox().send(Ping(1));
    run(&mut schedule, &mut world, 6);
    assert_eq!(log.take(), ["a"]);
}

#[test]
fn a_tuples_condition_carries_on_when_the_tuple_is_rebuilt_in_another_order() {
    let (log, mut world) = (Log::new(), World::new());
    for names in [["a", "b"], ["b", "a"], ["b", "a"], ["a", "b"]] {
        let systems = (say(&log, names[0]), say(&log, names[1]));
        Schedule::new().add(systems.chain().run_if(every(3))).tick(&mut world);
    }
    assert_eq!(log.take().concat(), "abab");
}

#[test]
fn systems_can_be_added_between_ticks() {
    let (log, mut world, mut schedule) = (Log::new(), World::new(), Schedule::new());
    schedule.add_systems(say(&log, "a").run_if(every(2))).tick(&mut world);
    schedule.configure_sets(Set::new("early").before("a"));
    run(schedule.add_systems(say(&log, "b").in_set("early")), &mut world, 2);
    assert_eq!(log.take().concat(), "abba");
}

#[test]
fn a_cycle_through_a_chain_or_through_nested_sets_is_named() {
    check_panic(&["cycle", "`a`", "`b`", "`chain`"], || {
        check("", |s| Schedule::new().add((s("a").after("b"), s("b")).chain()))
    });
    check_panic(&["cycle", "`one`", "`two`", "`in_set`"], || {
        let sets = (Set::new("one").in_set("two"), Set::new("two").in_set("one"));
        check("", |s| Schedule::new().add_set(sets).add(s("a").in_set("one")))
    });
    check_panic(&["the tuple with `a`", "`nobody`"], || {
        check("", |s| Schedule::new().add((s("b"), s("a")).after("nobody")))
    });
}

#[test]
fn a_read_only_schedule_refuses_a_writer_deep_in_a_tuple() {
    let writer = (|_: Commands| {}).named("writer");
    check_panic(&["`writer`", "read-only"], || Schedule::read_only().add((|| {}, (|| {}, writer))));
}

#[test]
fn iterators_and_readers_still_chain() {
    use std::io::Read;
    assert_eq!([1].into_iter().chain([2]).sum::<u8>(), 3);
    assert_eq!(std::io::read_to_string(b"a".chain(&b"b"[..])).unwrap(), "ab");
}

//! A domain with a mistake is refused, by an error that names the task.

use throng_htn::{BuildError, Compound, Domain, DomainBuilder, Method, Planner, Primitive};

use crate::{doing, sequence, with_steps};

fn with_walk() -> DomainBuilder<(), ()> {
    Domain::builder().primitive(Primitive::new("walk", ()))
}

fn with_numbered_tasks(count: usize) -> DomainBuilder<(), ()> {
    (0..count).fold(Domain::builder(), |builder, number| {
        builder.primitive(Primitive::new(&format!("task {number:05}"), ()))
    })
}

/// Checks that building with the root `walk` gives `expected`, whose message quotes `names`.
#[track_caller]
fn check(builder: DomainBuilder<(), ()>, expected: BuildError, names: &[&str]) {
    let error = builder.build("walk").unwrap_err();
    assert_eq!(error, expected);
    for name in names {
        assert!(error.to_string().contains(&format!("`{name}`")), "`{name}` is not in: {error}");
    }
}

#[test]
fn an_unknown_subtask_is_refused_even_where_the_root_never_goes() {
    let travel = Compound::new("travel").method(Method::new("by air").subtasks(["walk", "fly"]));
    check(
        with_walk().compound(travel),
        BuildError::UnknownSubtask {
            task: "travel".into(),
            method: "by air".into(),
            subtask: "fly".into(),
        },
        &["travel", "by air", "fly"],
    );
}

#[test]
fn two_tasks_of_any_kind_cannot_share_a_name() {
    let compound = || Compound::new("walk").method(Method::new("stay"));
    for builder in [
        with_walk().primitive(Primitive::new("walk", ())),
        with_walk().compound(compound()),
        Domain::builder().compound(compound()).compound(compound()),
        with_walk().slot("walk"),
        Domain::builder().slot("walk").slot("walk"),
    ] {
        check(builder, BuildError::DuplicateTask { task: "walk".into() }, &["walk"]);
    }
}

#[test]
fn two_methods_of_one_task_cannot_share_a_name() {
    let rest = Compound::new("rest").method(Method::new("sit")).method(Method::new("sit"));
    check(
        with_walk().compound(rest),
        BuildError::DuplicateMethod { task: "rest".into(), method: "sit".into() },
        &["rest", "sit"],
    );
}

#[test]
fn a_compound_task_needs_a_method() {
    check(
        with_walk().compound(Compound::new("rest")),
        BuildError::NoMethod { task: "rest".into() },
        &["rest"],
    );
}

#[test]
fn the_root_must_be_in_the_domain() {
    for count in [0, 2] {
        check(
            with_numbered_tasks(count),
            BuildError::MissingRoot { task: "walk".into() },
            &["walk"],
        );
    }
}

#[test]
fn the_last_task_that_fits_is_usable() {
    let domain = with_numbered_tasks(65_536).build("task 65535").unwrap();
    let plan = Planner::new().plan(&domain, &(), 0).unwrap();
    assert_eq!(domain.name(plan.current().unwrap()), "task 65535");
}

#[test]
fn one_task_too_many_is_refused() {
    for builder in [
        with_numbered_tasks(65_536).primitive(Primitive::new("walk", ())),
        with_numbered_tasks(65_536).compound(Compound::new("walk").method(Method::new("stay"))),
    ] {
        check(builder, BuildError::TooManyTasks { task: "walk".into() }, &["walk"]);
    }
}

#[test]
fn one_subtask_too_many_is_refused() {
    let marching = |count| with_walk().compound(sequence("march", &vec!["walk"; count]));
    assert!(marching(65_532).build("march").is_ok());
    check(marching(65_533), BuildError::TooManySubtasks { task: "march".into() }, &["march"]);
}

#[test]
fn scores_and_weights_must_suit_their_task() {
    let (task, method) = (|| "pick".to_owned(), || "one".to_owned());
    let one = || Method::new("one");
    let score = || BuildError::MisplacedScore { task: task(), method: method() };
    let weight = || BuildError::MisplacedWeight { task: task(), method: method() };
    for (compound, expected) in [
        (Compound::new("pick").method(one().score(|_| 1)), score()),
        (Compound::random("pick").method(one().score(|_| 1)), score()),
        (Compound::new("pick").method(one().weight(1)), weight()),
        (Compound::utility("pick").method(one().score(|_| 1).weight(1)), weight()),
        (
            Compound::utility("pick").method(one()),
            BuildError::MissingScore { task: task(), method: method() },
        ),
        (Compound::random("pick").method(one().weight(0)), BuildError::ZeroWeight { task: task() }),
    ] {
        check(with_walk().compound(compound), expected, &["pick"]);
    }
}

#[test]
fn a_selector_holds_64_methods() {
    let picking = |count| {
        let methods = (0..count).map(|number| Method::new(&format!("{number}")));
        with_walk().compound(methods.fold(Compound::random("pick"), Compound::method))
    };
    assert!(Planner::new().plan(&picking(64).build("pick").unwrap(), &(), 0).is_ok());
    check(picking(65), BuildError::TooManyMethods { task: "pick".into() }, &["pick"]);
}

#[test]
fn a_plug_needs_an_empty_slot_and_a_root() {
    let plugged =
        |builder: DomainBuilder<(), ()>, root| builder.plug("job", with_steps(&["dig"]), root);
    let slotted = || with_walk().slot("job");
    check(plugged(with_walk(), "dig"), BuildError::UnknownSlot { slot: "job".into() }, &["job"]);
    let twice = plugged(plugged(slotted(), "dig"), "dig");
    check(twice, BuildError::FilledSlot { slot: "job".into() }, &["job"]);
    let missing = BuildError::MissingRoot { task: "job/dug".into() };
    check(plugged(slotted(), "dug"), missing, &["job/dug"]);
}

#[test]
fn a_task_that_can_never_bottom_out_is_named_rather_than_its_caller() {
    let weightless_exit = Compound::random("ping")
        .method(doing("again", &["ping"]))
        .method(doing("stop", &[]).weight(0));
    for ping in [sequence("ping", &["walk", "pong", "|"]), weightless_exit] {
        let builder = with_walk()
            .compound(sequence("caller", &["ping"]))
            .compound(ping)
            .compound(sequence("pong", &["ping"]));
        check(builder, BuildError::EndlessTask { task: "ping".into() }, &["ping"]);
    }
}

#[test]
fn a_pause_in_a_subtask_lets_a_loop_bottom_out() {
    let builder = with_walk()
        .compound(sequence("patrol", &["leg", "patrol"]))
        .compound(sequence("leg", &["walk", "|"]));
    crate::check(&builder.build("patrol").unwrap(), (), &["walk"]);
}

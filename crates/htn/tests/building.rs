//! A domain with a mistake is refused, by an error that names the task.

use throng_htn::{BuildError, Compound, Domain, DomainBuilder, Method, Planner, Primitive};

fn with_walk() -> DomainBuilder<(), ()> {
    Domain::builder().primitive(Primitive::new("walk", ()))
}

fn with_numbered_tasks(count: usize) -> DomainBuilder<(), ()> {
    (0..count).fold(Domain::builder(), |builder, number| {
        builder.primitive(Primitive::new(&format!("task {number}"), ()))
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
    let plan = Planner::new().plan(&domain, &()).unwrap();
    assert_eq!(domain.name(plan.steps()[0]), "task 65535");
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

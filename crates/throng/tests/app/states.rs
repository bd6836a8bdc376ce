//! When transitions happen, and what each step of one sees.

use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::prelude::*;

use crate::support::{Log, Number, Score, Tag, check_panic, numbers};
use crate::tuples::say;
use Screen::{Match, Menu};

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Hash)]
enum Screen {
    #[default]
    Menu,
    Match,
}

#[derive(States, Clone, Debug, PartialEq, Hash)]
struct Level(u8);

fn logged() -> (App, Log<&'static str>) {
    let (mut app, log) = (App::new(), Log::new());
    app.add_systems(OnEnter(Menu), say(&log, "+menu"))
        .add_systems(OnEnter(Match), say(&log, "+match"))
        .add_systems(OnExit(Menu), say(&log, "-menu"))
        .add_systems(OnExit(Match), say(&log, "-match"))
        .init_state::<Screen>()
        .add_systems(Tick, say(&log, "menu").run_if(in_state(Menu)))
        .add_systems(Tick, say(&log, "match").run_if(in_state(Match)));
    (app, log)
}

fn next<S: States>(app: &mut App) -> &mut NextState<S> {
    app.world_mut().resource_mut()
}

/// The log of each tick.
fn ticks<const N: usize>(app: &mut App, log: &Log<&'static str>) -> [String; N] {
    [(); N].map(|()| {
        app.tick();
        log.take().join(" ")
    })
}

#[test]
fn the_initial_state_is_entered_once_even_if_another_is_asked_for_at_once() {
    let (mut app, log) = logged();
    next(&mut app).set(Match);
    assert_eq!(ticks(&mut app, &log), ["+menu", "menu -menu +match", "match", "match"]);
}

#[test]
fn only_set_enters_the_current_state_again() {
    let (mut app, log) = logged();
    assert_eq!(ticks(&mut app, &log), ["+menu"]);
    next(&mut app).set_if_different(Menu);
    assert_eq!(ticks(&mut app, &log), ["menu"]);
    next(&mut app).set(Match);
    next::<Screen>(&mut app).reset();
    assert_eq!(ticks(&mut app, &log), ["menu"]);
    next(&mut app).set(Menu);
    assert_eq!(ticks(&mut app, &log), ["menu -menu +menu", "menu"]);
}

#[test]
fn a_request_during_a_transition_waits_for_the_next_tick() {
    let (mut app, log) = logged();
    app.add_systems(OnEnter(Menu), |mut next: ResMut<NextState<Screen>>| next.set(Match));
    app.add_systems(OnExit(Menu), |mut next: ResMut<NextState<Screen>>| next.set(Menu));
    assert_eq!(ticks(&mut app, &log), ["+menu", "menu -menu +match", "match -match +menu"]);
}

#[test]
fn a_transition_shares_the_sync_point_and_ends_all_that_the_old_state_spawned() {
    let spawn = |number, state| {
        move |mut it: Commands| _ = it.spawn((Number(number), DespawnOnExit(state)))
    };
    let mut app = App::new();
    app.insert_state(Menu)
        .add_systems(OnEnter(Menu), spawn(1, Menu))
        .add_systems(OnExit(Menu), (spawn(2, Menu), spawn(3, Match)))
        .add_systems(Tick, spawn(4, Menu).run_if(in_state(Menu)));
    let root = app.world_mut().spawn(DespawnOnExit(Menu));
    app.world_mut().spawn((Number(5), ChildOf(root), DespawnOnExit(Menu)));
    app.world_mut().spawn((Number(6), ChildOf(root)));
    app.tick();
    let before = app.world().stats().sync_points;

    next(&mut app).set(Menu);
    assert_eq!(app.tick().commands.skipped(), []);
    assert_eq!(numbers(app.world()), [3, 1]);
    assert_eq!(app.world().stats().sync_points, before + 1);
}

#[test]
fn exit_systems_see_the_old_state_and_enter_systems_the_new() {
    let (mut app, log) = (App::new(), Log::new());
    let look = |log: Log<_>| move |it: Res<State<Screen>>| log.push(*it.get());
    app.add_systems(OnEnter(Match), look(log.clone())).add_systems(OnExit(Menu), look(log.clone()));
    app.insert_state(Menu).tick();
    next(&mut app).set(Match);
    app.tick();
    assert_eq!(log.take(), [Menu, Match]);
}

#[test]
fn types_of_states_are_independent_and_share_the_steps() {
    let (mut app, log) = logged();
    app.insert_state(Level(1))
        .add_systems(OnExit(Level(1)), say(&log, "-1").after("nothing"))
        .add_systems(OnExit(Level(1)), (|| {}).named("nothing"))
        .add_systems(OnEnter(Level(2)), say(&log, "+2").run_if(in_state(Match)));
    let both = app.world_mut().spawn((DespawnOnExit(Level(2)), DespawnOnExit(Match)));
    assert_eq!(ticks(&mut app, &log), ["+menu"]);
    next(&mut app).set(Level(2));
    next(&mut app).set(Match);
    app.tick();
    let mut steps = log.take();
    steps[1..3].sort_unstable();
    steps[3..].sort_unstable();
    assert_eq!(steps, ["menu", "-1", "-menu", "+2", "+match"]);
    assert!(app.world().contains(both));
    next(&mut app).set(Level(3));
    assert_eq!(ticks(&mut app, &log), ["match"]);
    assert!(!app.world().contains(both));
}

#[test]
fn conditions_of_a_transition_are_evaluated_only_in_it() {
    let (mut app, log) = logged();
    let has_scored = |score: Res<Score>| score.0 > 0;
    app.add_systems(OnExit(Menu), say(&log, "a").after("-menu").run_if(has_scored).in_set("set"));
    app.configure_sets(OnExit(Menu), Set::new("set").run_if(has_scored));
    assert_eq!(ticks(&mut app, &log), ["+menu", "menu"]);
    next(app.insert_resource(Score(1))).set(Match);
    assert_eq!(ticks(&mut app, &log), ["menu -menu a +match"]);
}

#[test]
fn each_label_has_its_own_sets_and_names() {
    let (mut app, log) = (App::new(), Log::new());
    let pair = || (say(&log, "a").in_set("a set"), say(&log, "b").in_set("b set"));
    app.insert_state(Menu).add_systems(Tick, pair()).add_systems(OnEnter(Menu), pair());
    app.configure_sets(Tick, ("a set", "b set").chain());
    app.configure_sets(OnEnter(Menu), ("b set", "a set").chain());
    app.add_systems(Tick, say(&log, "c").after("b"));
    assert_eq!(ticks(&mut app, &log), ["a b c b a"]);
    app.add_systems(OnExit(Menu), say(&log, "d").after("b"));
    check_panic(&["`d`", "`b`", "OnExit(Screen Menu)"], || _ = app.tick());
}

#[test]
fn a_transition_that_a_panic_cut_short_is_finished_by_the_next_tick() {
    let mut app = App::new();
    app.insert_state(Menu).add_systems(OnEnter(Match), |_: Res<Score>, mut commands: Commands| {
        commands.spawn(Number(2));
    });
    app.world_mut().spawn((Number(1), DespawnOnExit(Menu)));
    app.tick();
    next(&mut app).set(Match);
    assert!(catch_unwind(AssertUnwindSafe(|| _ = app.tick())).is_err());
    app.insert_resource(Score(0)).tick();
    app.tick();
    assert_eq!(numbers(app.world()), [2]);
}

#[test]
fn cosmetic_entities_end_with_their_state_also_when_a_rollback_ends_it() {
    let mut app = App::new();
    app.insert_state(Menu).tick();
    let snapshot = app.snapshot().unwrap();
    let frame = |app: &mut App| {
        app.frame();
        numbers(app.world_mut().cosmetic())
    };
    app.world_mut().cosmetic().spawn((Number(1), DespawnOnExit(Menu)));
    assert_eq!(frame(&mut app), [1]);
    next(&mut app).set(Match);
    app.tick();
    app.world_mut().cosmetic().spawn((Number(2), DespawnOnExit(Match)));
    assert_eq!(frame(&mut app), [2]);
    app.restore(&snapshot).unwrap();
    assert_eq!(frame(&mut app), [0; 0]);
}

#[test]
fn a_snapshot_from_before_a_state_was_added_enters_it_anew() {
    let mut app = App::new();
    let snapshot = app.snapshot().unwrap();
    app.insert_state(Menu).add_systems(OnEnter(Menu), |mut it: Commands| _ = it.spawn(Tag)).tick();
    app.restore(&snapshot).unwrap();
    app.tick();
    assert_eq!(app.world().len(), 1);
}

#[test]
fn a_state_that_was_never_added_or_is_added_too_late_is_named() {
    let parts = ["Screen", "insert_state"];
    check_panic(&parts, || _ = App::new().add_systems(OnEnter(Menu), || {}).tick());
    check_panic(&parts, || _ = App::new().add_systems(Tick, (|| {}).run_if(in_state(Menu))).tick());
    let mut app = App::new();
    app.init_state::<Screen>().insert_state(Match).init_state::<Screen>().tick();
    assert_eq!(app.world().resource::<State<Screen>>().get(), &Match);
    check_panic(&["Screen", "NextState"], || _ = app.insert_state(Menu));
}

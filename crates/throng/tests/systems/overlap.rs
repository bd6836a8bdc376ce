//! Which systems may run at the same time.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::Duration;

use throng::prelude::*;

use crate::support::{Awake, Log, Number, Ping, Score, Tag, on_threads};

/// Only reached when a test fails.
const PATIENCE: Duration = Duration::from_secs(60);

/// One side of a meeting, which both can only leave if they are there at the same time.
pub struct Rendezvous(Sender<()>, Receiver<()>);

impl Rendezvous {
    pub fn pair() -> (Self, Self) {
        let ((to_left, at_left), (to_right, at_right)) = (channel(), channel());
        (Self(to_right, at_left), Self(to_left, at_right))
    }

    pub fn meet(&self) -> bool {
        self.0.send(()).is_ok() && self.1.recv_timeout(PATIENCE).is_ok()
    }
}

#[test]
fn systems_that_do_not_conflict_run_at_once_on_the_callers_pool() {
    let (left, right) = Rendezvous::pair();
    let log = Log::new();
    let system = |side: Rendezvous, log: Log<_>| {
        move |_: Query<&Number>, _: Commands| log.push((side.meet(), rayon::current_num_threads()))
    };
    let mut schedule =
        Schedule::new().add(system(left, log.clone())).add(system(right, log.clone()));
    // A size that the global pool is unlikely to have.
    on_threads(5, || _ = schedule.tick(&mut World::new()));
    assert_eq!(log.take(), [(true, 5); 2]);
}

#[test]
fn writers_of_different_components_run_at_once_on_two_threads() {
    let (left, right) = Rendezvous::pair();
    let mut schedule = Schedule::new()
        .add(move |_: Query<&mut Number>| assert!(left.meet(), "it ran alone"))
        .add(move |_: Query<Toggle<Awake>>| assert!(right.meet(), "it ran alone"));
    on_threads(2, || _ = schedule.tick(&mut World::new()));
}

/// Logs a system's start and end, and in between runs whatever else the pool has been given.
/// On a pool of one thread that shows, with no waiting, whether another system was free to start.
fn visit(log: &Log<&str>) {
    log.push("start");
    rayon::yield_now();
    log.push("end");
}

fn overlap_in(schedule: impl FnOnce(Log<&'static str>, Log<&'static str>) -> Schedule) -> bool {
    let (mut world, log) = (World::new(), Log::new());
    world.insert_resource(Score(0));
    let mut schedule = schedule(log.clone(), log.clone());
    on_threads(1, || _ = schedule.tick(&mut world));
    match log.take()[..] {
        ["start", "start", "end", "end"] => true,
        ["start", "end", "start", "end"] => false,
        ref other => panic!("each system should run once: {other:?}"),
    }
}

/// Checks, in both orders, whether systems with these two parameters overlap.
macro_rules! check {
    ($expected:literal, $one:ty, $other:ty) => {
        check!(@ordered $expected, $one, $other);
        check!(@ordered $expected, $other, $one);
    };
    (@ordered $expected:literal, $first:ty, $second:ty) => {
        let overlap = overlap_in(|first, second| {
            Schedule::new().add(move |_: $first| visit(&first)).add(move |_: $second| visit(&second))
        });
        assert_eq!(overlap, $expected, "{} then {}", stringify!($first), stringify!($second));
    };
}

#[test]
fn readers_overlap() {
    check!(true, Query<&Number>, Query<&Number, Changed<Number>>);
    check!(true, Res<Score>, Option<Res<Score>>);
    check!(true, EventReader<Ping>, EventReader<Ping>);
}

#[test]
fn commands_and_private_state_conflict_with_nothing() {
    check!(true, Commands, (Commands, Query<&mut Number>));
    check!(true, (Local<u32>, Hierarchy), (Local<u32>, Commands));
}

#[test]
fn a_writer_overlaps_with_no_other_user_of_its_data() {
    check!(false, Query<&mut Number>, Query<&Number>);
    check!(false, Query<&mut Number>, Query<Mut<Number>>);
    check!(false, Query<Option<&mut Number>>, Query<Option<&Number>>);
    check!(false, ResMut<Score>, Res<Score>);
    check!(false, Option<ResMut<Score>>, Option<Res<Score>>);
    check!(false, EventWriter<Ping>, EventReader<Ping>);
    check!(false, EventWriter<Ping>, EventWriter<Ping>);
}

#[test]
fn writers_overlap_if_their_archetypes_are_disjoint() {
    check!(true, Query<&mut Number, With<Tag>>, Query<&mut Number, Without<Tag>>);
    check!(true, Query<&mut Number>, Query<Entity, With<Number>>);
}

#[test]
fn enable_bits_do_not_make_writers_disjoint() {
    check!(false, Query<&mut Number, With<Awake>>, Query<&mut Number, Without<Awake>>);
}

#[test]
fn a_filter_on_enable_bits_is_a_read() {
    check!(false, Query<Toggle<Awake>>, Query<Entity, With<Awake>>);
    check!(false, Query<Toggle<Awake>>, Query<Entity, Without<Awake>>);
    check!(false, Query<Toggle<Awake>>, Query<Entity, Or<(With<Tag>, With<Awake>)>>);
    check!(false, Query<Toggle<Awake>>, Query<AnyState<Awake>>);
    check!(true, Query<Entity, With<Awake>>, Query<Entity, Without<Awake>>);
}

#[test]
fn a_filter_on_change_versions_is_a_read() {
    check!(false, Query<&mut Number>, Query<Entity, Changed<Number>>);
    check!(false, Query<Mut<Number>>, Query<Entity, Or<(With<Tag>, Changed<Number>)>>);
    check!(false, Query<Toggle<Awake>>, Query<Entity, Changed<Awake>>);
}

#[test]
fn a_constraint_keeps_apart_systems_that_do_not_conflict() {
    assert!(!overlap_in(|first, second| {
        Schedule::new()
            .add((move || visit(&first)).named("first"))
            .add((move || visit(&second)).after("first"))
    }));
}

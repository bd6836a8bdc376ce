use throng::Single;
use throng::prelude::*;

use crate::support::*;

#[test]
fn it_runs_for_exactly_one_match_and_an_option_always_runs() {
    fn only(health: Single<&Health>, mut log: ResMut<Log>) {
        log.0.push(health.0.into());
    }
    fn maybe(health: Option<Single<&Health>>, mut log: ResMut<Log>) {
        log.0.push(health.is_some().into());
    }
    let (mut world, mut schedule) = (logging_world(), Schedule::new().timed().add(only).add(maybe));
    for has_one in [false, true, false] {
        assert_eq!(schedule.tick(&mut world).systems[0].time.is_some(), has_one);
        world.spawn(Health(7));
    }
    assert_eq!(log(&world), [0, 7, 1, 0]);
}

#[test]
fn a_skipped_system_misses_no_change_or_event() {
    fn late(
        _: Single<&Health>,
        sky: Res<Weather>,
        mut pings: EventReader<Ping>,
        mut log: ResMut<Log>,
    ) {
        log.0.extend([sky.is_changed().into(), pings.read().count() as u64]);
    }
    let (mut world, mut schedule) = (logging_world(), Schedule::new().add(late));
    world.insert_resource(Weather(0));
    schedule.prepare(&mut world);
    world.outbox().send(Ping(0));
    (0..4).for_each(|_| _ = schedule.tick(&mut world));
    world.spawn(Health(1));
    (0..2).for_each(|_| _ = schedule.tick(&mut world));
    assert_eq!(log(&world), [1, 1, 0, 0]);
}

#[test]
fn several_matches_are_not_marked_as_changed() {
    fn watch(changed: Query<(), Changed<Health>>, mut log: ResMut<Log>) {
        log.0.push(changed.count() as u64);
    }
    let mut schedule = Schedule::new()
        .add(|_: Single<&mut Health>| {})
        .add(|_: Option<Single<&mut Health>>| {})
        .add(watch);
    let mut world = logging_world();
    world.spawn_batch([Health(1); 2]);
    (0..2).for_each(|_| _ = schedule.tick(&mut world));
    assert_eq!(log(&world), [2, 0]);
}

#[test]
fn a_condition_that_is_skipped_is_false() {
    let note = |tick: CurrentTick, mut log: ResMut<Log>| log.0.push(tick.0);
    let mut schedule = Schedule::new().add(note.run_if(|_: Single<&Health>| true));
    let mut world = logging_world();
    for _ in 0..3 {
        schedule.tick(&mut world);
        world.spawn(Health(1));
    }
    assert_eq!(log(&world), [2]);
}

//! What systems keep, across restores and forks, with several schedules on one world.

use throng::prelude::*;

use crate::support::*;

#[derive(Event, Clone, Hash)]
struct Ping;

#[derive(Resource, Clone, Default, Hash)]
struct Heard(usize);

fn listen(mut pings: EventReader<Ping>, mut heard: ResMut<Heard>) {
    heard.0 += pings.read().count();
}

fn count(mut runs: Local<usize>, mut heard: ResMut<Heard>) {
    *runs += 1;
    heard.0 = *runs;
}

fn world() -> World {
    let mut world = World::new();
    world.insert_resource(Heard(0));
    world
}

/// How many of five pings, a tick apart, a listener hears that only runs after the last.
fn heard_late(world: &mut World, listener: &mut Schedule) -> usize {
    let mut sender = Schedule::new().add(|mut pings: EventWriter<Ping>| _ = pings.send(Ping));
    (0..5).for_each(|_| _ = sender.tick(world));
    listener.tick(world);
    world.resource::<Heard>().0
}

#[test]
fn a_reader_that_has_had_no_event_yet_is_state_too() {
    let (mut world, mut listener) = (world(), Schedule::new().add(listen));
    listener.tick(&mut world);
    world.restore(&world.snapshot().unwrap()).unwrap();
    assert_eq!(heard_late(&mut world.fork().unwrap(), &mut Schedule::new().add(listen)), 5);
    assert_eq!(heard_late(&mut world, &mut listener), 5);

    let snapshot = world.snapshot().unwrap();
    world.set_event_backlog::<Ping>(0);
    assert_eq!(heard_late(&mut world.fork().unwrap(), &mut Schedule::new().add(listen)), 6);
    world.restore(&snapshot).unwrap();
    assert_eq!(heard_late(&mut world, &mut listener), 10);
}

#[test]
fn a_systems_state_outlasts_its_schedule_also_just_after_a_restore() {
    let (mut world, mut schedule) = (world(), Schedule::new().add(count));
    schedule.tick(&mut world);
    world.restore(&world.snapshot().unwrap()).unwrap();
    drop(schedule);
    Schedule::new().add(count).tick(&mut world);
    assert_eq!(world.resource::<Heard>().0, 2);
}

#[test]
fn named_schedules_with_a_system_in_common_keep_their_own_state_in_a_fork() {
    let (mut world, named) = (world(), |name| Schedule::new().named(name).add(count));
    let [mut setup, mut main] = ["setup", "main"].map(named);
    setup.tick(&mut world);
    (0..3).for_each(|_| _ = main.tick(&mut world));
    let mut fork = world.fork().unwrap();
    named("main").tick(&mut fork);
    assert_eq!(fork.resource::<Heard>().0, 4);
}

#[test]
fn the_hash_covers_which_system_has_yet_to_see_a_change() {
    let hash = |order: [usize; 2]| {
        let (mut world, entities) = numbered(1);
        let watcher = |name| Schedule::new().named(name).add(|_: Query<(), Changed<Number>>| {});
        let mut schedules = ["a", "b"].map(watcher);
        schedules[order[0]].tick(&mut world);
        world.insert(entities[0], Number(1)).unwrap();
        schedules[order[1]].tick(&mut world);
        world.state_hash().unwrap()
    };
    assert_ne!(hash([0, 1]), hash([1, 0]));
}

use throng::prelude::*;
use throng::resource_changed;

use crate::support::*;

fn watch(weather: Res<Weather>, tick: CurrentTick, mut log: ResMut<Log>) {
    log.0.extend(weather.is_changed().then_some(tick.0));
}

fn weather_world() -> World {
    let mut world = logging_world();
    world.insert_resource(Weather(0));
    world
}

#[test]
fn only_a_mutable_dereference_is_a_write() {
    fn write(mut weather: ResMut<Weather>, tick: CurrentTick) {
        assert_eq!(weather.is_changed(), tick.0 == 1, "a system does not see its earlier writes");
        match tick.0 {
            2 => assert_eq!(weather.0, 0),
            3 => weather.0 = 0,
            5 => assert!(!weather.set_if_neq(Weather(0))),
            6 => assert!(weather.set_if_neq(Weather(1)) && weather.is_changed()),
            _ => {}
        }
    }
    let (mut world, mut schedule) = (weather_world(), Schedule::new().add(write).add(watch));
    (0..7).for_each(|_| _ = schedule.tick(&mut world));
    assert_eq!(log(&world), [1, 3, 6]);
}

#[test]
fn the_condition_is_false_while_the_resource_is_missing() {
    let note = |tick: CurrentTick, mut log: ResMut<Log>| log.0.push(tick.0);
    let mut schedule = Schedule::new().add(note.run_if(resource_changed::<Weather>));
    let mut world = logging_world();
    schedule.tick(&mut world);
    world.insert_resource(Weather(0));
    (0..2).for_each(|_| _ = schedule.tick(&mut world));
    world.resource_mut::<Weather>();
    world.remove_resource::<Weather>();
    schedule.tick(&mut world);
    assert_eq!(log(&world), [2]);
}

#[test]
fn a_change_that_is_yet_to_be_seen_is_in_the_hash_and_the_diff() {
    let mut world = weather_world();
    Schedule::new().add(watch).tick(&mut world);
    let mut touched = world.fork().unwrap();
    assert_eq!(touched.state_hash(), world.state_hash());
    touched.resource_mut::<Weather>();
    assert_ne!(touched.state_hash(), world.state_hash());
    assert!(format!("{:?}", world.diff(&touched)).contains("`Weather` as changed"));
}

#[test]
fn a_read_only_schedule_sees_a_change_after_a_restore_and_leaves_the_hash_alone() {
    let mut render = Schedule::read_only()
        .add(|weather: Res<Weather>, mut seen: NonSend<Vec<bool>>| seen.push(weather.is_changed()));
    let (mut world, mut seen) = (weather_world(), Vec::<bool>::new());
    let (hash, snapshot) = (world.state_hash(), world.snapshot().unwrap());
    (0..2).for_each(|_| _ = render.tick_with(&mut world, &mut seen));
    assert_eq!(world.state_hash(), hash);
    world.restore(&snapshot).unwrap();
    (0..2).for_each(|_| _ = render.tick_with(&mut world, &mut seen));
    assert_eq!(seen, [true, false, true, false]);
}

#[test]
fn a_transient_resource_settles_after_a_restore_of_a_younger_world() {
    #[derive(Resource, Clone)]
    #[resource(transient, track_changes)]
    struct Zoom;

    let mut render = Schedule::read_only()
        .add(|zoom: Res<Zoom>, mut seen: NonSend<Vec<bool>>| seen.push(zoom.is_changed()));
    let (mut world, mut seen) = (World::new(), Vec::<bool>::new());
    (0..20).for_each(|_| _ = world.snapshot());
    world.insert_resource(Zoom);
    assert_eq!(world.state_hash(), World::new().state_hash());
    world.restore(&World::new().snapshot().unwrap()).unwrap();
    (0..2).for_each(|_| _ = render.tick_with(&mut world, &mut seen));
    assert_eq!(seen, [true, false]);

    let mut of_fork = Schedule::read_only().add(|zoom: Res<Zoom>| assert!(zoom.is_changed()));
    of_fork.tick(&mut world.fork().unwrap());
}

#[cfg(feature = "serde")]
mod saves {
    use throng::{SaveContents, Schema};

    use super::*;

    #[derive(Resource, serde::Serialize, serde::Deserialize)]
    #[resource(name = "Weather")]
    struct Untracked(u32);

    fn save(world: &World) -> Vec<u8> {
        let mut bytes = Vec::new();
        world.save(&mut bytes).unwrap();
        bytes
    }

    #[test]
    fn a_resource_that_was_saved_untracked_is_changed_once() {
        let mut old = logging_world();
        old.insert_resource(Untracked(3));
        Schedule::new().add((|_: Query<(), Changed<Health>>| {}).named("watch")).tick(&mut old);

        let mut world = World::new();
        world.load(&*save(&old), &Schema::new().resource::<Log>().resource::<Weather>()).unwrap();
        let mut schedule = Schedule::new().add(watch);
        (0..2).for_each(|_| _ = schedule.tick(&mut world));
        assert_eq!(log(&world), [2]);
    }

    #[test]
    fn two_saves_differ_by_a_change_that_is_yet_to_be_seen() {
        let mut world = weather_world();
        Schedule::new().add(watch).tick(&mut world);
        let before = SaveContents::read(&*save(&world)).unwrap();
        world.resource_mut::<Weather>();
        let after = SaveContents::read(&*save(&world)).unwrap();
        let found: Vec<_> = before.differences(&after).unwrap().map(|it| it.to_string()).collect();
        assert!(found.len() == 1 && found[0].contains("Weather"), "{found:?}");
    }
}

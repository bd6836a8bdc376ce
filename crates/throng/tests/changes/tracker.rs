//! Trackers, through each way in which a world can change.

use throng::prelude::*;
use throng::{Changes, QueryFilter, ReadOnlyData, Tracker};

use crate::support::*;

/// Those that entered, changed and left.
fn look<D: ReadOnlyData, F: QueryFilter>(
    tracker: &mut Tracker<D, F>,
    world: &World,
) -> [Vec<Entity>; 3] {
    let changes = tracker.changes(world);
    let entered = changes.entered().map(|it| it.0).collect();
    [entered, changes.changed().map(|it| it.0).collect(), changes.left().collect()]
}

fn tracker<D: ReadOnlyData, F: QueryFilter>(world: &World) -> Tracker<D, F> {
    let mut tracker = Tracker::new();
    tracker.changes(world);
    tracker
}

#[test]
fn an_overwrite_is_a_change_and_so_is_a_removal_with_an_insertion() {
    let (mut world, all) = numbered(600);
    let mut numbers = tracker::<&Number, ()>(&world);
    world.insert(all[1], Number(70)).unwrap();
    world.remove::<Number>(all[2]).unwrap();
    world.insert(all[2], Number(80)).unwrap();
    let passing = world.spawn(Number(0));
    world.despawn(passing).unwrap();
    let changes = numbers.changes(&world);
    assert!(changes.changed().eq([(all[1], &Number(70)), (all[2], &Number(80))]));
    assert_eq!((changes.entered().len(), changes.left().len()), (0, 0));
    assert!(numbers.changes(&world).is_empty());
}

#[test]
fn filters_and_enable_bits_take_entities_in_and_out() {
    let (mut world, all) = numbered(9);
    let mut plain = tracker::<&Number, (With<Switch>, Without<Tag>)>(&world);
    world.insert(all[1], Tag).unwrap();
    world.set_enabled::<Switch>(all[2], false).unwrap();
    assert_eq!(look(&mut plain, &world), [vec![], vec![], vec![all[1], all[2]]]);
    world.remove::<Tag>(all[1]).unwrap();
    world.set_enabled::<Switch>(all[2], true).unwrap();
    assert_eq!(look(&mut plain, &world), [vec![all[1], all[2]], vec![], vec![]]);
}

#[test]
fn an_optional_component_that_goes_is_a_change() {
    let (mut world, all) = numbered(9);
    let mut optional = tracker::<Option<&Switch>, ()>(&world);
    world.remove::<Switch>(all[1]).unwrap();
    world.set_enabled::<Switch>(all[2], false).unwrap();
    bump(&mut world, all[3]);
    assert_eq!(look(&mut optional, &world), [vec![], vec![all[1], all[2]], vec![]]);
}

#[test]
fn a_restore_reports_just_what_it_undoes() {
    let (mut world, all) = numbered(600);
    let mut numbers = tracker::<&Number, ()>(&world);
    bump(&mut world, all[4]);
    let snapshot = world.snapshot().unwrap();
    let newcomer = world.spawn(Number(0));
    bump(&mut world, all[5]);
    world.despawn(all[6]).unwrap();
    assert_eq!(look(&mut numbers, &world), [vec![newcomer], vec![all[4], all[5]], vec![all[6]]]);

    world.restore(&snapshot).unwrap();
    assert_eq!(look(&mut numbers, &world), [vec![all[6]], vec![all[5]], vec![newcomer]]);
}

#[test]
fn an_id_that_a_replay_gives_to_something_else_has_changed() {
    let mut world = World::new();
    let snapshot = world.snapshot().unwrap();
    let predicted = world.spawn(Number(1));
    let mut numbers = tracker::<&Number, ()>(&world);
    world.restore(&snapshot).unwrap();
    assert_eq!(world.spawn(Number(2)), predicted);
    assert!(numbers.changes(&world).changed().eq([(predicted, &Number(2))]));
}

#[test]
fn a_restore_does_not_hide_the_change_of_a_transient_value() {
    #[derive(Component, Default, Debug, PartialEq)]
    #[component(transient)]
    struct Tint(u8);

    let mut world = World::new();
    let entity = world.spawn(Tint(1));
    let mut tints = tracker::<&Tint, ()>(&world);
    let snapshot = world.snapshot().unwrap();
    world.insert(entity, Tint(2)).unwrap();
    world.restore(&snapshot).unwrap();
    assert!(tints.changes(&world).changed().eq([(entity, &Tint(2))]));
}

#[test]
fn another_world_with_the_same_versions_is_not_taken_for_the_same() {
    let with = |number| {
        let mut world = World::new();
        (world.spawn(Number(number)), world)
    };
    let (entity, mut world) = with(1);
    let mut numbers = tracker::<&Number, ()>(&world);
    world.load(&saved(&with(2).1)[..], &schema()).unwrap();
    assert!(numbers.changes(&world).changed().eq([(entity, &Number(2))]));
    world.restore(&with(3).1.snapshot().unwrap()).unwrap();
    assert!(numbers.changes(&world).changed().eq([(entity, &Number(3))]));
    assert!(numbers.changes(&with(4).1).changed().eq([(entity, &Number(4))]));
}

#[test]
fn a_read_only_system_remembers_through_restores_and_shrinking() {
    let mirror = |changes: Changes<&Number>, mut counts: NonSend<[usize; 3]>| {
        *counts = [changes.entered().len(), changes.changed().len(), changes.left().len()];
    };
    let mut schedule = Schedule::read_only().add(mirror);
    let mut counts = |world: &mut World| {
        let mut counts = [0usize; 3];
        schedule.tick_with(world, &mut counts);
        counts
    };
    let (mut world, all) = numbered(600);
    assert_eq!(counts(&mut world), [600, 0, 0]);
    let snapshot = world.snapshot().unwrap();
    world.despawn(all[0]).unwrap();
    world.shrink_to_fit();
    assert_eq!(counts(&mut world), [0, 0, 1]);
    world.restore(&snapshot).unwrap();
    assert_eq!(counts(&mut world), [1, 0, 0]);
}

#[test]
#[should_panic(expected = "Schedule::read_only")]
fn the_simulation_cannot_take_a_tracker() {
    Schedule::new().add(|_: Changes<&Number>| {}).tick(&mut World::new());
}

//! The one point in a tick at which the world's structure changes.

use throng::prelude::*;
use throng::{Pending, SkipReason};

use crate::support::{Awake, Log, Number, Tag, numbers, run, same_on_any_pool};

#[test]
fn no_system_sees_the_commands_of_its_own_tick_whatever_the_constraints() {
    fn spawn(mut commands: Commands) {
        commands.spawn(Number(0));
    }
    let (mut world, log) = (World::new(), Log::new());
    let seen = log.clone();
    let count = move |all: Query<&Number>, _: Commands| seen.push(all.count());
    let mut schedule = Schedule::new().add(spawn).add(count.after(spawn));
    let before = world.stats().sync_points;
    run(&mut schedule, &mut world, 3);
    assert_eq!((log.take(), world.len()), (vec![0, 1, 2], 3));
    assert_eq!(world.stats().sync_points - before, 3);
}

#[test]
fn an_enable_bit_reaches_later_systems_without_a_sync_point() {
    fn wake(mut all: Query<(&Number, Toggle<Awake>)>) {
        all.par_for_each(|(number, mut awake)| awake.set_enabled(number.0 == 700));
    }
    fn reset(mut awake: Query<&mut Number, With<Awake>>) {
        awake.par_for_each(|number| number.0 = 0);
    }
    let mut world = World::new();
    world.spawn_batch((1..=700).map(|number| (Number(number), Disabled(Awake))));
    Schedule::new().add(wake).add(reset).tick(&mut world);
    assert_eq!(numbers(&world), Vec::from_iter((1..700).chain([0])));
}

#[test]
fn commands_play_by_position_even_if_the_later_system_runs_first() {
    // `second` has to wait for `first`, but `third` does not.
    fn first(_: Query<&mut Number>, mut commands: Commands) {
        commands.spawn(Number(1));
    }
    fn second(_: Query<&Number>, mut commands: Commands) {
        commands.spawn(Number(2));
    }
    fn third(mut commands: Commands) {
        commands.spawn(Number(3));
    }
    let mut world = World::new();
    Schedule::new().add(first).add(second).add(third).tick(&mut world);
    assert_eq!(numbers(&world), [1, 2, 3]);
}

#[derive(Event)]
#[event(transient)]
struct Born(Pending, u32);

fn bear(
    mut parents: Query<&Number, With<Tag>>,
    mut commands: Commands,
    mut born: EventWriter<Born>,
) {
    parents.par_for_each_with((&mut commands, &mut born), |(commands, born), number| {
        born.send(Born(commands.spawn(Number(number.0 + 1000)), number.0));
    });
}

fn equip(mut born: EventReader<Born>, mut commands: Commands) {
    for &Born(child, number) in born.read().map(|envelope| &**envelope) {
        commands.insert(child, Awake);
        commands.spawn_with(move |ids| (ChildOf(ids.get(child)), Number(number + 2000)));
    }
}

#[test]
fn a_pending_handle_sent_by_event_works_in_a_later_system() {
    same_on_any_pool(|| {
        let mut world = World::new();
        world.spawn_batch((0..600).map(|number| (Number(number), Tag)));
        let mut schedule = Schedule::new().add(bear).add(equip);
        let report = &schedule.tick(&mut world).commands;
        assert_eq!((report.applied(), report.batches()), (1800, 1));

        let equipped = world.query_filtered::<(Entity, &Number), With<Awake>>();
        assert_eq!(equipped.count(), 600);
        for (entity, number) in &equipped {
            let items = world.children(entity).map(|item| world.get::<Number>(item).unwrap().0);
            assert!(items.eq([number.0 + 1000]));
        }
        world.state_hash().unwrap()
    });
}

#[test]
fn a_pending_handle_that_arrives_a_tick_late_is_refused() {
    let mut world = World::new();
    world.spawn((Number(0), Tag));
    let mut schedule = Schedule::new().add(equip).add(bear);
    schedule.tick(&mut world);
    let skipped = schedule.tick(&mut world).commands.skipped();
    assert_eq!(
        Vec::from_iter(skipped.iter().map(|it| it.reason)),
        [SkipReason::UnresolvedPending; 2]
    );
    assert_eq!(world.query::<&Awake>().count(), 0);
}

#[test]
fn the_owner_resolves_a_pending_handle_through_the_report() {
    let mut world = World::new();
    world.spawn((Number(5), Tag));
    let (mut born, mut schedule) = (world.event_cursor::<Born>(), Schedule::new().add(bear));
    let report = schedule.tick(&mut world);
    let pending = born.reader(&world).read().next().unwrap().0;
    assert_eq!(world.get(report.commands.entity(pending).unwrap()), Some(&Number(1005)));
}

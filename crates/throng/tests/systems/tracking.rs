//! `Added` and `Removed`: one event for each gain and loss, and who owns the value.

use throng::prelude::*;

use crate::support::{Log, Number, Tag, Token, numbers, run, same_on_any_pool};

#[derive(Component, Clone, Hash)]
#[component(track_added, track_removed)]
struct Seat(u32);

/// The gains, and the losses with their value and whether the entity went too.
type Changes = (Vec<Entity>, Vec<(Entity, u32, bool)>);

/// Lets one system record commands for an entity with `Seat(0)` and one with none, and returns what
/// a system learns in the next tick.
fn changes(record: fn(&mut Commands, Entity, Entity)) -> (Entity, Entity, Changes) {
    let (mut world, log) = (World::new(), Log::new());
    let (seated, standing) = (world.spawn(Seat(0)), world.spawn(Tag));
    let seen = log.clone();
    let watch = move |mut added: EventReader<Added<Seat>>,
                      mut removed: EventReader<Removed<Seat>>| {
        let losses = removed.read().map(|it| (it.entity, it.value.0, it.despawned));
        seen.push((added.read().map(|it| it.entity).collect(), losses.collect()));
    };
    let act = move |mut commands: Commands| record(&mut commands, seated, standing);
    run(&mut Schedule::new().add(act.run_if(every(100))).add(watch), &mut world, 3);

    let [first, second, third]: [Changes; 3] = log.take().try_into().unwrap();
    assert_eq!(first, (vec![seated], vec![]), "the owner's spawn is a gain too");
    assert_eq!(third, (vec![], vec![]), "nothing is reported twice");
    (seated, standing, second)
}

#[test]
fn overwriting_moving_and_removing_what_is_absent_are_no_gain_or_loss() {
    let (.., seen) = changes(|commands, seated, standing| {
        commands.insert(seated, Seat(1));
        commands.insert(seated, Tag);
        commands.remove::<Seat>(standing);
    });
    assert_eq!(seen, (vec![], vec![]));
}

#[test]
fn a_gain_and_a_loss_within_one_sync_point_are_both_reported() {
    let (seated, standing, seen) = changes(|commands, seated, standing| {
        commands.insert(standing, Seat(1));
        commands.insert(standing, Seat(2));
        commands.remove::<Seat>(standing);
        commands.remove::<Seat>(seated);
        commands.insert(seated, Seat(3));
    });
    assert_eq!(seen, (vec![standing, seated], vec![(standing, 2, false), (seated, 0, false)]));
}

#[test]
fn a_despawn_reports_descendants_too_and_skipped_commands_report_nothing() {
    let (seated, _, seen) = changes(|commands, seated, standing| {
        commands.insert(seated, ChildOf(standing));
        commands.despawn(standing);
        commands.despawn(seated);
        commands.insert(standing, Seat(1));
    });
    assert_eq!(seen, (vec![], vec![(seated, 0, true)]));
}

#[test]
fn query_wide_commands_report_each_entity() {
    let (seated, standing, seen) = changes(|commands, _, _| {
        commands.all::<()>().insert(Seat(1));
        commands.all::<With<Tag>>().remove::<Seat>();
        commands.all::<()>().despawn();
    });
    assert_eq!(seen, (vec![standing], vec![(standing, 1, false), (seated, 1, true)]));
}

#[test]
fn each_new_entity_is_initialized_once_although_its_chunk_keeps_changing() {
    fn arrive(mut commands: Commands) {
        (0..150).for_each(|seat| _ = commands.spawn((Seat(seat), Number(0))));
    }
    fn initialize(mut added: EventReader<Added<Seat>>, mut all: Query<&mut Number>) {
        added.par_deliver(&mut all, |number, _| number.0 += 1);
    }
    same_on_any_pool(|| {
        let mut world = World::new();
        run(&mut Schedule::new().add(arrive).add(initialize), &mut world, 5);
        assert_eq!(numbers(&world), [vec![1; 600], vec![0; 150]].concat());
        world.state_hash().unwrap()
    });
}

#[test]
fn a_removed_value_is_lent_to_every_reader_and_dropped_once_after_the_slowest() {
    #[derive(Component)]
    #[component(track_removed)]
    struct Body(Token);

    let (drops, reads) = (Log::new(), Log::new());
    let reader = || {
        let reads = reads.clone();
        move |mut removed: EventReader<Removed<Body>>| {
            removed.read().for_each(|removal| reads.push(removal.value.0.0));
        }
    };
    let mut schedule = Schedule::new().add(reader()).add(reader().run_if(every(5)));
    let mut world = World::new();
    let entity = world.spawn(Body(Token(1, drops.clone())));
    schedule.tick(&mut world);

    world.insert(entity, Body(Token(2, drops.clone()))).unwrap();
    assert_eq!(drops.take(), [1], "an overwritten value goes at once");
    world.despawn(entity).unwrap();
    run(&mut schedule, &mut world, 5);
    assert_eq!((reads.take(), drops.take()), (vec![2, 2], vec![]));
    schedule.tick(&mut world);
    assert_eq!(drops.take(), [2]);
    drop((schedule, world));
    assert_eq!((reads.take(), drops.take()), (vec![], vec![]));
}

use std::panic::{AssertUnwindSafe, catch_unwind};

use throng::prelude::*;

#[derive(Component, Clone)]
#[require(Body, Health = Health(100))]
struct Knight;

#[derive(Component, Clone, Default)]
#[require(Health = Health(1), Position, Knight = Knight)]
struct Body;

#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(track_added)]
struct Health(u8);

#[derive(Component, Clone, Debug, Default, PartialEq)]
struct Position(String);

fn health(world: &World, entity: Entity) -> Option<u8> {
    world.check_invariants();
    world.get::<Health>(entity).map(|it| it.0)
}

#[test]
fn the_nearest_requirement_wins_and_a_given_value_beats_all() {
    let mut world = World::new();
    let spawned = [world.spawn(Knight), world.spawn(Body), world.spawn((Health(7), Knight))];
    assert_eq!(spawned.map(|it| health(&world, it)), [100, 1, 7].map(Some));
    assert_eq!(world.query::<(&Knight, &Body, &Position)>().count(), 3);

    let veteran = world.spawn(Health(3));
    world.insert(veteran, Knight).unwrap();
    assert_eq!(health(&world, veteran), Some(3));
}

#[test]
fn every_way_to_insert_brings_them_and_each_arrives_once() {
    let (mut world, mut commands) = (World::new(), CommandBuffer::new());
    let mut added = world.event_cursor::<Added<Health>>();
    let plain = world.spawn_batch((0..900).map(|_| ()));
    world.spawn_batch((0..300).map(|_| Knight));
    plain[..300].iter().for_each(|&entity| commands.insert(entity, Knight));
    (0..300).for_each(|_| _ = commands.spawn(Knight));
    commands.all::<Without<Knight>>().insert(Knight);
    commands.apply(&mut world);
    assert_eq!(world.query::<(&Knight, &Body, &Health, &Position)>().count(), 1500);
    assert_eq!(added.reader(&world).read().count(), 1500);
}

#[test]
fn a_removed_one_stays_away_until_the_next_insertion_also_in_a_prefab() {
    let mut world = World::new();
    let ghost = world.spawn(Knight);
    world.remove::<Health>(ghost).unwrap();
    let prefab = world.prefab(ghost).unwrap();
    let copy = world.instantiate(&prefab, ()).unwrap();
    assert_eq!([ghost, copy].map(|it| health(&world, it)), [None; 2]);
    world.insert(ghost, Knight).unwrap();
    assert_eq!(health(&world, ghost), Some(100));
}

#[test]
fn a_requirement_that_fails_changes_nothing() {
    fn no_health() -> Health {
        panic!("no health")
    }
    #[derive(Component)]
    #[require(Position, Health = no_health())]
    struct Cursed;
    #[derive(Component)]
    #[require(ChildOf = ChildOf(Entity::DANGLING))]
    struct Orphan;

    let mut world = World::new();
    let entity = world.spawn(());
    assert!(catch_unwind(AssertUnwindSafe(|| world.insert(entity, Cursed))).is_err());
    assert_eq!(world.try_spawn(Orphan), Err(EntityError::ParentNotAlive(Entity::DANGLING)));
    assert_eq!((world.len(), world.inspect(entity).unwrap().components.len()), (1, 0));
}

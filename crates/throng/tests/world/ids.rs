//! Entity handles and their reuse.

use std::collections::BTreeSet;

use throng::prelude::*;

use crate::support::*;

#[test]
fn a_handle_is_small_and_survives_being_a_number() {
    assert_eq!(size_of::<Option<Entity>>(), 8);
    let (world, entities) = numbered(2);
    assert_eq!(Entity::from_bits(entities[1].to_bits()), Some(entities[1]));
    assert_eq!(Entity::from_bits(1), None);
    assert!(!world.contains(Entity::DANGLING));
}

#[test]
fn batch_spawn_works_with_a_free_list_of_any_length() {
    for free in [0, 299, 300, 301, 700] {
        let (mut world, old) = numbered(free);
        world.clear();
        let new = world.spawn_batch((0..300).map(Number));
        world.check_invariants();
        assert_eq!(new.iter().map(|it| it.index()).collect::<BTreeSet<_>>().len(), 300);
        assert_eq!(world.stats().entity_slots, free.max(300) as usize);
        assert!((0..).zip(new).all(|(number, entity)| world.get(entity) == Some(&Number(number))));
        assert!(old.iter().all(|&entity| !world.contains(entity)));
    }
}

#[test]
fn a_dead_or_foreign_handle_is_refused_everywhere() {
    let (mut world, entities) = numbered(2);
    world.clear();
    world.spawn(Switch(1));
    // The generation that the free index will get next.
    let premature = Entity::from_bits(entities[0].to_bits() + (1 << 32)).unwrap();
    for entity in [entities[0], entities[1], premature, Entity::DANGLING] {
        let refusal = Err(EntityError::NotAlive(entity));
        assert_eq!(world.despawn(entity), refusal);
        assert_eq!(world.insert(entity, Tag), refusal);
        assert_eq!(world.remove::<Switch>(entity), refusal);
        assert_eq!(world.set_enabled::<Switch>(entity, false), refusal);
        assert_eq!(world.query::<()>().get(entity), refusal);
        assert_eq!(world.inspect(entity).map(drop), refusal);
        assert_eq!(world.get::<Switch>(entity), None);
    }
    world.check_invariants();
}

#[test]
fn ten_million_short_lives_leave_the_index_table_and_memory_flat() {
    let (mut world, mut commands) = (World::new(), CommandBuffer::new());
    let mut live_once = |world: &mut World| {
        for entity in world.spawn_batch((0..1000).map(Number)) {
            commands.despawn(entity);
        }
        commands.apply(world);
    };
    live_once(&mut world);
    let bytes = world.stats().bytes;
    (1..10_000).for_each(|_| live_once(&mut world));
    assert_eq!((world.stats().entity_slots, world.stats().bytes), (1000, bytes));
}

#[test]
fn a_long_free_list_is_hashed_and_restored_whatever_was_done_with_it_in_between() {
    // Each step frees or takes enough ids to cross the blocks in which the list is copied.
    let step = |world: &mut World, round: usize| {
        let mut living = Vec::from_iter(world.query::<Entity>());
        living.rotate_left(round * 7 % world.len().max(1));
        living.iter().step_by(1 + round % 3).for_each(|&it| world.despawn(it).unwrap());
        world.spawn_batch((0..[5000, 10, 1024, 0, 2500][round % 5]).map(Number))
    };
    let (mut world, mut past) = (World::new(), Vec::new());
    for round in 0..10 {
        let (snapshot, hash) = (world.snapshot().unwrap(), world.state_hash());
        past.push((snapshot, hash, step(&mut world, round)));
    }
    let mut unwatched = World::new();
    (0..10).for_each(|round| _ = step(&mut unwatched, round));
    assert_eq!(unwatched.state_hash(), world.state_hash());

    for round in [9, 3, 4, 8, 0, 7, 1, 6, 6] {
        let (snapshot, hash, spawned) = &past[round];
        for world in [&mut world, &mut World::new()] {
            world.restore(snapshot).unwrap();
            world.check_invariants();
            assert!(world.state_hash() == *hash && step(world, round) == *spawned, "{round}");
        }
    }
}

#[test]
fn the_hash_covers_the_bottom_of_a_long_free_list() {
    let hash_with = |first_two: [usize; 2]| {
        let (mut world, entities) = numbered(3000);
        first_two.into_iter().chain(2..3000).for_each(|it| world.despawn(entities[it]).unwrap());
        world.state_hash()
    };
    assert_ne!(hash_with([0, 1]), hash_with([1, 0]));
}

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

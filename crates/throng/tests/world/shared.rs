//! Shared components.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use throng::prelude::*;

use crate::support::*;

/// Every value hashes alike, and the `Arc` counts the copies.
#[derive(SharedComponent, Clone, PartialEq, Eq)]
struct Mesh(Arc<u32>);

impl Hash for Mesh {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

#[test]
fn equal_values_are_stored_once_even_if_all_hash_alike() {
    let mut world = World::new();
    let entities = world.spawn_batch((0..100).map(|it| Shared(Mesh(Arc::new(it % 10)))));
    let stats = world.stats();
    assert_eq!((stats.shared_values, stats.chunks, stats.archetypes.len()), (10, 10, 1));
    let mesh = |index: usize| world.get_shared::<Mesh>(entities[index]).unwrap();
    assert!(std::ptr::eq(mesh(3), mesh(93)) && *mesh(3).0 == 3);
}

#[test]
fn a_value_is_dropped_with_its_last_user_and_its_successor_is_not_mistaken_for_it() {
    let (old, new) = (Mesh(Arc::new(1)), Mesh(Arc::new(2)));
    let mut world = World::new();
    let entities = world.spawn_batch([Shared(old.clone()), Shared(old.clone())]);
    let mut cached = QueryState::<Entity>::new();
    let mut despawn_old = CommandBuffer::new();
    despawn_old.all::<()>().sharing(&old).despawn();
    assert_eq!((cached.query(&world).sharing(&old).count(), Arc::strong_count(&old.0)), (2, 3));

    world.remove::<Shared<Mesh>>(entities[0]).unwrap();
    assert_eq!(Arc::strong_count(&old.0), 3);
    world.despawn(entities[1]).unwrap();
    assert_eq!(Arc::strong_count(&old.0), 2);

    world.insert(entities[0], Shared(new.clone())).unwrap();
    despawn_old.apply(&mut world);
    assert_eq!(cached.query(&world).sharing(&old).count(), 0);
    assert_eq!(cached.query(&world).sharing(&new).count(), 1);
}

#[test]
fn filters_by_value_combine_and_hold_for_random_access() {
    let mesh = |it| Mesh(Arc::new(it));
    let mut world = World::new();
    let entities = world
        .spawn_batch((0..6).map(|it| (Number(it), Shared(Team(it % 2)), Shared(mesh(it % 3)))));
    world.spawn(Shared(Team(1)));

    let mut query = world.query_mut::<&mut Number>();
    let mut odd = query.sharing(&Team(1));
    odd.sharing(&mesh(0)).par_for_each(|it| it.0 += 100);
    assert_eq!(odd.get_mut(entities[0]).err(), Some(EntityError::NotMatched(entities[0])));
    assert!(odd.sharing(&Team(0)).is_empty() && !odd.sharing(&Team(9)).contains(entities[1]));
    assert!(odd.iter().map(|it| it.0).eq([1, 103, 5]));
    assert_eq!(query.count(), 6);
}

//! What the state hash covers, and what it does not.

use std::collections::BTreeSet;
use std::hash::Hash;

use throng::prelude::*;

use crate::support::*;

#[derive(Resource, Event, ChunkComponent, Hash)]
struct Score(u32);

fn hash_after(change: impl FnOnce(&mut World, &[Entity])) -> u64 {
    let mut world = World::new();
    let entities = world.spawn_batch(
        (0..3).map(|it| (Number(it), Switch(it), Shared(Team(0)), PerChunk::<Score>::new())),
    );
    change(&mut world, &entities);
    world.state_hash().unwrap()
}

#[test]
fn every_kind_of_state_changes_the_hash() {
    let adopt = |world: &mut World, all: &[Entity], order: [usize; 2]| {
        world.all::<()>().insert(ChildOf(all[0]));
        // Going away and coming back makes a child the last, and moves no row.
        for child in order {
            world.insert(all[child], ChildOf(all[3 - child])).unwrap();
            world.insert(all[child], ChildOf(all[0])).unwrap();
        }
    };
    let free = |world: &mut World, order: [usize; 2]| {
        let brief = world.spawn_batch([(), ()]);
        order.iter().for_each(|&it| world.despawn(brief[it]).unwrap());
    };
    let hashes = [
        hash_after(|_, _| {}),
        hash_after(|world, all| world.insert(all[2], Number(9)).unwrap()),
        hash_after(|world, all| world.set_enabled::<Switch>(all[2], false).unwrap()),
        hash_after(|world, _| _ = world.all::<()>().insert(Tag)),
        hash_after(|world, _| _ = world.all::<()>().insert(Shared(Team(1)))),
        hash_after(|world, _| _ = world.all::<()>().insert(Shared(Team(2)))),
        hash_after(|world, _| {
            world.query_mut::<&mut PerChunk<Score>>().for_each_chunk(|it| *it = Some(Score(0)))
        }),
        hash_after(|world, all| {
            world.insert(all[0], Tag).and_then(|()| world.remove::<Tag>(all[0])).unwrap()
        }),
        hash_after(|world, all| adopt(world, all, [1, 2])),
        hash_after(|world, all| adopt(world, all, [2, 1])),
        hash_after(|world, _| free(world, [0, 1])),
        hash_after(|world, _| free(world, [1, 0])),
        hash_after(|world, _| _ = world.insert_resource(Score(1))),
        hash_after(|world, _| _ = world.insert_resource(Score(2))),
        hash_after(|world, _| _ = world.outbox().send(Score(1))),
        hash_after(|world, _| _ = world.outbox().send(Score(2))),
        hash_after(|world, all| _ = world.outbox().send_to(all[0], Score(2))),
        hash_after(|world, _| _ = world.begin_tick()),
    ];
    assert_eq!(hashes.iter().collect::<BTreeSet<_>>().len(), hashes.len(), "{hashes:#x?}");
}

/// The hash of a world that holds the value, under a name that does not tell its type.
fn hash_of<T: Hash + Send + Sync + 'static>(value: T) -> u64 {
    #[derive(Component, Hash)]
    #[component(name = String::from("Held"))]
    struct Held<T: Hash>(Box<T>);
    let mut world = World::new();
    world.spawn(Held(Box::new(value)));
    world.state_hash().unwrap()
}

#[test]
fn lists_of_numbers_hash_alike_with_words_of_either_size() {
    assert_eq!(hash_of(vec![1, 2, u32::MAX]), hash_of(vec![1u64, 2, u32::MAX.into()]));
    assert_eq!(hash_of([i32::MIN, -1, 7]), hash_of([i64::from(i32::MIN), -1, 7]));
    assert_eq!(
        hash_of((vec![vec![3u32], vec![]], -4i32)),
        hash_of((vec![vec![3usize], vec![]], -4isize))
    );

    let lists = [vec![], vec![0], vec![0, 0], vec![1u64 << 32], vec![1], vec![1, 2], vec![2, 1]];
    assert_eq!(BTreeSet::from(lists.map(hash_of)).len(), 7);
}

#[test]
fn padding_and_overwritten_bytes_leave_no_trace() {
    #[derive(Component, SharedComponent, Clone, PartialEq, Eq, Hash)]
    #[repr(C)]
    enum Padded {
        Small(u8),
        Large([u64; 4]),
    }
    let hash = |first: Padded| {
        let mut world = World::new();
        let entity = world.spawn(first);
        // Assigning a small variant leaves the rest of the old bytes in the row.
        let value = world.get_mut::<Padded>(entity).unwrap();
        *value = Padded::Small(1);
        let value = value.clone();

        let mut sharing = World::new();
        sharing.spawn_batch([Shared(value), Shared(Padded::Small(1))]);
        assert_eq!(sharing.stats().shared_values, 1);
        world.state_hash().unwrap()
    };
    assert_eq!(hash(Padded::Large([u64::MAX; 4])), hash(Padded::Large([0; 4])));
}

#[test]
fn the_order_in_which_types_were_first_used_leaves_no_trace() {
    let hash = |before: fn(&mut World, Entity)| {
        let mut world = World::new();
        let entity = world.spawn(());
        before(&mut world, entity);
        world.spawn((Number(1), Other(2)));
        world.state_hash().unwrap()
    };
    assert_eq!(
        hash(|_, _| {}),
        hash(|world, entity| world.remove::<(Other, Tag, Number)>(entity).unwrap())
    );
}

#[test]
fn a_value_that_cannot_be_hashed_is_named_unless_it_is_transient() {
    #[derive(Component)]
    #[component(transient)]
    struct Drawn(#[expect(dead_code)] f32);
    #[derive(Component)]
    struct Speed(#[expect(dead_code)] f32);

    let with_drawn = |value| hash_after(|world, all| world.insert(all[0], Drawn(value)).unwrap());
    assert_eq!(with_drawn(1.0), with_drawn(2.0));
    let mut world = World::new();
    world.spawn(Speed(1.0));
    assert!(world.state_hash().unwrap_err().to_string().contains("Speed` cannot be hashed"));
}

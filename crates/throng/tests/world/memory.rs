//! Memory follows what is alive, and giving it back changes no result.

use throng::Snapshot;
use throng::prelude::*;

use crate::support::*;

#[derive(Component, Clone, Copy, Hash)]
struct Bit<const N: u32>(u8);

/// An entity in a table of its own for each `pattern` below 2^18.
fn spawn_pattern(world: &mut World, pattern: u32) -> Entity {
    let mut commands = CommandBuffer::new();
    let entity = commands.spawn(Number(pattern));
    macro_rules! bits {
        ($($n:literal)*) => {$(
            if pattern >> $n & 1 == 1 {
                commands.insert(entity, Bit::<$n>($n));
            }
        )*};
    }
    bits!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17);
    commands.apply(world).entity(entity).unwrap()
}

fn numbers(query: Query<&Number>) -> Vec<u32> {
    query.iter().map(|it| it.0).collect()
}

#[test]
fn a_cleared_world_gives_back_its_tables() {
    for count in [100, 3000] {
        let mut world = World::new();
        (0..count).for_each(|it| _ = spawn_pattern(&mut world, it));
        world.clear();
        world.shrink_to_fit();
        world.check_invariants();
        assert!(world.stats().bytes <= 100 + 12 * count as usize, "{}", world.stats());
    }
}

#[test]
fn more_tables_than_a_world_can_hold_may_come_and_go() {
    let (mut world, mut cached) = (World::new(), QueryState::<&Number>::new());
    let elder = spawn_pattern(&mut world, 1 << 17);
    let mut last = world.spawn(());
    for pattern in 0..140_000 {
        let next = spawn_pattern(&mut world, pattern);
        world.despawn(std::mem::replace(&mut last, next)).unwrap();
        if pattern % 5000 == 0 {
            assert_eq!(numbers(cached.query(&world)), [1 << 17, pattern]);
            assert!(world.stats().bytes < 20 << 20, "{}", world.stats());
        }
    }
    world.check_invariants();
    assert_eq!(world.get::<Bit<17>>(elder).map(|it| it.0), Some(17));
}

#[test]
#[ignore = "takes over a gigabyte; `just days` runs it"]
fn too_many_tables_at_once_are_refused_and_the_world_goes_on() {
    let mut world = World::new();
    let entities: Vec<_> = (0..124_000).map(|it| spawn_pattern(&mut world, it)).collect();
    assert_panics(&["125000 pages in use"], || {
        (124_000..140_000).for_each(|it| _ = spawn_pattern(&mut world, it));
    });
    entities[..20_000].iter().for_each(|&it| world.despawn(it).unwrap());
    (140_000..159_000).for_each(|it| _ = spawn_pattern(&mut world, it));
    world.check_invariants();
}

#[test]
fn a_crowd_that_moves_through_many_tables_leaves_no_memory_in_each() {
    let (mut world, _) = numbered(PAGE);
    let before = world.stats().bytes;
    macro_rules! visit {
        ($($n:literal)*) => {$(
            world.all::<()>().insert(Bit::<$n>(0));
            world.all::<()>().remove::<Bit<$n>>();
        )*};
    }
    visit!(0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29);
    assert!(world.stats().bytes < 15 * before, "{}", world.stats());
}

#[test]
fn giving_memory_back_leaves_no_trace_in_a_game_with_rollbacks() {
    let play = |shrink_every: u32| {
        let (mut world, mut living) = (World::new(), Vec::new());
        let (mut ring, mut trace) = (<[Snapshot; 3]>::default(), Vec::new());
        let mut cached = QueryState::<&Number>::new();
        let mut state = 1u32;
        for step in 0..600 {
            state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
            let random = state >> 8;
            match random % 8 {
                _ if step < 3 => world.snapshot_into(&mut ring[step as usize]).unwrap(),
                0 => world.snapshot_into(&mut ring[step as usize % 3]).unwrap(),
                1 if step % 4 == 0 => world.restore(&ring[step as usize % 3]).unwrap(),
                2 => {
                    let team = Shared(Team(random / 8 % 5));
                    living.extend(world.spawn_batch((0..300).map(|it| (Number(it), team.clone()))));
                }
                3 | 4 => living.push(spawn_pattern(&mut world, random / 8 % 16)),
                5 => _ = world.all::<()>().sharing(&Team(random / 8 % 5)).despawn(),
                _ => living.drain(..living.len() / 2).for_each(|it| _ = world.despawn(it)),
            }
            if step % shrink_every == 1 {
                world.shrink_to_fit();
                world.check_invariants();
            }
            trace.push((world.state_hash(), numbers(cached.query(&world))));
        }
        trace
    };
    let expected = play(1);
    assert!(play(2) == expected && play(7) == expected);
}

#[test]
fn a_table_that_has_emptied_is_no_part_of_the_state() {
    let hash_after = |pattern| {
        let mut world = World::new();
        let visitor = spawn_pattern(&mut world, pattern);
        world.despawn(visitor).unwrap();
        (1..3).for_each(|it| _ = spawn_pattern(&mut world, it));
        world.state_hash()
    };
    assert_eq!(hash_after(2), hash_after(4));
}

#[test]
fn shared_values_outlive_the_groups_around_them() {
    #[derive(SharedComponent, Clone, PartialEq, Eq, Hash)]
    struct Side(u32);

    let mut world = World::new();
    let entities =
        world.spawn_batch((0..3000).map(|it| (Number(it), Shared(Team(it)), Shared(Side(it % 2)))));
    for (nth, &entity) in entities.iter().enumerate().filter(|(nth, _)| nth % 500 > 1) {
        world.despawn(entity).unwrap();
        if nth % 250 == 2 {
            world.check_invariants();
        }
    }
    let mut odd = numbers(world.query::<&Number>().sharing(&Side(1)));
    odd.sort_unstable();
    assert_eq!(odd, [1, 501, 1001, 1501, 2001, 2501]);
    assert_eq!(world.get_shared(entities[2500]), Some(&Team(2500)));
    assert_eq!(world.stats().shared_values, 14);
}

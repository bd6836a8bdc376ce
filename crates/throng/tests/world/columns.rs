//! Spawning from ready-made columns.

use throng::prelude::*;

use crate::support::{Number, Switch, Tag, assert_panics};

fn numbers(count: u32) -> Vec<Number> {
    (0..count).map(Number).collect()
}

#[test]
fn columns_give_the_world_that_their_rows_would() {
    for count in [0, 1, 2, 255, 256, 257, 16_385] {
        let (numbers, tags) = (numbers(count), vec![Tag; count as usize]);
        let switches = Vec::from_iter((0..count).rev().map(Switch));
        let [mut by_column, mut by_row] = [(); 2].map(|()| {
            // Some ids are free, and a chunk is partly filled.
            let mut world = World::new();
            let old = world.spawn_batch([(Number(7), Tag, Switch(7)); 9]);
            old[2..5].iter().for_each(|&it| world.despawn(it).unwrap());
            world
        });
        let spawned = by_column.spawn_columns((&switches[..], &tags[..], &numbers[..]));
        let rows = switches.iter().zip(&numbers).map(|(&switch, &number)| (switch, Tag, number));
        assert_eq!(spawned, by_row.spawn_batch(rows));
        assert_eq!(by_column.state_hash(), by_row.state_hash(), "{count} rows");
        assert_eq!(by_column.query::<&Switch>().count(), 6 + count as usize);
    }
}

#[test]
fn each_row_of_a_column_gets_its_hook_and_its_parent() {
    #[derive(Component, Clone, Copy)]
    #[component(on_add = count)]
    struct Seen;
    #[derive(Resource)]
    struct Count(u32);
    fn count(world: &mut DeferredWorld, _: Entity) {
        world.resource_mut::<Count>().0 += 1;
    }

    let mut world = World::new();
    world.insert_resource(Count(0));
    let parent = world.spawn(());
    let children = world.spawn_columns((&[Seen; 300][..], &[ChildOf(parent); 300][..]));
    assert_eq!((world.resource::<Count>().0, world.children(parent).collect()), (300, children));
}

#[test]
fn columns_of_unequal_length_are_refused_before_anything_is_spawned() {
    let mut world = World::new();
    assert_panics(&["Number", "[3, 2]"], || world.spawn_columns((&numbers(3)[..], &[Tag; 2][..])));
    assert!(world.is_empty());
}

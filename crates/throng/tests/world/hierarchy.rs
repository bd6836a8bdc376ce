//! Parents and children.

use throng::prelude::*;

use crate::support::*;

#[test]
fn a_chain_a_hundred_thousand_deep_is_copied_and_despawned_without_recursion() {
    let test = || {
        let (mut world, mut commands) = (World::new(), CommandBuffer::new());
        let root = commands.spawn(());
        let leaf = (1..100_000)
            .fold(root, |parent, _| commands.spawn_with(move |ids| ChildOf(ids.get(parent))));
        let report = commands.apply(&mut world);
        let [root, leaf] = [root, leaf].map(|it| report.entity(it).unwrap());

        assert_eq!(
            world.insert(root, ChildOf(leaf)),
            Err(EntityError::Cycle { child: root, parent: leaf })
        );
        let prefab = world.prefab(root).unwrap();
        world.despawn(root).unwrap();
        assert!(world.is_empty());
        world.instantiate(&prefab, ()).unwrap();
        assert_eq!(world.len(), 100_000);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(test).unwrap().join().unwrap();
}

#[test]
fn a_refused_parent_changes_nothing() {
    let (mut world, entities) = numbered(2);
    let [entity, dead] = entities[..] else { unreachable!() };
    world.despawn(dead).unwrap();
    let hash = world.state_hash();
    assert_eq!(
        world.insert(entity, (Tag, ChildOf(entity))),
        Err(EntityError::Cycle { child: entity, parent: entity })
    );
    assert_eq!(world.insert(entity, (Tag, ChildOf(dead))), Err(EntityError::ParentNotAlive(dead)));
    assert_eq!(world.try_spawn(ChildOf(dead)), Err(EntityError::ParentNotAlive(dead)));
    assert_panics(&["parent", "try_spawn"], || world.spawn(ChildOf(dead)));
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn children_keep_their_order_as_others_come_and_go() {
    let (mut world, parents) = numbered(2);
    let children = world.spawn_batch([ChildOf(parents[0]); 5]);
    world.despawn(children[0]).unwrap();
    world.insert(children[2], ChildOf(parents[1])).unwrap();
    world.insert(children[1], ChildOf(parents[0])).unwrap();
    assert_eq!(world.take::<ChildOf>(children[4]), Ok(ChildOf(parents[0])));
    assert!(world.children(parents[0]).eq([children[1], children[3]]));
    assert_eq!((world.parent(children[2]), world.parent(children[4])), (Some(parents[1]), None));

    world.despawn(parents[0]).unwrap();
    assert_eq!(world.len(), 3);
    world.check_invariants();
}

#[test]
fn one_family_in_a_large_world_takes_little_memory() {
    let (mut world, entities) = numbered(100_000);
    let [parent, child] = [entities[50_000], entities[99_999]];
    let before = world.stats().bytes;
    world.insert(child, ChildOf(parent)).unwrap();
    assert!(world.stats().bytes - before < 20_000);
}

#[test]
fn the_last_of_many_children_keep_their_order_through_snapshots() {
    let mut world = World::new();
    let root = world.spawn(());
    let children = world.spawn_batch((0..20_000).map(|_| ChildOf(root)));
    let mut snapshot = world.snapshot().unwrap();
    let (kept, gone): (Vec<_>, Vec<_>) = children.iter().partition(|it| it.index() % 1000 == 0);
    gone.into_iter().for_each(|it| world.despawn(it).unwrap());
    world.check_invariants();
    world.snapshot_into(&mut snapshot).unwrap();
    for _ in 0..2 {
        world.remove::<ChildOf>(kept[3]).unwrap();
        world.restore(&snapshot).unwrap();
        assert!(world.children(root).eq(kept.iter().copied()));
    }
}

#[test]
fn a_deep_chain_is_built_from_parents_and_cannot_be_closed_anywhere() {
    let mut world = World::new();
    let links = world.spawn_batch((0..100_000).map(|_| ()));
    let leaves = world.spawn_batch(links.iter().map(|&it| ChildOf(it)));
    links.windows(2).for_each(|pair| world.insert(pair[1], ChildOf(pair[0])).unwrap());
    for (child, parent) in [(links[0], leaves[99_999]), (links[7], leaves[7]), (links[7], links[9])]
    {
        assert_eq!(world.insert(child, ChildOf(parent)), Err(EntityError::Cycle { child, parent }));
    }
    world.insert(links[9], ChildOf(leaves[8])).unwrap();
}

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

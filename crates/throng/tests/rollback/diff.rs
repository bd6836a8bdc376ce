//! Naming the first difference between two worlds.

use throng::prelude::*;

use crate::game::Chronicle;
use crate::support::*;

#[track_caller]
fn check(expected: &str, change: impl FnOnce(&mut World, &[Entity])) {
    let mut world = World::new();
    let entities = world.spawn_batch((0..600).map(|it| (Number(it), Switch(it), Shared(Team(0)))));
    let mut other = world.fork().unwrap();
    assert_eq!(world.diff(&other), Ok(None));

    change(&mut other, &entities);
    assert_ne!(world.state_hash(), other.state_hash());
    for difference in [world.diff(&other), other.diff(&world)] {
        let message = difference.unwrap().unwrap().to_string();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn the_first_entity_and_component_that_differ_are_named() {
    check("`Number` of entity 300v1", |world, all| {
        world.insert(all[400], Other(0)).unwrap();
        world.insert(all[300], (Switch(0), Number(0))).unwrap();
    });
    check("`Switch` of entity 64v1", |world, all| {
        world.set_enabled::<Switch>(all[64], false).unwrap()
    });
    check("`Team` of entity 5v1", |world, all| world.insert(all[5], Shared(Team(1))).unwrap());
    check("`Tag` of entity 5v1", |world, all| world.insert(all[5], Tag).unwrap());
    check("entity 5v1 is alive in only one", |world, all| world.despawn(all[5]).unwrap());
    check("children of entity 5v1", |world, all| _ = world.spawn(ChildOf(all[5])));
}

#[test]
fn a_difference_outside_the_entities_is_named() {
    check("resource `Chronicle`", |world, _| _ = world.insert_resource(Chronicle(1)));
    check("the tick", |world, _| _ = world.begin_tick());
    check("ids of future entities", |world, _| {
        let brief = world.spawn(());
        world.despawn(brief).unwrap();
    });
    check("order of rows", |world, all| {
        world.insert(all[0], Tag).and_then(|()| world.remove::<Tag>(all[0])).unwrap();
    });
}

//! Relations, hooks, trackers and scenes.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng::{Relation, Tracker};

use crate::case::{Case, milliseconds};

const ENTITIES: [usize; 2] = [10_000, 100_000];
const CHAIN: usize = 50;

pub const CASES: &[Case] = &[
    Case {
        name: "Add pairs on one target, and remove them from the middle outwards",
        unit: "ms",
        sizes: ENTITIES,
        measure: pairs_on_one_target,
    },
    Case {
        name: "Despawn chains of 50 in a cascade of hooks",
        unit: "ms",
        sizes: ENTITIES,
        measure: cascade_of_hooks,
    },
    Case {
        name: "Ask a tracker in a still world",
        unit: "µs",
        sizes: [100_000, 1_000_000],
        measure: tracker_in_a_still_world,
    },
    Case {
        name: "Merge a scene with links, children and pairs",
        unit: "ms",
        sizes: ENTITIES,
        measure: merge_scene,
    },
];

#[derive(Component, Clone, Serialize, Deserialize)]
struct Link(Entity);

#[derive(Relation, Clone, Serialize, Deserialize)]
struct Likes;

/// Takes the next entity with it.
#[derive(Component)]
#[component(on_remove = despawn_next)]
struct Fuse(Entity);

fn despawn_next(world: &mut DeferredWorld, _: Entity, next: &Fuse) {
    world.commands().despawn(next.0);
}

fn pairs_on_one_target(size: usize) -> f64 {
    let mut world = World::new();
    let target = world.spawn(());
    let sources = world.spawn_batch((0..size).map(|_| ()));
    let (early, late) = sources.split_at(size / 2);
    let cost = milliseconds(|| {
        sources.iter().for_each(|&it| world.relate(it, Likes, target).unwrap());
        for (&before, &after) in early.iter().rev().zip(late) {
            world.unrelate::<Likes>(before, target).unwrap();
            world.unrelate::<Likes>(after, target).unwrap();
        }
    });
    assert!(world.relations::<Likes>().is_empty());
    cost
}

fn cascade_of_hooks(size: usize) -> f64 {
    let (mut world, mut commands) = (World::new(), CommandBuffer::new());
    for _ in 0..size / CHAIN {
        let last = world.spawn(());
        commands.despawn((1..CHAIN).fold(last, |next, _| world.spawn(Fuse(next))));
    }
    let cost = milliseconds(|| _ = commands.apply(&mut world));
    assert_eq!(world.query::<Entity>().count(), 0);
    cost
}

fn tracker_in_a_still_world(size: usize) -> f64 {
    let (mut world, mut tracker) = (World::new(), Tracker::<&Link>::new());
    world.spawn_batch((0..size).map(|_| Link(Entity::DANGLING)));
    assert_eq!(tracker.changes(&world).entered().len(), size);
    milliseconds(|| (0..100).for_each(|_| assert!(tracker.changes(&world).is_empty()))) * 10.0
}

fn merge_scene(size: usize) -> f64 {
    let mut level = World::new();
    let root = level.spawn(());
    (1..size).fold(root, |previous, _| {
        let entity = level.spawn((Link(previous), ChildOf(root)));
        level.relate(entity, Likes, previous).unwrap();
        entity
    });
    let (scene, mut world) = (level.scene([root]).unwrap(), World::new());
    let cost = milliseconds(|| _ = world.merge(&scene));
    assert_eq!(world.relations::<Likes>().len(), size - 1);
    cost
}

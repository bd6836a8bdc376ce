//! The pass that visits parents before their children.

use throng::prelude::*;

use crate::types::{HeldBy, Random, on_threads};

#[derive(Component, Clone, Copy, Hash)]
#[component(enableable)]
struct Offset(u64);
#[derive(Component, Clone, Copy, Hash)]
struct Position(u64);
#[derive(Component, Clone, Copy)]
struct Tag;

fn place(mut parts: Query<(&Offset, &mut Position)>, CurrentTick(tick): CurrentTick) {
    parts.par_for_each_top_down::<ChildOf>(|(offset, position), parent| {
        position.0 = offset.0 + parent.map_or(tick, |(_, it)| it.0);
    });
}

fn check(world: &World) {
    let parts = world.query::<(Entity, &Offset, &Position)>();
    for (entity, offset, position) in &parts {
        let parent = world.parent(entity).and_then(|it| parts.get(it).ok());
        assert_eq!(position.0, offset.0 + parent.map_or(world.current_tick(), |it| it.2.0));
    }
}

/// Each round changes one thing only, so that the cached order has to notice just that.
fn changing_forest() -> u64 {
    let (mut world, mut random) = (World::new(), Random(1));
    let mut all = world.spawn_batch((0..1500).map(|it| (Offset(it), Position(0))));
    for nth in 5..all.len() {
        world.insert(all[1499 - nth], ChildOf(all[1499 - random.below(nth)])).unwrap();
    }
    let (mut schedule, snapshot) = (Schedule::new().add(place), world.snapshot().unwrap());
    for _ in 0..120 {
        let [one, other] = [(); 2].map(|()| all[random.below(all.len())]);
        match random.below(8) {
            0 => _ = world.insert(one, ChildOf(other)),
            1 => _ = world.remove::<ChildOf>(one),
            2 => _ = world.insert(one, Tag),
            3 => _ = world.set_enabled::<Offset>(one, false),
            4 => _ = world.despawn(one),
            5 => all.extend(world.try_spawn((Offset(3), Position(0), ChildOf(one)))),
            6 => world.restore(&snapshot).unwrap(),
            _ => {}
        }
        schedule.tick(&mut world);
        check(&world);
    }
    world.state_hash().unwrap()
}

#[test]
fn each_node_gets_its_parents_finished_value_as_the_forest_changes() {
    assert_eq!(on_threads(1, changing_forest), on_threads(3, changing_forest));
}

#[test]
fn a_long_chain_of_another_relation_is_followed_from_its_root() {
    let mut world = World::new();
    let chain = world.spawn_batch(vec![Position(0); 20_000]);
    let mut depth_of_first = |link: bool| {
        for pair in chain.windows(2).filter(|_| link) {
            world.relate(pair[0], HeldBy(0), pair[1]).unwrap();
        }
        world.query_mut::<&mut Position>().par_for_each_top_down::<HeldBy>(|it, parent| {
            it.0 = parent.map_or(1, |parent| parent.0 + 1);
        });
        world.get::<Position>(chain[0]).unwrap().0
    };
    assert_eq!([false, true].map(&mut depth_of_first), [1, 20_000]);
}

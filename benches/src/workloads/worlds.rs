//! Worlds with a history. Every engine goes through the same one.

use crate::adapter::Ecs;
use crate::components::{A, B, C, D, E, F, G, H, I, J, body};
use crate::random::shuffled;

/// Bodies spread evenly over up to 1,024 archetypes. These differ in data, not in tags, so that
/// Throng cannot keep them in one table.
pub(super) fn fragmented<World: Ecs>(archetypes: usize, rows_each: usize) -> World {
    let extras: [fn(&mut World, World::Entity, u32); 10] = [
        |world, entity, value| world.attach(entity, A(value)),
        |world, entity, value| world.attach(entity, B(value)),
        |world, entity, value| world.attach(entity, C(value)),
        |world, entity, value| world.attach(entity, D(value)),
        |world, entity, value| world.attach(entity, E(value)),
        |world, entity, value| world.attach(entity, F(value)),
        |world, entity, value| world.attach(entity, G(value)),
        |world, entity, value| world.attach(entity, H(value)),
        |world, entity, value| world.attach(entity, I(value)),
        |world, entity, value| world.attach(entity, J(value)),
    ];
    assert!(archetypes <= 1 << extras.len(), "there are too few extra components");
    let mut world = World::empty();
    for row in 0..archetypes * rows_each {
        let (entity, archetype) = (world.spawn_body(body(row)), row / rows_each);
        // The archetypes on the way have lower numbers, so none is left empty.
        for (bit, attach) in extras.iter().enumerate() {
            if archetype >> bit & 1 == 1 {
                attach(&mut world, entity, row as u32);
            }
        }
    }
    world
}

/// Bodies of which a random half was replaced, twice, and then a random half was tagged.
pub(super) fn churned<World: Ecs>(rows: usize) -> World {
    let (mut world, mut entities) = World::of_bodies(rows);
    let random_half = |seed| shuffled(rows, seed).into_iter().take(rows / 2);
    for seed in [1, 2] {
        random_half(seed).for_each(|row| world.destroy(entities[row]));
        random_half(seed).for_each(|row| entities[row] = world.spawn_body(body(row)));
    }
    random_half(3).for_each(|row| world.attach_tag(entities[row]));
    world
}

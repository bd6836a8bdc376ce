//! Workloads on the hierarchy.

use glam::{Quat, Vec3};

use crate::adapter::Spawned;
use crate::adapter::trees::{FAMILY, Pose, Trees};
use crate::checksum::{self, Sum};
use crate::components::body;
use crate::engines::on_engines;
use crate::side::Ways;
use crate::{Row, Scale, Side};

const BRANCHES: usize = 4;
const DEPTH: usize = 3;
const NODES: usize = 85;

pub(super) fn rows(scale: Scale) -> Vec<Row> {
    let (trees, bodies) = (scale.of(1000), scale.of(2000) * FAMILY);
    vec![
        Row::new("Transforms by recursion", (trees * NODES, "node"), move || {
            Ok(on_engines!([bevy_ecs::world::World] W => forest(trees, |_| W::recurse())))
        }),
        Row::new("Transforms top-down", (trees * NODES, "node"), move || {
            Ok(on_engines!([bevy_ecs::world::World] W => forest(trees, W::propagate)))
        }),
        Row::new("Deferred spawn, despawn: families", (bodies, "entity"), move || {
            Ok(on_engines!([bevy_ecs::world::World] W => families::<W>(bodies)))
        }),
    ]
}

fn forest<World: Trees>(
    trees: usize,
    ways: impl Fn(&mut World) -> Ways<World, Vec<World::Entity>>,
) -> Side {
    let (mut world, mut count) = (World::empty(), 0);
    let roots = (0..trees).map(|_| grow(&mut world, None, DEPTH, &mut count)).collect();
    assert_eq!(count, trees * NODES);
    let lift_all = |world: &mut World, roots: &mut Vec<World::Entity>| {
        roots.iter().for_each(|&root| world.lift(root))
    };
    Side::prepared(World::ENGINE, ways(&mut world), world, roots, lift_all, |world, _| {
        let mut sum = 0u64;
        world.each_place(|place| {
            sum = sum.wrapping_add(checksum::sequence(place.map(|it| it.to_bits().into())))
        });
        sum
    })
}

/// Spawns a tree depth first, as a scene is spawned.
fn grow<World: Trees>(
    world: &mut World,
    parent: Option<World::Entity>,
    depth: usize,
    count: &mut usize,
) -> World::Entity {
    *count += 1;
    let translation = Vec3::new(*count as f32, 1.0, 2.0);
    let rotation = Quat::from_rotation_y((*count % 7) as f32);
    let node = world.spawn_node(Pose { translation, rotation, scale: Vec3::splat(0.5) }, parent);
    if let Some(depth) = depth.checked_sub(1) {
        (0..BRANCHES).for_each(|_| _ = grow(world, Some(node), depth, count));
    }
    node
}

fn families<World: Trees>(bodies: usize) -> Side {
    let spawned = Spawned { bodies: (0..bodies).map(body).collect(), entities: Vec::new() };
    Side::new(World::ENGINE, World::families(), World::empty(), spawned, |world, _| {
        let mut pairs = Sum::default();
        world.each_child(|child, parent| pairs.add(child, parent));
        checksum::sequence([pairs.0, checksum::bodies(world)])
    })
}

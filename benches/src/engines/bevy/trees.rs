use bevy_ecs::prelude::*;
use bevy_ecs::schedule::SingleThreadedExecutor;
use bevy_ecs::spawn::SpawnIter;
use bevy_ecs::world::CommandQueue;
use bevy_transform::components::{GlobalTransform, Transform};
use bevy_transform::systems::{StaticTransformOptimizations, propagate_parent_transforms};

use super::passes::run;
use crate::adapter::Spawned;
use crate::adapter::trees::{FAMILY, Pose, Trees};
use crate::components::{Body, Position};
use crate::side::Ways;

type Nodes<'w, 's> = Query<'w, 's, (&'static Transform, &'static mut GlobalTransform)>;
type Roots<'w, 's> = Query<'w, 's, Entity, (With<Transform>, Without<ChildOf>)>;

impl Trees for World {
    /// Bevy has a version of glam of its own.
    fn spawn_node(&mut self, pose: Pose, parent: Option<Entity>) -> Entity {
        let mut transform = Transform::from_translation(pose.translation.to_array().into());
        transform.scale = pose.scale.to_array().into();
        let rotation = &mut *transform.rotation;
        [rotation.x, rotation.y, rotation.z, rotation.w] = pose.rotation.to_array();
        match parent {
            Some(parent) => self.spawn((transform, ChildOf(parent))).id(),
            None => self.spawn(transform).id(),
        }
    }

    fn lift(&mut self, node: Entity) {
        self.get_mut::<Transform>(node).unwrap().translation.y += 1.0;
    }

    fn each_place(&mut self, mut visit: impl FnMut([f32; 12])) {
        let mut places = self.query::<&GlobalTransform>();
        places.iter(self).for_each(|place| visit(place.affine().to_cols_array()));
    }

    fn recurse() -> Ways<Self, Vec<Entity>> {
        Ways::new().way("Children", run(SingleThreadedExecutor::new(), [recurse]))
    }

    /// Every tree moves, so looking for those that stand still would only cost time.
    fn propagate(&mut self) -> Ways<Self, Vec<Entity>> {
        self.insert_resource(StaticTransformOptimizations::Disabled);
        let pass = run(SingleThreadedExecutor::new(), [propagate_parent_transforms]);
        Ways::new().way("propagate_parent_transforms", pass)
    }

    fn families() -> Ways<Self, Spawned<Self>> {
        let by_child = spawn_each(|commands, parent, children| {
            let parent = commands.spawn(parent).id();
            children.into_iter().for_each(|body| _ = commands.spawn((body, ChildOf(parent))));
            parent
        });
        let by_parent = spawn_each(|commands, parent, children| {
            commands.spawn((parent, Children::spawn(SpawnIter(children.into_iter())))).id()
        });
        let ways = Ways::new().round_trip("ChildOf", by_child, despawn_parents());
        ways.round_trip("Children::spawn", by_parent, despawn_parents())
    }

    fn each_child(&mut self, mut visit: impl FnMut(Position, Position)) {
        let mut children = self.query::<(&Position, &ChildOf)>();
        children.iter(self).for_each(|(&it, parent)| visit(it, *self.get(parent.0).unwrap()));
    }
}

fn spawn_each(
    spawn: impl Fn(&mut Commands, Body, [Body; FAMILY - 1]) -> Entity,
) -> impl FnMut(&mut World, &mut Spawned<World>) {
    let mut queue = CommandQueue::default();
    move |world, all| {
        let mut commands = Commands::new(&mut queue, world);
        for &[parent, children @ ..] in all.bodies.as_chunks::<FAMILY>().0 {
            all.entities.push(spawn(&mut commands, parent, children));
        }
        queue.apply(world);
    }
}

fn despawn_parents() -> impl FnMut(&mut World, &mut Spawned<World>) {
    let mut queue = CommandQueue::default();
    move |world, all| {
        let mut commands = Commands::new(&mut queue, world);
        all.entities.drain(..).for_each(|parent| commands.entity(parent).despawn());
        queue.apply(world);
    }
}

fn recurse(roots: Roots, mut nodes: Nodes, children: Query<&Children>) {
    roots.iter().for_each(|root| descend(root, None, &mut nodes, &children));
}

fn descend(
    node: Entity,
    parent: Option<&GlobalTransform>,
    nodes: &mut Nodes,
    children: &Query<&Children>,
) {
    let (&transform, mut stored) = nodes.get_mut(node).unwrap();
    let place = parent.map_or_else(|| transform.into(), |it| it.mul_transform(transform));
    *stored.bypass_change_detection() = place;
    if let Ok(own) = children.get(node) {
        own.iter().for_each(|child| descend(child, Some(&place), nodes, children));
    }
}

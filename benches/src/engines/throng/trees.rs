use throng::prelude::*;

use super::passes::tick;
use crate::adapter::Spawned;
use crate::adapter::trees::{FAMILY, Place, Pose, Trees};
use crate::components::Position;
use crate::side::Ways;

type Nodes<'w> = Query<'w, (&'static Pose, &'static mut Place)>;

impl Trees for World {
    fn spawn_node(&mut self, pose: Pose, parent: Option<Entity>) -> Entity {
        match parent {
            Some(parent) => self.spawn((pose, Place::default(), ChildOf(parent))),
            None => self.spawn((pose, Place::default())),
        }
    }

    fn lift(&mut self, node: Entity) {
        self.get_mut::<Pose>(node).unwrap().translation.y += 1.0;
    }

    fn each_place(&mut self, mut visit: impl FnMut([f32; 12])) {
        self.query::<&Place>().for_each(|place| visit(place.0.to_cols_array()));
    }

    fn recurse() -> Ways<Self, Vec<Entity>> {
        Ways::new().way("Hierarchy", tick(Schedule::new().add(recurse)))
    }

    fn propagate(&mut self) -> Ways<Self, Vec<Entity>> {
        Ways::new().way("par_for_each_top_down", tick(Schedule::new().add(propagate)))
    }

    fn families() -> Ways<Self, Spawned<Self>> {
        let (mut commands, mut parents) = (CommandBuffer::new(), Vec::new());
        let spawn = move |world: &mut Self, all: &mut Spawned<Self>| {
            for family in all.bodies.chunks(FAMILY) {
                let parent = commands.spawn(family[0]);
                for &body in &family[1..] {
                    commands.spawn_with(move |ids| (body, ChildOf(ids.get(parent))));
                }
                parents.push(parent);
            }
            let report = commands.apply(world);
            all.entities.extend(parents.drain(..).map(|parent| report.entity(parent).unwrap()));
        };
        let mut commands = CommandBuffer::new();
        Ways::new().round_trip("spawn_with", spawn, move |world, all| {
            all.entities.drain(..).for_each(|parent| commands.despawn(parent));
            commands.apply(world);
        })
    }

    fn each_child(&mut self, mut visit: impl FnMut(Position, Position)) {
        for (&child, parent) in self.query::<(&Position, &ChildOf)>() {
            visit(child, *self.get(parent.0).unwrap());
        }
    }
}

fn recurse(roots: Query<Entity, Without<ChildOf>>, mut nodes: Nodes, hierarchy: Hierarchy) {
    roots.iter().for_each(|root| descend(root, None, &mut nodes, &hierarchy));
}

fn descend(node: Entity, parent: Option<&Place>, nodes: &mut Nodes, hierarchy: &Hierarchy) {
    let (pose, stored) = nodes.get_mut(node).unwrap();
    let place = pose.under(parent);
    *stored = place;
    hierarchy.children(node).for_each(|child| descend(child, Some(&place), nodes, hierarchy));
}

fn propagate(mut nodes: Nodes) {
    nodes.par_for_each_top_down::<ChildOf>(|(pose, place), parent| {
        *place = pose.under(parent.map(|(_, place)| place));
    });
}

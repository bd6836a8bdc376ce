use super::world::{Plain, only};
use crate::adapter::trees::{FAMILY, Place, Pose, Trees};
use crate::adapter::{Ecs, Spawned};
use crate::components::{Position, body};
use crate::side::Ways;

#[derive(Clone, Copy)]
struct Parent(usize);

impl Trees for Plain {
    fn spawn_node(&mut self, pose: Pose, parent: Option<usize>) -> usize {
        let node = self.spawn_body(body(0));
        self.column()[node] = Some(pose);
        self.column()[node] = parent.map(Parent);
        node
    }

    fn lift(&mut self, node: usize) {
        self.column::<Pose>()[node].as_mut().unwrap().translation.y += 1.0;
    }

    fn each_place(&mut self, mut visit: impl FnMut([f32; 12])) {
        self.each_with(|_, _, Place(place)| visit(place.to_cols_array()));
    }

    /// Parents are spawned before their children.
    fn recurse() -> Ways<Self, Vec<usize>> {
        only(|world, _| {
            for node in 0..world.spawned {
                let parent = world.column()[node].and_then(|Parent(it)| world.column()[it]);
                let pose: Pose = world.column()[node].unwrap();
                world.column()[node] = Some(pose.under(parent.as_ref()));
            }
        })
    }

    fn propagate(&mut self) -> Ways<Self, Vec<usize>> {
        Self::recurse()
    }

    fn families() -> Ways<Self, Spawned<Self>> {
        Ways::<Self, Spawned<Self>>::new().round_trip(
            "plain",
            |world, all| {
                for family in all.bodies.chunks(FAMILY) {
                    let parent = world.spawn_body(family[0]);
                    for &body in &family[1..] {
                        let child = world.spawn_body(body);
                        world.column()[child] = Some(Parent(parent));
                    }
                }
            },
            |world, _| *world = Self::empty(),
        )
    }

    fn each_child(&mut self, mut visit: impl FnMut(Position, Position)) {
        let positions = self.column::<Position>().to_vec();
        self.each_with(|_, child, Parent(parent)| visit(child, positions[parent].unwrap()));
    }
}

//! hecs, with rayon for its threads.

mod changes;
mod owners;
mod passes;

use hecs::{Entity, With, World};

use crate::Engine;
use crate::adapter::Ecs;
use crate::components::{Body, Boid, Data, Position, Tag};

impl Ecs for World {
    const ENGINE: Engine = Engine::Hecs;
    type Entity = Entity;

    fn empty() -> Self {
        Self::new()
    }

    fn spawn_body(&mut self, body: Body) -> Entity {
        self.spawn(body)
    }

    fn spawn_boid(&mut self, boid: Boid) {
        self.spawn(boid);
    }

    fn attach<T: Data>(&mut self, entity: Entity, value: T) {
        self.insert_one(entity, value).unwrap();
    }

    fn attach_tag(&mut self, entity: Entity) {
        self.insert_one(entity, Tag).unwrap();
    }

    fn destroy(&mut self, entity: Entity) {
        self.despawn(entity).unwrap();
    }

    fn each<T: Data>(&mut self, mut visit: impl FnMut(Entity, Position, T)) {
        for (entity, &position, &value) in self.query_mut::<(Entity, &Position, &T)>() {
            visit(entity, position, value);
        }
    }

    fn each_tagged(&mut self, visit: impl FnMut(Position)) {
        self.query_mut::<With<&Position, &Tag>>().into_iter().copied().for_each(visit);
    }
}

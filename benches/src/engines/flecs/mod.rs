//! flecs_ecs, with cached queries and its own threads.

mod changes;
mod features;
mod passes;

use flecs_ecs::prelude::*;

use self::changes::spawn;
use crate::Engine;
use crate::adapter::Ecs;
use crate::components::{
    A, B, Body, Boid, C, D, Data, Position, Rotation, Tag, Transform, Velocity,
};

impl Ecs for World {
    const ENGINE: Engine = Engine::Flecs;
    type Entity = Entity;

    fn empty() -> Self {
        // What timed code uses is registered beforehand, which is slow and cannot be deferred.
        let world = Self::new();
        world.component::<Transform>();
        world.component::<Position>();
        world.component::<Rotation>();
        world.component::<Velocity>();
        world.component::<A>();
        world.component::<B>();
        world.component::<C>();
        world.component::<D>();
        world.component::<Tag>();
        world
    }

    fn spawn_body(&mut self, body: Body) -> Entity {
        spawn(self, body)
    }

    fn spawn_boid(&mut self, (position, velocity, goal, mass): Boid) {
        self.entity().set(position).set(velocity).set(goal).set(mass);
    }

    fn attach<T: Data>(&mut self, entity: Entity, value: T) {
        self.entity_from_id(entity).set(value);
    }

    fn attach_tag(&mut self, entity: Entity) {
        self.entity_from_id(entity).add(Tag::id());
    }

    fn destroy(&mut self, entity: Entity) {
        self.entity_from_id(entity).destruct();
    }

    fn each<T: Data>(&mut self, mut visit: impl FnMut(Entity, Position, T)) {
        let rows = self.new_query::<(&Position, &T)>();
        rows.each_entity(|entity, (&position, &value)| visit(entity.id(), position, value));
    }

    fn each_tagged(&mut self, mut visit: impl FnMut(Position)) {
        self.query::<&Position>().with(Tag::id()).build().each(|&position| visit(position));
    }
}

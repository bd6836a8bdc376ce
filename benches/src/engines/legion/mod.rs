//! legion, which runs on the rayon pool of its caller.

mod changes;
mod passes;

use legion::{Entity, IntoQuery, World, component};

use crate::Engine;
use crate::adapter::Ecs;
use crate::components::{Body, Boid, Data, Position, Tag, body};

impl Ecs for World {
    const ENGINE: Engine = Engine::Legion;
    type Entity = Entity;

    fn empty() -> Self {
        Self::default()
    }

    fn spawn_body(&mut self, body: Body) -> Entity {
        self.push(body)
    }

    fn spawn_boid(&mut self, boid: Boid) {
        self.push(boid);
    }

    fn attach<T: Data>(&mut self, entity: Entity, value: T) {
        self.entry(entity).unwrap().add_component(value);
    }

    fn attach_tag(&mut self, entity: Entity) {
        self.entry(entity).unwrap().add_component(Tag);
    }

    fn destroy(&mut self, entity: Entity) {
        assert!(self.remove(entity), "the entity is alive");
    }

    fn each<T: Data>(&mut self, mut visit: impl FnMut(Entity, Position, T)) {
        let mut rows = <(Entity, &Position, &T)>::query();
        rows.for_each(self, |(&entity, &position, &value)| visit(entity, position, value));
    }

    fn each_tagged(&mut self, visit: impl FnMut(Position)) {
        <&Position>::query().filter(component::<Tag>()).iter(self).copied().for_each(visit);
    }

    /// One by one, each entity would take a block of sixteen ids, and spread the id map.
    fn of_bodies(rows: usize) -> (Self, Vec<Entity>) {
        let mut world = Self::default();
        let entities = world.extend((0..rows).map(body)).to_vec();
        (world, entities)
    }
}

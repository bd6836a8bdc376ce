//! shipyard, the sparse-set reference. It runs on the rayon pool of its caller.

mod changes;
mod passes;

use shipyard::{EntityId, IntoIter, View, World};

use crate::Engine;
use crate::adapter::Ecs;
use crate::components::{Body, Boid, Data, Position, Tag};

impl Ecs for World {
    const ENGINE: Engine = Engine::Shipyard;
    type Entity = EntityId;

    fn empty() -> Self {
        Self::new()
    }

    fn spawn_body(&mut self, body: Body) -> EntityId {
        self.add_entity(body)
    }

    fn spawn_boid(&mut self, boid: Boid) {
        self.add_entity(boid);
    }

    fn attach<T: Data>(&mut self, entity: EntityId, value: T) {
        self.add_component(entity, (value,));
    }

    fn attach_tag(&mut self, entity: EntityId) {
        self.add_component(entity, (Tag,));
    }

    fn destroy(&mut self, entity: EntityId) {
        assert!(self.delete_entity(entity), "the entity is alive");
    }

    fn each<T: Data>(&mut self, mut visit: impl FnMut(EntityId, Position, T)) {
        let (positions, values) = self.borrow::<(View<Position>, View<T>)>().unwrap();
        for (entity, (&position, &value)) in (&positions, &values).iter().with_id() {
            visit(entity, position, value);
        }
    }

    fn each_tagged(&mut self, mut visit: impl FnMut(Position)) {
        let (positions, tags) = self.borrow::<(View<Position>, View<Tag>)>().unwrap();
        (&positions, &tags).iter().for_each(|(&position, _)| visit(position));
    }
}

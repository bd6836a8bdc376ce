//! Throng, through its public API.

mod changes;
mod features;
mod game;
mod owners;
mod passes;
mod trees;

use throng::prelude::*;

pub(crate) use self::changes::toggle_in_pass;
pub(crate) use self::game::ThrongGame;
pub(crate) use self::passes::{for_loop, serial_tick};
use crate::Engine;
use crate::adapter::Ecs;
use crate::components::{Body, Boid, Data, Position, Tag};

impl Ecs for World {
    const ENGINE: Engine = Engine::Throng;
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
        self.insert(entity, value).unwrap();
    }

    fn attach_tag(&mut self, entity: Entity) {
        self.insert(entity, Tag).unwrap();
    }

    fn destroy(&mut self, entity: Entity) {
        self.despawn(entity).unwrap();
    }

    fn each<T: Data>(&mut self, mut visit: impl FnMut(Entity, Position, T)) {
        for (entity, &position, &value) in self.query::<(Entity, &Position, &T)>() {
            visit(entity, position, value);
        }
    }

    fn each_tagged(&mut self, visit: impl FnMut(Position)) {
        self.query_filtered::<&Position, With<Tag>>().iter().copied().for_each(visit);
    }
}

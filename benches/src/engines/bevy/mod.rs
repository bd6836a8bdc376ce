//! bevy_ecs. Its passes bypass change detection, which would write a stamp for each row.

mod changes;
mod features;
mod game;
mod owners;
mod passes;
mod trees;

use bevy_ecs::prelude::*;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};

pub(crate) use self::game::BevyGame;
use crate::adapter::Ecs;
use crate::components::{Body, Boid, Data, Position, Tag};
use crate::{Engine, THREADS};

impl Ecs for World {
    const ENGINE: Engine = Engine::Bevy;
    type Entity = Entity;

    fn empty() -> Self {
        // The calling thread helps too, but with fewer workers bevy would not split a pass at all.
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(THREADS).build());
        Self::new()
    }

    fn spawn_body(&mut self, body: Body) -> Entity {
        self.spawn(body).id()
    }

    fn spawn_boid(&mut self, boid: Boid) {
        self.spawn(boid);
    }

    fn attach<T: Data>(&mut self, entity: Entity, value: T) {
        self.entity_mut(entity).insert(value);
    }

    fn attach_tag(&mut self, entity: Entity) {
        self.entity_mut(entity).insert(Tag);
    }

    fn destroy(&mut self, entity: Entity) {
        self.entity_mut(entity).despawn();
    }

    fn each<T: Data>(&mut self, mut visit: impl FnMut(Entity, Position, T)) {
        let mut rows = self.query::<(Entity, &Position, &T)>();
        rows.iter(self).for_each(|(entity, &position, &value)| visit(entity, position, value));
    }

    fn each_tagged(&mut self, visit: impl FnMut(Position)) {
        self.query_filtered::<&Position, With<Tag>>().iter(self).copied().for_each(visit);
    }
}

//! Building and reading a world.

use crate::components::{Body, Boid, Data, Position, body};
use crate::engine::Engine;

/// A world, as workloads set it up and check it. None of this is timed.
pub(crate) trait Ecs: Sized + 'static {
    const ENGINE: Engine;
    type Entity: Copy + 'static;

    fn empty() -> Self;
    fn spawn_body(&mut self, body: Body) -> Self::Entity;
    fn spawn_boid(&mut self, boid: Boid);
    fn attach<T: Data>(&mut self, entity: Self::Entity, value: T);
    fn attach_tag(&mut self, entity: Self::Entity);
    fn destroy(&mut self, entity: Self::Entity);
    /// Visits the entities that have a `T`.
    fn each<T: Data>(&mut self, visit: impl FnMut(Self::Entity, Position, T));
    /// Visits the entities that have the tag.
    fn each_tagged(&mut self, visit: impl FnMut(Position));

    /// A world of bodies, and its entities in spawn order.
    fn of_bodies(rows: usize) -> (Self, Vec<Self::Entity>) {
        let mut world = Self::empty();
        let entities = (0..rows).map(|row| world.spawn_body(body(row))).collect();
        (world, entities)
    }
}

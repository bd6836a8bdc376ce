//! The steps that take one call for each entity, or whose components own memory.

use super::ecs::Ecs;
use super::passes::Lookups;
use super::script::Script;
use crate::components::{Body, Name, Position, Stock};
use crate::side::Ways;

/// An engine's ways of doing these steps.
pub(crate) trait Owners: Ecs {
    /// Spawns the `owner` of a body. It is not timed.
    fn spawn_owner(&mut self, body: Body) -> Self::Entity;
    /// Visits the entities that have a name.
    fn each_named(&mut self, visit: impl FnMut(Position, &Name, Option<&Stock>));
    /// Spawns each body at once, and then despawns them in the same order.
    fn spawn_despawn() -> Ways<Self, Spawned<Self>>;
    /// The same for the `owner` of each body.
    fn spawn_despawn_owners() -> Ways<Self, Spawned<Self>>;
    /// `Changes::add_remove_deferred` for a `Name`.
    fn add_remove_names() -> Ways<Self, Vec<Self::Entity>>;
    /// `Changes::play` for a script that only despawns, and whose spawns are owners.
    fn replace_owners() -> Ways<Self, Script<Self>>;
    /// `Passes::random_get` through the world, with no query.
    fn world_get() -> Ways<Self, Lookups<Self>>;
}

/// What to spawn, and where to keep the handles until the step despawns them.
pub(crate) struct Spawned<World: Ecs> {
    pub(crate) bodies: Vec<Body>,
    pub(crate) entities: Vec<World::Entity>,
}

//! The steps that change which entities and components exist.

use super::ecs::Ecs;
use super::script::Script;
use crate::components::{A, Body, Columns, Position};
use crate::side::Ways;

/// An engine's ways of doing these steps. Deferred ones both record and play their commands.
pub(crate) trait Changes: Ecs {
    /// Spawns the batch into an empty world.
    fn spawn_batch() -> Ways<Self, Batch>;
    /// Adds each value to its entity at once, and then removes them all.
    fn add_remove_now() -> Ways<Self, Marks<Self>>;
    /// The same with two playbacks.
    fn add_remove_deferred() -> Ways<Self, Marks<Self>>;
    /// Plays the script's edits and then its spawns, in one playback.
    fn play() -> Ways<Self, Script<Self>>;
    /// Tags everything that has a position, and then removes the tags.
    fn tag_all() -> Ways<Self>;
    /// Gives the entities a switch that is on. The ways turn each off, by handle, and then on.
    fn toggle(&mut self, entities: &[Self::Entity]) -> Ways<Self, Vec<Self::Entity>>;
    /// Visits the entities whose switch is on.
    fn each_switched_on(&mut self, visit: impl FnMut(Position));
}

/// Entities, each with the value to add to it.
pub(crate) type Marks<World> = Vec<(<World as Ecs>::Entity, A)>;

/// The same bodies in two forms, of which an engine takes the one that suits it.
pub(crate) struct Batch {
    pub(crate) rows: Vec<Body>,
    /// A way may take these; they are refilled off the clock.
    pub(crate) columns: Columns,
}

//! Where an agent is going, and for which intent.

use bevy_ecs::prelude::*;
use throng_nav::Cell;

use super::search::Legs;

#[derive(Component)]
pub(super) struct Route {
    /// The one that has the legs.
    pub(super) intent: Entity,
    pub(super) goal: Cell,
    pub(super) legs: Legs,
}

//! The steps that use the hierarchy.

use glam::{Affine3A, Quat, Vec3};

use super::ecs::Ecs;
use super::owners::Spawned;
use crate::components::Position;
use crate::side::Ways;

/// A parent and its children.
pub(crate) const FAMILY: usize = 5;

/// An engine's ways of doing these steps.
pub(crate) trait Trees: Ecs {
    /// Spawns an entity with a pose, and a place in the world that is yet to be worked out.
    fn spawn_node(&mut self, pose: Pose, parent: Option<Self::Entity>) -> Self::Entity;
    /// Adds one to the node's `translation.y`.
    fn lift(&mut self, node: Self::Entity);
    /// Visits each node's place, as `to_cols_array` gives it.
    fn each_place(&mut self, visit: impl FnMut([f32; 12]));
    /// Works out every place on one thread, by going down from each root and looking each child up.
    fn recurse() -> Ways<Self, Vec<Self::Entity>>;
    /// The same by the engine's own parallel pass.
    fn propagate(&mut self) -> Ways<Self, Vec<Self::Entity>>;
    /// Spawns each [`FAMILY`] of bodies in one playback, and despawns the parents in another.
    fn families() -> Ways<Self, Spawned<Self>>;
    /// Visits each body that has a parent, with that parent.
    fn each_child(&mut self, visit: impl FnMut(Position, Position));
}

/// Where a node is, seen from its parent. It has the fields and the arithmetic of Bevy's `Transform`.
#[derive(Clone, Copy, throng::Component)]
pub(crate) struct Pose {
    pub(crate) translation: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
}

/// Where a node is in the world, as in Bevy's `GlobalTransform`.
#[derive(Clone, Copy, Default, throng::Component)]
pub(crate) struct Place(pub(crate) Affine3A);

impl Pose {
    #[inline]
    pub(crate) fn under(&self, parent: Option<&Place>) -> Place {
        let own =
            Affine3A::from_scale_rotation_translation(self.scale, self.rotation, self.translation);
        Place(parent.map_or(own, |parent| parent.0 * own))
    }
}

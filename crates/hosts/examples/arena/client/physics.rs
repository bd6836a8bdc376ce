//! A rapier world, which a **tracker** keeps in step with the simulation's bodies.
//!
//! Nothing here knows of rollback or saves. The tracker reports those like any other change.

use std::collections::BTreeMap;

use macroquad::math::Vec2;
use rapier2d::prelude::{
    ColliderBuilder, PhysicsWorld, QueryFilter, RigidBodyBuilder, RigidBodyHandle, SharedShape,
    Vector,
};
use throng::prelude::*;

use super::frame::{FrameInput, UNITS_PER_PIXEL, to_pixels};
use crate::simulation::bodies::{Position, Radius, Solid};

pub fn plugin(app: &mut App) {
    let mut world = PhysicsWorld::new();
    // We look down from above, and measure in pixels.
    world.gravity = Vector::ZERO;
    world.integration_parameters.length_unit = 30.0;
    app.world_mut().cosmetic().insert_resource(Physics { world, handles: BTreeMap::new() });
    app.add_systems(Frame, (mirror, step));
}

#[derive(Resource)]
pub struct Physics {
    pub world: PhysicsWorld,
    /// Not in components, because those would be rolled back and the rapier world would not.
    pub handles: BTreeMap<Entity, RigidBodyHandle>,
}

impl Physics {
    /// The smallest of the simulation's bodies at this pixel.
    pub fn entity_at(&self, pixel: Vec2) -> Option<Entity> {
        let hits = self.world.intersect_point(to_vector(pixel), QueryFilter::only_kinematic());
        let (_, smallest) = hits.min_by(|(_, a), (_, b)| a.volume().total_cmp(&b.volume()))?;
        Entity::from_bits(smallest.user_data as u64)
    }
}

/// Rapier and macroquad use different versions of glam.
pub fn to_vector(pixels: Vec2) -> Vector {
    pixels.to_array().into()
}

fn mirror(
    changes: Changes<(&Position, &Radius, Has<Solid>)>,
    mut physics: Cosmetic<ResMut<Physics>>,
) {
    let Physics { world, handles } = &mut **physics;
    for entity in changes.left() {
        world.remove_body(handles.remove(&entity).expect("it has entered before"));
    }
    for (entity, _) in changes.entered() {
        // Kinematic bodies push debris about, and are never pushed themselves.
        let body = RigidBodyBuilder::kinematic_position_based();
        let collider = ColliderBuilder::ball(1.0).user_data(entity.to_bits().into());
        handles.insert(entity, world.insert(body, collider).0);
    }
    // After a rollback a sword's id may be a pillar's, so set everything, not just the position.
    for (entity, (position, radius, is_solid)) in changes.entered().chain(changes.changed()) {
        let body = &mut world.bodies[handles[&entity]];
        body.set_translation(to_vector(to_pixels(position.0)), true);
        let collider = &mut world.colliders[body.colliders()[0]];
        collider.set_shape(SharedShape::ball(radius.0 as f32 / UNITS_PER_PIXEL));
        collider.set_sensor(!is_solid);
    }
}

fn step(frame: Cosmetic<Res<FrameInput>>, mut physics: Cosmetic<ResMut<Physics>>) {
    physics.world.integration_parameters.dt = frame.seconds.clamp(0.001, 0.05);
    physics.world.step();
}

//! Sparks and debris, as **cosmetic** entities. A rollback leaves them alone.

use macroquad::math::Vec2;
use rapier2d::prelude::{ColliderBuilder, RigidBodyBuilder, RigidBodyHandle};
use throng::prelude::*;

use super::frame::{FrameInput, to_pixels};
use super::physics::{Physics, to_vector};
use crate::simulation::combat::{Death, Hit};
use crate::simulation::screens::Screen;

pub fn plugin(app: &mut App) {
    app.add_systems(Frame, (throw_sparks, scatter_debris, fly, expire));
}

pub const DEBRIS_SIZE: f32 = 8.0;

#[derive(Component)]
#[require(SecondsLeft = SecondsLeft(0.4))]
pub struct Spark {
    pub position: Vec2,
    pub velocity: Vec2,
}

/// Rapier moves it. The cosmetic world is never rolled back, so here a handle is safe.
#[derive(Component)]
#[component(on_remove = remove_body)]
#[require(SecondsLeft = SecondsLeft(4.0))]
pub struct Debris(pub RigidBodyHandle);

#[derive(Component)]
struct SecondsLeft(f32);

/// Runs however the debris ends: with its time, or with the match.
fn remove_body(world: &mut DeferredWorld, _entity: Entity, debris: &Debris) {
    world.resource_mut::<Physics>().world.remove_body(debris.0);
}

/// Turning by the golden angle spreads any number of directions evenly.
fn directions(count: i32) -> impl Iterator<Item = Vec2> {
    (0..count).map(|index| Vec2::from_angle(index as f32 * 2.4))
}

fn throw_sparks(mut hits: EventReader<Hit>, mut commands: Cosmetic<Commands>) {
    for hit in hits.read() {
        for direction in directions(2 * hit.damage) {
            commands.spawn(Spark { position: to_pixels(hit.at), velocity: direction * 140.0 });
        }
    }
}

fn scatter_debris(
    mut deaths: EventReader<Death>,
    mut physics: Cosmetic<ResMut<Physics>>,
    mut commands: Cosmetic<Commands>,
) {
    for death in deaths.read() {
        for direction in directions(5) {
            let body = RigidBodyBuilder::dynamic()
                .translation(to_vector(to_pixels(death.at) + direction * DEBRIS_SIZE))
                .linvel(to_vector(direction * 220.0))
                .linear_damping(2.0)
                .angular_damping(2.0);
            let collider = ColliderBuilder::cuboid(DEBRIS_SIZE / 2.0, DEBRIS_SIZE / 2.0);
            let (handle, _) = physics.world.insert(body, collider.restitution(0.6));
            commands.spawn((Debris(handle), DespawnOnExit(Screen::Match)));
        }
    }
}

fn fly(frame: Cosmetic<Res<FrameInput>>, mut sparks: Cosmetic<Query<&mut Spark>>) {
    sparks.for_each(|spark| spark.position += spark.velocity * frame.seconds);
}

fn expire(
    frame: Cosmetic<Res<FrameInput>>,
    mut effects: Cosmetic<Query<(Entity, &mut SecondsLeft)>>,
    mut commands: Cosmetic<Commands>,
) {
    effects.for_each(|(effect, left)| {
        left.0 -= frame.seconds;
        if left.0 <= 0.0 {
            commands.despawn(effect);
        }
    });
}

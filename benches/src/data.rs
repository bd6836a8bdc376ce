//! The components and the arithmetic that all engines share.

use glam::{Mat4, Vec3};

macro_rules! components {
    ($($name:ident($type:ty)),*) => {$(
        #[derive(throng::Component, Clone, Copy)]
        #[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
        pub(crate) struct $name(pub(crate) $type);
    )*};
}

components!(
    Transform(Mat4),
    Position(Vec3),
    Rotation(Vec3),
    Velocity(Vec3),
    Goal(Vec3),
    Mass(f32),
    Marker(u32)
);

pub(crate) type Body = (Transform, Position, Rotation, Velocity);
pub(crate) type Boid = (Position, Velocity, Goal, Mass);

pub(crate) fn body(row: usize) -> Body {
    let x = row as f32;
    let position = Vec3::new(x, 1.0, -x);
    (
        Transform(Mat4::from_translation(position)),
        Position(position),
        Rotation(Vec3::X * x),
        Velocity(Vec3::new(1.0, x / 64.0, 0.5)),
    )
}

/// The goals are too far away to be reached, so the numbers never shrink to subnormal ones.
pub(crate) fn boid(row: usize) -> Boid {
    let (_, position, _, velocity) = body(row);
    (position, velocity, Goal(Vec3::new(-9e4, row as f32, 9e4)), Mass(1.0 + (row % 7) as f32))
}

#[derive(throng::Resource, Clone, Copy)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::resource::Resource))]
pub(crate) struct Steering {
    pub(crate) seconds: f32,
    pub(crate) max_speed: f32,
    pub(crate) max_force: f32,
    pub(crate) slowing_radius: f32,
    pub(crate) hazard: Vec3,
}

pub(crate) fn steering() -> Steering {
    let hazard = Vec3::new(50.0, 0.0, -50.0);
    std::hint::black_box(Steering {
        seconds: 0.01,
        max_speed: 3.0,
        max_force: 2.0,
        slowing_radius: 5.0,
        hazard,
    })
}

/// A macro, so that each engine's closure holds these lines itself, as a user's would.
macro_rules! steer {
    ($position:expr, $velocity:expr, $goal:expr, $mass:expr, $rules:expr) => {{
        let offset = $goal.0 - $position.0;
        let distance = offset.length();
        let speed = if distance < $rules.slowing_radius {
            $rules.max_speed * distance / $rules.slowing_radius
        } else {
            $rules.max_speed
        };
        let desired = offset.normalize_or_zero() * speed;
        let seek = desired - $velocity.0;
        let away = $position.0 - $rules.hazard;
        let flee = away.normalize_or_zero() / (1.0 + away.length_squared());
        let sideways = $velocity.0.cross(glam::Vec3::Y);
        let swerve = sideways.normalize_or_zero() * 0.1;
        let force = (seek + flee + swerve).clamp_length_max($rules.max_force);
        let acceleration = force / $mass.0;
        let velocity = $velocity.0 + acceleration * $rules.seconds;
        $velocity.0 = velocity.clamp_length_max($rules.max_speed);
        $position.0 += $velocity.0 * $rules.seconds;
    }};
}
pub(crate) use steer;

pub(crate) fn scramble(word: u64) -> u64 {
    let mixed = (word ^ word >> 31).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

/// Sums a digest of each row's bits.
pub(crate) fn checksum<Row: IntoIterator<Item = f32>>(rows: impl Iterator<Item = Row>) -> u64 {
    let digest =
        |row: Row| row.into_iter().fold(1, |sum, it| scramble(sum ^ u64::from(it.to_bits())));
    rows.map(digest).fold(0, u64::wrapping_add)
}

pub(crate) fn motion(
    (position, velocity): (&Position, &Velocity),
) -> impl Iterator<Item = f32> + use<> {
    position.0.to_array().into_iter().chain(velocity.0.to_array())
}

pub(crate) type MarkedBody<'a> =
    (&'a Transform, &'a Position, &'a Rotation, &'a Velocity, Option<&'a Marker>);

pub(crate) fn marked_body(
    (transform, position, rotation, velocity, marker): MarkedBody<'_>,
) -> impl Iterator<Item = f32> + use<> {
    let numbers = motion((position, velocity)).chain(transform.0.to_cols_array());
    numbers.chain(rotation.0.to_array()).chain(marker.map(|marker| marker.0 as f32))
}

/// A workload that adds a marker and removes it again is checked in both states.
pub(crate) fn both_states(with_marker: u64, without_marker: u64) -> u64 {
    scramble(with_marker) ^ without_marker
}

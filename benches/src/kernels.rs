//! The arithmetic that all engines share.

use std::hint::black_box;

use glam::Vec3;

use crate::components::{Data, Position, Rotation, Transform, Velocity};

/// The body of a loop over two columns.
pub(crate) trait Kernel: 'static {
    type Written: Data;
    type Read: Data;

    fn apply(written: &mut Self::Written, read: &Self::Read);

    /// The loop, for engines that hand out slices.
    #[inline]
    fn apply_to_slices(written: &mut [Self::Written], read: &[Self::Read]) {
        written.iter_mut().zip(read).for_each(|(written, read)| Self::apply(written, read));
    }

    /// The same in a few pieces for each thread.
    #[cfg(feature = "peers")]
    fn apply_on_rayon(written: &mut [Self::Written], read: &[Self::Read]) {
        use rayon::prelude::*;
        let size = read.len().div_ceil(4 * crate::THREADS).max(1);
        let pieces = written.par_chunks_mut(size).zip(read.par_chunks(size));
        pieces.for_each(|(written, read)| Self::apply_to_slices(written, read));
    }
}

macro_rules! kernel {
    ($name:ident, |$written:ident: $Written:ty, $read:ident: $Read:ty| $body:expr) => {
        pub(crate) struct $name;

        impl Kernel for $name {
            type Written = $Written;
            type Read = $Read;

            #[inline]
            fn apply($written: &mut $Written, $read: &$Read) {
                $body
            }
        }
    };
}

kernel!(Integrate, |position: Position, velocity: Velocity| position.0 += velocity.0);
kernel!(Spin, |rotation: Rotation, velocity: Velocity| rotation.0 += velocity.0);
kernel!(Shift, |transform: Transform, velocity: Velocity| {
    transform.0.w_axis += velocity.0.extend(0.0)
});
kernel!(Invert, |position: Position, transform: Transform| {
    let matrix = (0..100).fold(transform.0, |matrix, _| matrix.inverse());
    position.0 = matrix.transform_point3(position.0)
});
// `black_box` keeps the parts of the inverse that the point does not need.
kernel!(Localize, |rotation: Rotation, transform: Transform| {
    rotation.0 = black_box(transform.0.inverse()).transform_point3(Vec3::ONE)
});

#[inline]
pub(crate) fn nudge(transform: &mut Transform) {
    transform.0.w_axis.y += 1.0;
}

#[derive(throng::Resource, Clone, Copy)]
pub(crate) struct Steering {
    pub(crate) seconds: f32,
    pub(crate) max_speed: f32,
    pub(crate) max_force: f32,
    pub(crate) slowing_radius: f32,
    pub(crate) hazard: Vec3,
}

pub(crate) fn steering() -> Steering {
    let hazard = Vec3::new(50.0, 0.0, -50.0);
    black_box(Steering {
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

/// The loop, for peers that hand out slices. As parameters they cannot overlap, so it vectorizes.
#[cfg(feature = "peers")]
#[inline(never)]
pub(crate) fn steer_slices(
    positions: &mut [Position],
    velocities: &mut [Velocity],
    goals: &[crate::components::Goal],
    masses: &[crate::components::Mass],
    rules: &Steering,
) {
    let moving = positions.iter_mut().zip(velocities);
    for ((position, velocity), (goal, mass)) in moving.zip(goals.iter().zip(masses)) {
        steer!(position, velocity, goal, mass, rules);
    }
}

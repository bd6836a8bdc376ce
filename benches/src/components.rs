//! The components that all engines share.
//!
//! Those with data do not implement `Default`, which would make flecs run a constructor for them.

use glam::{Mat4, Vec3, Vec4};

/// A component in every engine of this build.
#[cfg(feature = "peers")]
pub(crate) trait Stored:
    throng::Component
    + bevy_ecs::component::Component<Mutability = bevy_ecs::component::Mutable>
    + flecs_ecs::core::ComponentId<UnderlyingType = Self>
    + shipyard::Component<Tracking = shipyard::track::Untracked>
    + Copy
{
}

/// A component in every engine of this build.
#[cfg(not(feature = "peers"))]
pub(crate) trait Stored: throng::Component + Copy {}

/// A component that is not a tag.
pub(crate) trait Data: Stored {
    fn bits(self) -> impl IntoIterator<Item = u32>;
}

macro_rules! component {
    ($name:ident, $definition:item) => {
        #[derive(Clone, Copy, throng::Component)]
        #[cfg_attr(
            feature = "peers",
            derive(bevy_ecs::component::Component, flecs_ecs::macros::Component)
        )]
        $definition

        #[cfg(feature = "peers")]
        impl shipyard::Component for $name {
            type Tracking = shipyard::track::Untracked;
        }

        impl Stored for $name {}
    };
}

macro_rules! data {
    ($($name:ident),*: $type:ty, $bits:expr) => {$(
        component!($name, pub(crate) struct $name(pub(crate) $type););

        impl Data for $name {
            fn bits(self) -> impl IntoIterator<Item = u32> {
                $bits(self.0)
            }
        }
    )*};
}

data!(Transform: Mat4, |it: Mat4| it.to_cols_array().map(f32::to_bits));
data!(Position, Rotation, Velocity, Goal: Vec3, |it: Vec3| it.to_array().map(f32::to_bits));
data!(Mass: f32, |it: f32| [it.to_bits()]);
// Four bytes each, to make archetypes with.
data!(A, B, C, D, E, F, G, H, I, J: u32, |it| [it]);

component!(
    Tag,
    #[derive(Default)]
    pub(crate) struct Tag;
);

/// With [`Stock`], what makes a row own memory. Both stay empty, so that no allocator is measured.
#[derive(Clone, Default, throng::Component)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(crate) struct Name(pub(crate) String);

#[derive(Clone, Default, throng::Component)]
#[cfg_attr(feature = "peers", derive(bevy_ecs::component::Component))]
pub(crate) struct Stock(pub(crate) Vec<u32>);

/// The usual row: 100 bytes.
pub(crate) type Body = (Transform, Position, Rotation, Velocity);
pub(crate) type Boid = (Position, Velocity, Goal, Mass);
pub(crate) type Owner = (Transform, Position, Rotation, Velocity, Name, Stock);

#[inline]
pub(crate) fn owner((transform, position, rotation, velocity): Body) -> Owner {
    (transform, position, rotation, velocity, Name::default(), Stock::default())
}

/// `position.x` is the row's number, until it moves.
pub(crate) fn body(row: usize) -> Body {
    let x = row as f32;
    let (x_axis, y_axis) = (Vec4::new(0.6, 0.8, 0.0, 0.0), Vec4::new(-0.8, 0.6, 0.0, 0.0));
    (
        Transform(Mat4::from_cols(x_axis, y_axis, Vec4::Z, Vec4::new(x, 1.0, 0.0, 1.0))),
        Position(Vec3::new(x, 1.0, -x)),
        Rotation(Vec3::X * x),
        Velocity(Vec3::new(1.0, x / 64.0, 0.5)),
    )
}

/// The goals are too far away to be reached, so the numbers never shrink to subnormal ones.
pub(crate) fn boid(row: usize) -> Boid {
    let (_, position, _, velocity) = body(row);
    (position, velocity, Goal(Vec3::new(-9e4, row as f32, 9e4)), Mass(1.0 + (row % 7) as f32))
}

/// Bodies as plain `Vec`s.
#[derive(Clone, Default)]
pub(crate) struct Columns {
    pub(crate) transforms: Vec<Transform>,
    pub(crate) positions: Vec<Position>,
    pub(crate) rotations: Vec<Rotation>,
    pub(crate) velocities: Vec<Velocity>,
}

impl Columns {
    pub(crate) fn new(rows: usize) -> Self {
        let (transforms, positions, rotations, velocities) = (0..rows).map(body).collect();
        Self { transforms, positions, rotations, velocities }
    }
}

//! Digests of worlds, which do not depend on the order of rows.
//!
//! Each value is hashed with its entity's position, so a value on the wrong entity shows.

use std::any::type_name;

use crate::adapter::Ecs;
use crate::components::{A, B, C, Columns, D, Data, Position, Rotation, Transform, Velocity};
use crate::random::scramble;
pub(crate) use crate::random::sequence;

/// A digest of a set of rows.
#[derive(Default)]
pub(crate) struct Sum(pub(crate) u64);

impl Sum {
    pub(crate) fn add(&mut self, position: Position, value: impl Data) {
        let words = position.bits().into_iter().chain(value.bits());
        let mix = |digest: u64, word| {
            (digest ^ u64::from(word)).wrapping_mul(0x2545_f491_4f6c_dd1d).rotate_left(29)
        };
        self.0 = self.0.wrapping_add(scramble(words.fold(1, mix)));
    }
}

/// Positions, with the values of `T`.
pub(crate) fn column<T: Data, World: Ecs>(world: &mut World) -> u64 {
    let mut sum = Sum::default();
    world.each::<T>(|_, position, value| sum.add(position, value));
    sum.0
}

/// The same for plain `Vec`s.
pub(crate) fn slices<T: Data>(positions: &[Position], values: &[T]) -> u64 {
    assert_eq!(positions.len(), values.len(), "a column of `{}` is incomplete", type_name::<T>());
    let mut sum = Sum::default();
    positions.iter().zip(values).for_each(|(&position, &value)| sum.add(position, value));
    sum.0
}

/// The four components of bodies.
pub(crate) fn bodies<World: Ecs>(world: &mut World) -> u64 {
    let columns = [column::<Transform, _>, column::<Rotation, _>, column::<Velocity, _>];
    sequence(columns.map(|column| column(world)))
}

/// The same for plain `Vec`s.
pub(crate) fn columns(Columns { transforms, positions, rotations, velocities }: &Columns) -> u64 {
    let (transforms, rotations) = (slices(positions, transforms), slices(positions, rotations));
    sequence([transforms, rotations, slices(positions, velocities)])
}

/// Bodies, and what commands add to them.
pub(crate) fn bodies_and_extras<World: Ecs>(world: &mut World) -> u64 {
    let parts = [bodies, column::<A, _>, column::<B, _>, column::<C, _>, column::<D, _>];
    sequence(parts.map(|part| part(world)))
}

//! The shapes that a query can ask for.

use std::array;

use super::position::{Position, distance_squared};
use super::tree::{BATCH, Batch};

pub(super) trait Area<P: Position>: Copy {
    /// The least and the greatest corner of the smallest box around the area.
    fn bounds(self) -> [P; 2];

    fn contains(self, position: P) -> bool;

    /// Bit `i` says whether the area contains position `i` of the batch.
    #[inline]
    fn hits(self, batch: Batch<'_>) -> u32 {
        mask(batch, |position| self.contains(position))
    }
}

/// A rectangle or a box, by its least and its greatest corner.
impl<P: Position> Area<P> for [P; 2] {
    #[inline]
    fn bounds(self) -> Self {
        self
    }

    #[inline]
    fn contains(self, position: P) -> bool {
        (0..P::AXES).fold(true, |is_inside, axis| {
            let (min, max) = (self[0].coordinate(axis), self[1].coordinate(axis));
            is_inside & (position.coordinate(axis).wrapping_sub(min) <= max - min)
        })
    }
}

/// A disc or a ball.
#[derive(Clone, Copy)]
pub(super) struct Ball<P> {
    pub center: P,
    pub radius: u32,
}

impl<P: Position> Ball<P> {
    /// The greatest number whose square, once for each axis, fits in an `i16`.
    const SMALL_OFFSET: i16 = (i16::MAX / P::AXES as i16).isqrt();
}

impl<P: Position> Area<P> for Ball<P> {
    #[inline]
    fn bounds(self) -> [P; 2] {
        let reach = self.radius.min(u16::MAX.into()) as u16;
        [
            P::from_fn(|axis| self.center.coordinate(axis).saturating_sub(reach)),
            P::from_fn(|axis| self.center.coordinate(axis).saturating_add(reach)),
        ]
    }

    #[inline]
    fn contains(self, position: P) -> bool {
        distance_squared(self.center, position) <= u64::from(self.radius).pow(2)
    }

    #[inline]
    fn hits(self, batch: Batch<'_>) -> u32 {
        if self.radius >= Self::SMALL_OFFSET as u32 {
            return mask(batch, |position| self.contains(position));
        }
        // In 16 bits, a vector instruction takes four times as many positions. An offset that is cut
        // short is still outside the ball.
        // Coordinates are shifted into `i16`, which has the cheapest saturating instructions.
        let signed = |at: u16| i16::MIN.wrapping_add_unsigned(at);
        let square = |a: u16, b: u16| {
            let offset = signed(a).saturating_sub(signed(b));
            offset.clamp(-Self::SMALL_OFFSET, Self::SMALL_OFFSET).pow(2)
        };
        let limit = (self.radius as i16).pow(2);
        mask(batch, |position: P| {
            let along = |axis| square(position.coordinate(axis), self.center.coordinate(axis));
            (0..P::AXES).map(along).sum::<i16>() <= limit
        })
    }
}

/// The least and the greatest corner of the box with these two opposite ones.
#[inline]
pub(super) fn between<P: Position>(one: P, other: P) -> [P; 2] {
    [
        P::from_fn(|axis| one.coordinate(axis).min(other.coordinate(axis))),
        P::from_fn(|axis| one.coordinate(axis).max(other.coordinate(axis))),
    ]
}

/// Tests a whole batch without a branch, as the processor cannot guess which positions pass.
#[inline]
fn mask<P: Position>(batch: Batch<'_>, passes: impl Fn(P) -> bool) -> u32 {
    let mut flags = [0; BATCH];
    for (lane, flag) in flags.iter_mut().enumerate() {
        *flag = u8::from(passes(P::from_fn(|axis| batch[axis][lane])));
    }
    // The product has the lowest bit of each of the eight bytes in its top byte.
    let pack = |eight| (u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    u32::from_le_bytes(array::from_fn(|byte| pack(flags.as_chunks().0[byte])))
}

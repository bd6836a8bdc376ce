//! Boxes as Morton codes.
//!
//! A code grows with each coordinate, so every position in a box has a code between those of its
//! least and its greatest corner.

use std::marker::PhantomData;

use super::position::Position;

/// The bits that belong to the same coordinate as bit number `bit`.
#[inline]
pub(super) fn axis_of<P: Position>(bit: u32) -> u64 {
    P::X_BITS << (bit % P::AXES as u32)
}

/// A box, given by the codes of its least and its greatest corner.
#[derive(Clone, Copy, Debug)]
pub(super) struct MortonBox<P> {
    pub min: u64,
    pub max: u64,
    position: PhantomData<P>,
}

impl<P: Position> MortonBox<P> {
    #[inline]
    pub const fn new(min: u64, max: u64) -> Self {
        Self { min, max, position: PhantomData }
    }

    #[inline]
    pub fn of([min, max]: [P; 2]) -> Self {
        Self::new(min.code().into(), max.code().into())
    }

    #[inline]
    pub fn corners(self) -> [P; 2] {
        [self.min, self.max].map(|code| P::from_fn(|axis| P::decode(P::code_from(code), axis)))
    }

    /// The positions that are in both. It means nothing if [`Self::is_empty`] says so.
    #[inline]
    pub fn intersection(self, other: Self) -> Self {
        Self::axes().fold(Self::new(0, 0), |shared, axis| {
            let min = (self.min & axis).max(other.min & axis);
            Self::new(shared.min | min, shared.max | (self.max & axis).min(other.max & axis))
        })
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        Self::axes().any(|axis| self.min & axis > self.max & axis)
    }

    #[inline]
    fn axes() -> impl Iterator<Item = u64> {
        (0..P::AXES).map(|axis| P::X_BITS << axis)
    }
}

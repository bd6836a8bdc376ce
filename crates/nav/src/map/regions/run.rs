//! Consecutive cells within one word of a row: the unit in which patches are labelled.

use crate::geometry::{Cell, Rectangle};

#[derive(Clone, Copy)]
pub(super) struct Run {
    pub y: u16,
    /// Which word of the row.
    pub index: u16,
    pub bits: u64,
}

impl Run {
    pub fn bounds(self) -> Rectangle {
        let cell = |bit: u32| Cell::new(self.index * 64 + bit as u16, self.y);
        Rectangle { min: cell(self.bits.trailing_zeros()), max: cell(self.bits.ilog2()) }
    }
}

/// How many runs of `word` begin at or below `bit`.
#[inline]
pub(super) fn runs_up_to(word: u64, bit: u32) -> u32 {
    ((word & !(word << 1)) << (63 - bit)).count_ones()
}

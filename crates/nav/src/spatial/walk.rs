//! A depth-first walk over the nodes that a rectangle overlaps.
//!
//! A node is the set of codes with a given prefix. Each step down fixes one more bit, so it halves
//! the node along one axis, and the way back up fits in one word: the walk needs no stack.

use super::morton::{self, MortonBox};

#[derive(Clone, Copy)]
pub(super) struct Walk {
    whole: MortonBox,
    /// What `whole` covers of the current node. It is never empty.
    pub part: MortonBox,
    /// The bits at which a node was split and has a half still to visit.
    forks: u32,
}

impl Walk {
    #[inline]
    pub fn new(whole: MortonBox) -> Self {
        Self { whole, part: whole, forks: 0 }
    }

    /// Splits the part, which must be more than one cell, and enters the half on the side of the
    /// cell with the code `towards`. Always going towards 0 gives Morton order.
    #[inline]
    pub fn descend(&mut self, towards: u32) {
        let MortonBox { min, max } = self.part;
        let bit = (min ^ max).ilog2();
        self.forks |= 1 << bit;
        let axis = morton::axis_of(bit);
        let finer = axis & ((1 << bit) - 1);
        let upper_min = (min | 1 << bit) & !finer;
        if towards & axis >= upper_min & axis {
            self.part.min = upper_min;
        } else {
            self.part.max = max & !(1 << bit) | finer;
        }
    }

    /// Leaves the part for the half that was last put off. Returns whether there was one.
    #[inline]
    pub fn advance(&mut self) -> bool {
        if self.forks == 0 {
            return false;
        }
        let fork = 1 << self.forks.trailing_zeros();
        self.forks ^= fork;
        let (sibling, finer) = (self.part.min ^ fork, fork - 1);
        self.part =
            self.whole.intersection(MortonBox { min: sibling & !finer, max: sibling | finer });
        true
    }
}

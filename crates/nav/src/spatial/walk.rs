//! A depth-first walk over the nodes that a box overlaps.
//!
//! A node is the set of codes with a given prefix. Each step down fixes one more bit, so it halves
//! the node along one axis, and the way back up fits in one word: the walk needs no stack.

use super::morton::{self, MortonBox};
use super::position::Position;

#[derive(Clone, Copy)]
pub(super) struct Walk<P> {
    whole: MortonBox<P>,
    /// What `whole` covers of the current node. It is never empty.
    pub part: MortonBox<P>,
    /// The bits at which a node was split and has a half still to visit.
    forks: u64,
}

impl<P: Position> Walk<P> {
    #[inline]
    pub fn new(whole: MortonBox<P>) -> Self {
        Self { whole, part: whole, forks: 0 }
    }

    /// Splits the part, which must be more than one position, and enters the half on the side of the
    /// position with the code `towards`. Always going towards 0 gives Morton order.
    #[inline]
    pub fn descend(&mut self, towards: u64) {
        let MortonBox { min, max, .. } = self.part;
        let bit = (min ^ max).ilog2();
        self.forks |= 1 << bit;
        let axis = morton::axis_of::<P>(bit);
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
        self.part = self.whole.intersection(MortonBox::new(sibling & !finer, sibling | finer));
        true
    }
}

//! The method traversal record: which method was chosen at each compound task, in search order.
//!
//! A choice takes as many bits as its task needs to number its methods, and the first is lowest.
//! Only the domain can thus tell where one ends, but it reveals that as a search goes along.

#[derive(Clone, Copy, Default)]
pub(crate) struct Record {
    pub(crate) bits: u64,
    /// The bits used. It may pass 64 on a branch that later fails.
    pub(crate) length: u32,
}

impl Record {
    #[inline]
    pub(crate) fn push(&mut self, method: usize, width: u32) {
        self.bits |= (method as u64).unbounded_shl(self.length);
        self.length += width;
    }

    /// What the longer record `other` holds beyond the end of this one.
    #[inline]
    pub(crate) fn rest_of(self, other: u64) -> u64 {
        other.unbounded_shr(self.length)
    }

    /// The choice that the longer record `other` makes next.
    #[inline]
    pub(crate) fn next_in(self, other: u64, width: u32) -> usize {
        (self.rest_of(other) & ((1 << width) - 1)) as usize
    }
}

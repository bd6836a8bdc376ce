//! Counting the work of a search, in place of time.
//!
//! The weights are in eighths of a unit, and a unit is about the time that a flow field takes
//! to settle one cell.

const EIGHTHS: u64 = 8;

/// Looking at one window of a row or a column.
pub(crate) const SCAN: u64 = 2;
/// Queueing a jump point, and taking it off again.
pub(crate) const JUMP_POINT: u64 = 24;
/// Choosing the jumps from a cell where the cost changes or a link leaves.
pub(crate) const STOP: u64 = 16;
/// Taking the steps from a cell, in a search from cell to cell.
pub(crate) const CELL: u64 = 4;
/// So many links, or anchors of an estimate, are read in an eighth.
pub(crate) const READS_PER_EIGHTH: u64 = 2;
/// Reading the cells of a block.
pub(crate) const BLOCK: u64 = 1600;
/// A step between two of them, to measure the block.
pub(crate) const BLOCK_STEP: u64 = 1;
/// Visiting a row, to find what is connected.
pub(crate) const BLOCK_ROW: u64 = 3;
/// Taking the entrance of a block off the queue, and looking up its ways.
pub(crate) const ENTRANCE: u64 = 32;
/// Offering a way from block to block.
pub(crate) const WAY: u64 = 4;
/// Reading one of several goals.
pub(crate) const GOAL: u64 = 1;
/// Sorting it into a set.
pub(crate) const SORTED_GOAL: u64 = 4;

/// Why a search stopped short of a goal.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Halt {
    OutOfWork,
    /// Nothing is left to look at. Within one region, that takes an edit during the search.
    Exhausted,
    /// Jumps were stopped too often to pay.
    Uneven,
}

#[derive(Clone, Copy)]
pub(crate) struct Budget {
    spent: u64,
    limit: u64,
}

impl Budget {
    pub const UNLIMITED: Self = Self { spent: 0, limit: u64::MAX };

    pub fn within(units: u32) -> Self {
        Self { spent: 0, limit: u64::from(units) * EIGHTHS }
    }

    #[inline]
    pub fn spend(&mut self, eighths: u64) {
        self.spent += eighths;
    }

    #[inline]
    pub fn is_exceeded(self) -> bool {
        self.spent > self.limit
    }

    #[inline]
    pub fn is_used_up(self) -> bool {
        self.spent >= self.limit
    }

    /// What was spent beyond the limit.
    pub fn excess(self) -> u32 {
        self.spent.saturating_sub(self.limit).try_into().unwrap_or(u32::MAX)
    }

    pub fn units(self) -> u32 {
        self.spent.min(self.limit).div_ceil(EIGHTHS).try_into().unwrap_or(u32::MAX)
    }
}

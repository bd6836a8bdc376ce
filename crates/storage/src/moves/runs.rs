//! The rows that a commit has to copy, as runs of neighbours.

use crate::layout::ids::Location;

/// Rows that wait to be copied.
#[derive(Default)]
pub(crate) struct Moves(pub(super) Vec<Run>);

/// Neighbouring rows of one chunk that go to neighbouring rows of another place.
#[derive(Clone, Copy)]
pub(super) struct Run {
    pub(super) from: Location,
    pub(super) to: Location,
    pub(super) len: u32,
}

impl Moves {
    /// The `len` rows must lie in one chunk on either side.
    #[inline]
    pub(crate) fn push(&mut self, from: Location, to: Location, len: usize) {
        if let Some(last) = self.0.last_mut()
            && last.from.offset(last.len as usize) == from
            && last.to.offset(last.len as usize) == to
            && from.row() != 0
            && to.row() != 0
        {
            last.len += len as u32;
        } else {
            self.0.push(Run { from, to, len: len as u32 });
        }
    }
}

impl Run {
    #[inline]
    pub(super) fn pages(&self) -> u64 {
        (self.from.page().index() as u64) << 32 | self.to.page().index() as u64
    }
}

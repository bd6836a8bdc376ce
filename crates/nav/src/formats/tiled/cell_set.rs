//! A set of cells that takes whole spans at once.

use std::ops::Range;

use super::outline::Span;
use crate::Cell;

pub(super) struct CellSet {
    size: (u16, u16),
    /// A bit for each cell, in reading order.
    words: Vec<u64>,
}

impl CellSet {
    pub fn new(size: (u16, u16)) -> Self {
        Self { size, words: vec![0; (usize::from(size.0) * usize::from(size.1)).div_ceil(64)] }
    }

    /// Leaves out what is off the map.
    pub fn insert(&mut self, span: &Span) {
        let Range { mut start, end } = self.bits(span);
        while start < end {
            let count = (end - start).min(64 - start % 64);
            self.words[start / 64] |= u64::MAX >> (64 - count) << (start % 64);
            start += count;
        }
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let bit = usize::from(cell.y) * usize::from(self.size.0) + usize::from(cell.x);
        self.words[bit / 64] >> (bit % 64) & 1 == 1
    }

    pub fn len(&self) -> u32 {
        self.words.iter().map(|word| word.count_ones()).sum()
    }

    pub fn count_shared(&self, other: &Self) -> u32 {
        self.words.iter().zip(&other.words).map(|(ours, theirs)| (ours & theirs).count_ones()).sum()
    }

    fn bits(&self, span: &Span) -> Range<usize> {
        let (width, height) = self.size;
        if !(0..height.into()).contains(&span.y) {
            return 0..0;
        }
        let bit = |x: i32| span.y as usize * usize::from(width) + x.clamp(0, width.into()) as usize;
        bit(span.x.start)..bit(span.x.end)
    }
}

//! The sorted items, and the table that finds a node's run among them.

use std::ops::Range;
use std::{fmt, iter, mem};

use super::morton::{self, MortonBox};
use super::radix_sort::{counts_to_starts, sort_by_code};
use crate::geometry::{Cell, Rectangle};

/// How many items a query tests in one go, rather than split their node further.
pub(super) const BATCH: usize = 32;

/// Finds the items in an area, or those nearest to a cell. It is made for items that all move:
/// instead of updating it, [rebuild](Self::rebuild) it every tick.
///
/// Results come in Morton order, and those on one cell in the order in which they were given.
/// Morton order takes the quarters of a square in reading order, and so on within each quarter.
/// Queries never allocate, and any number of threads can run them at once. They slow down if an
/// item lies far from the rest, or if the items lie across a large power of two such as 32,768.
///
/// ```
/// # use throng_nav::{Cell, Quadtree};
/// let mut animals = Quadtree::new();
/// animals.rebuild([(Cell::new(9, 9), "fox"), (Cell::new(4, 3), "hen"), (Cell::new(1, 0), "cat")]);
///
/// let heard: Vec<_> = animals.within_radius(Cell::new(0, 0), 5).map(|(_, name)| name).collect();
/// assert_eq!(heard, ["cat", "hen"]);
/// ```
#[derive(Clone)]
pub struct Quadtree<T> {
    /// Each item's code and value, in result order.
    entries: Vec<(u32, T)>,
    /// The entries' coordinates, laid out for vector instructions. Each has [`BATCH`] zeros at the
    /// end, so that a whole batch can be read from any entry on.
    columns: Vec<u16>,
    rows: Vec<u16>,
    /// The smallest rectangle around the items.
    bounds: MortonBox,
    /// Where each bucket of `bounds` starts in `entries`, and then where the last one ends.
    starts: Vec<u32>,
    /// A bucket holds the codes that differ only in this many low bits.
    bucket_bits: u32,
    spare: Vec<(u32, T)>,
}

/// Consecutive entries.
pub(super) struct Run {
    pub indices: Range<usize>,
    pub kind: RunKind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunKind {
    /// At most [`BATCH`] entries.
    Short,
    /// More, all on this cell.
    OneCell(Cell),
    /// More, on several cells.
    Long,
}

impl<T: Copy> Quadtree<T> {
    /// An empty tree.
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
            columns: Vec::new(),
            rows: Vec::new(),
            bounds: MortonBox { min: 0, max: 0 },
            starts: Vec::new(),
            bucket_bits: 0,
            spare: Vec::new(),
        }
    }

    /// Replaces the contents with `items`, in linear time wherever they lie.
    ///
    /// It allocates only when there are more items than ever before.
    ///
    /// # Panics
    ///
    /// If there are more than `u32::MAX` items.
    pub fn rebuild(&mut self, items: impl IntoIterator<Item = (Cell, T)>) {
        // The old contents stay whole until `items`, which may panic, has run out.
        let incoming = &mut self.spare;
        incoming.clear();
        items.into_iter().for_each(|(cell, value)| incoming.push((cell.morton_code(), value)));
        assert!(u32::try_from(incoming.len()).is_ok(), "a quadtree holds at most 2^32 - 1 items");

        mem::swap(&mut self.entries, &mut self.spare);
        sort_by_code(&mut self.entries, &mut self.spare);
        let (left, right) = fill_axis(&mut self.columns, &self.entries, |cell| cell.x);
        let (top, bottom) = fill_axis(&mut self.rows, &self.entries, |cell| cell.y);
        let bounds = Rectangle { min: Cell::new(left, top), max: Cell::new(right, bottom) };
        self.bounds = MortonBox::of(bounds);
        self.fill_starts();
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Takes the finest buckets that average two items or more.
    fn fill_starts(&mut self) {
        self.starts.clear();
        if self.is_empty() {
            return;
        }
        let most_buckets = (self.len() / 2).max(2);
        // Room for the worst case, so that items that spread out later cause no allocation.
        self.starts.reserve(most_buckets + 1);
        self.bucket_bits = 0;
        while self.bucket(self.bounds.max) >= most_buckets {
            self.bucket_bits += 1;
        }
        self.starts.resize(self.bucket(self.bounds.max) + 2, 0);
        for &(code, _) in &self.entries {
            let bucket = self.bucket(code);
            self.starts[bucket] += 1;
        }
        counts_to_starts(&mut self.starts);
    }

    #[inline]
    fn bucket(&self, code: u32) -> usize {
        ((code >> self.bucket_bits) - (self.bounds.min >> self.bucket_bits)) as usize
    }

    /// The part of `rectangle` in which there can be items.
    #[inline]
    pub(super) fn clip(&self, rectangle: Rectangle) -> Option<MortonBox> {
        let clipped = MortonBox::of(rectangle).intersection(self.bounds);
        (!clipped.is_empty() && !self.is_empty()).then_some(clipped)
    }

    /// A run with every entry of `part`, which must be clipped, and perhaps others.
    ///
    /// The two halves of a part with a long run never share an entry: they lie in different
    /// buckets, or else in one crowded bucket, where runs are exact.
    #[inline]
    pub(super) fn run_of(&self, part: MortonBox) -> Run {
        let (first, last) = (self.bucket(part.min), self.bucket(part.max));
        let mut indices = self.starts[first] as usize..self.starts[last + 1] as usize;
        if indices.end - indices.start <= BATCH {
            return Run { indices, kind: RunKind::Short };
        }
        if first == last {
            indices = self.narrow(indices, part);
        }
        let kind = if indices.len() <= BATCH {
            RunKind::Short
        } else if self.entries[indices.start].0 == self.entries[indices.end - 1].0 {
            RunKind::OneCell(self.item(indices.start).0)
        } else {
            RunKind::Long
        };
        Run { indices, kind }
    }

    fn narrow(&self, indices: Range<usize>, part: MortonBox) -> Range<usize> {
        let start = indices.start;
        let entries = &self.entries[indices];
        start + entries.partition_point(|entry| entry.0 < part.min)
            ..start + entries.partition_point(|entry| entry.0 <= part.max)
    }

    #[inline]
    pub(super) fn item(&self, index: usize) -> (Cell, T) {
        #[cfg(test)]
        super::tests::count_reads(1);
        (Cell::new(self.columns[index], self.rows[index]), self.entries[index].1)
    }

    /// The columns and rows of the entries from `start` on.
    #[inline]
    pub(super) fn batch(&self, start: usize) -> [&[u16; BATCH]; 2] {
        #[cfg(test)]
        super::tests::count_reads(BATCH);
        [&self.columns, &self.rows].map(|axis| axis[start..].first_chunk().expect("it is padded"))
    }
}

/// Copies one coordinate of each entry to `axis`, and returns the least and the greatest.
fn fill_axis<T>(axis: &mut Vec<u16>, entries: &[(u32, T)], of: impl Fn(Cell) -> u16) -> (u16, u16) {
    axis.clear();
    axis.extend(entries.iter().map(|entry| of(morton::decode(entry.0))));
    let extent = axis.iter().fold((u16::MAX, 0), |(min, max), &at| (min.min(at), max.max(at)));
    axis.extend(iter::repeat_n(0, BATCH));
    extent
}

impl<T: Copy> Default for Quadtree<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Copy + fmt::Debug> fmt::Debug for Quadtree<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries((0..self.len()).map(|index| self.item(index))).finish()
    }
}

//! The sorted items, and the table that finds a node's run among them.

use std::ops::Range;
use std::{array, fmt, iter, mem};

use super::morton::MortonBox;
use super::position::{Position, Voxel};
use super::radix_sort::{counts_to_starts, sort_by_code};
use crate::geometry::Cell;

/// How many items a query tests in one go.
pub(super) const BATCH: usize = 32;

const MOST_AXES: usize = 3;

/// The coordinates of consecutive entries, by axis. An axis that the positions lack has any values.
pub(super) type Batch<'a> = [&'a [u16; BATCH]; MOST_AXES];

/// The [`SpatialTree`] of items on cells.
///
/// ```
/// # use throng_nav::{Cell, Quadtree};
/// let mut animals = Quadtree::new();
/// animals.rebuild([(Cell::new(9, 9), "fox"), (Cell::new(4, 3), "hen"), (Cell::new(1, 0), "cat")]);
///
/// let heard: Vec<_> = animals.within_radius(Cell::new(0, 0), 5).map(|(_, name)| name).collect();
/// assert_eq!(heard, ["cat", "hen"]);
/// ```
pub type Quadtree<T> = SpatialTree<Cell, T>;

/// The [`SpatialTree`] of items in space.
///
/// ```
/// # use throng_nav::{Octree, Voxel};
/// let mut ships = Octree::new();
/// ships.rebuild([(Voxel::new(5, 5, 90), "scout"), (Voxel::new(7, 6, 7), "tug")]);
///
/// assert!(ships.within_radius(Voxel::new(5, 5, 5), 3).map(|(_, name)| name).eq(["tug"]));
/// ```
pub type Octree<T> = SpatialTree<Voxel, T>;

/// Finds the items in an area, or those nearest to a position. Name it as a [`Quadtree`] or an
/// [`Octree`]. It is made for items that all move: instead of updating it, [rebuild](Self::rebuild) it
/// every tick.
///
/// Results come in Morton order, and those at one position in the order in which they were given.
/// Morton order takes the quarters of a square in reading order, and so on within each quarter. Of a
/// cube, it takes the four eighths with the lower z first.
/// Queries never allocate, and any number of threads can run them at once. They slow down if an
/// item lies far from the rest, or if the items lie across a large power of two such as 32,768.
#[derive(Clone)]
pub struct SpatialTree<P: Position, T> {
    /// Each item's code and value, in result order.
    entries: Vec<(P::Code, T)>,
    /// The entries' coordinates, laid out for vector instructions. Each has [`BATCH`] zeros at the
    /// end, so that a whole batch can be read from any entry on.
    axes: [Vec<u16>; MOST_AXES],
    /// The smallest box around the items.
    bounds: MortonBox<P>,
    /// Where each bucket of `bounds` starts in `entries`, and then where the last one ends.
    starts: Vec<u32>,
    /// A bucket holds the codes that differ only in this many low bits.
    bucket_bits: u32,
    spare: Vec<(P::Code, T)>,
}

/// Consecutive entries.
pub(super) struct Run<P> {
    pub indices: Range<usize>,
    pub kind: RunKind<P>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum RunKind<P> {
    /// Few enough to test them all.
    Short,
    /// More, all at this position.
    Pile(P),
    /// More, at several.
    Long,
}

impl<P: Position, T: Copy> SpatialTree<P, T> {
    /// A run of up to so many entries is tested as it is. Each axis makes splitting pay less.
    const SHORT_RUN: usize = BATCH * if P::AXES == 2 { 1 } else { 2 };

    /// An empty tree.
    pub const fn new() -> Self {
        Self {
            entries: Vec::new(),
            axes: [const { Vec::new() }; MOST_AXES],
            bounds: MortonBox::new(0, 0),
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
    pub fn rebuild(&mut self, items: impl IntoIterator<Item = (P, T)>) {
        // The old contents stay whole until `items`, which may panic, has run out.
        let incoming = &mut self.spare;
        incoming.clear();
        items.into_iter().for_each(|(position, value)| incoming.push((position.code(), value)));
        assert!(u32::try_from(incoming.len()).is_ok(), "a tree holds at most 2^32 - 1 items");

        mem::swap(&mut self.entries, &mut self.spare);
        sort_by_code(&mut self.entries, &mut self.spare);
        // Each axis gets a loop of its own, with a constant shift.
        let (entries, [x, y, z]) = (&self.entries, &mut self.axes);
        let extents = [
            fill_axis(x, entries, |code| P::decode(code, 0)),
            fill_axis(y, entries, |code| P::decode(code, 1)),
            if P::AXES > 2 { fill_axis(z, entries, |code| P::decode(code, 2)) } else { [0; 2] },
        ];
        self.bounds = MortonBox::of([0, 1].map(|end| P::from_fn(|axis| extents[axis][end])));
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
        while self.wide_bucket(self.bounds.max) >= most_buckets as u64 {
            self.bucket_bits += 1;
        }
        self.starts.resize(self.bucket(self.bounds.max) + 2, 0);
        let (shift, starts) = (self.bucket_bits, &mut self.starts[..]);
        let first = self.bounds.min >> shift;
        for &(code, _) in &self.entries {
            starts[((code >> shift).into() - first) as usize] += 1;
        }
        counts_to_starts(&mut self.starts);
    }

    #[inline]
    fn bucket(&self, code: u64) -> usize {
        self.wide_bucket(code) as usize
    }

    /// Until the size of buckets is settled, it may not fit a `usize`.
    #[inline]
    fn wide_bucket(&self, code: u64) -> u64 {
        (code >> self.bucket_bits) - (self.bounds.min >> self.bucket_bits)
    }

    /// The part of a box in which there can be items.
    #[inline]
    pub(super) fn clip(&self, corners: [P; 2]) -> Option<MortonBox<P>> {
        let clipped = MortonBox::of(corners).intersection(self.bounds);
        (!clipped.is_empty() && !self.is_empty()).then_some(clipped)
    }

    /// A run with every entry of `part`, which must be clipped, and perhaps others.
    ///
    /// The two halves of a part with a long run never share an entry: they lie in different
    /// buckets, or else in one crowded bucket, where runs are exact.
    #[inline]
    pub(super) fn run_of(&self, part: MortonBox<P>) -> Run<P> {
        let (first, last) = (self.bucket(part.min), self.bucket(part.max));
        let mut indices = self.starts[first] as usize..self.starts[last + 1] as usize;
        if indices.end - indices.start <= Self::SHORT_RUN {
            return Run { indices, kind: RunKind::Short };
        }
        if first == last {
            indices = self.narrow(indices, part);
        }
        let kind = if indices.len() <= Self::SHORT_RUN {
            RunKind::Short
        } else if self.entries[indices.start].0.into() == self.entries[indices.end - 1].0.into() {
            RunKind::Pile(self.item(indices.start).0)
        } else {
            RunKind::Long
        };
        Run { indices, kind }
    }

    fn narrow(&self, indices: Range<usize>, part: MortonBox<P>) -> Range<usize> {
        let start = indices.start;
        let entries = &self.entries[indices];
        start + entries.partition_point(|entry| entry.0.into() < part.min)
            ..start + entries.partition_point(|entry| entry.0.into() <= part.max)
    }

    #[inline]
    pub(super) fn item(&self, index: usize) -> (P, T) {
        #[cfg(test)]
        super::tests::count_reads(1);
        (P::from_fn(|axis| self.axes[axis][index]), self.entries[index].1)
    }

    /// The entries from `start` on.
    #[inline]
    pub(super) fn batch(&self, start: usize) -> Batch<'_> {
        #[cfg(test)]
        super::tests::count_reads(BATCH);
        array::from_fn(|axis| {
            self.axes[axis % P::AXES][start..].first_chunk().expect("it is padded")
        })
    }
}

/// Copies one coordinate of each entry to `axis`, and returns the least and the greatest.
#[inline]
fn fill_axis<C: Copy, T>(
    axis: &mut Vec<u16>,
    entries: &[(C, T)],
    of: impl Fn(C) -> u16,
) -> [u16; 2] {
    axis.clear();
    axis.extend(entries.iter().map(|entry| of(entry.0)));
    let extent = axis.iter().fold([u16::MAX, 0], |[min, max], &at| [min.min(at), max.max(at)]);
    axis.extend(iter::repeat_n(0, BATCH));
    extent
}

impl<P: Position, T: Copy> Default for SpatialTree<P, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: Position, T: Copy + fmt::Debug> fmt::Debug for SpatialTree<P, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_list().entries((0..self.len()).map(|index| self.item(index))).finish()
    }
}

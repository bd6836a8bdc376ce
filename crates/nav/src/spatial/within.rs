//! The items in an area.

use std::ops::Range;

use super::area::{Area, Ball, between};
use super::position::{Position, Voxel};
use super::tree::{BATCH, Octree, Quadtree, RunKind, SpatialTree};
use super::walk::Walk;
use crate::geometry::Cell;

impl<P: Position, T: Copy> SpatialTree<P, T> {
    /// The items at most `radius` from `center` in a straight line, in Morton order and then in the
    /// order in which they were given.
    ///
    /// The search is lazy: `.filter(..).take(n)` ends it at the `n`th match.
    #[inline]
    pub fn within_radius(&self, center: P, radius: u32) -> impl Iterator<Item = (P, T)> {
        Within::new(self, Ball { center, radius })
    }
}

impl<T: Copy> Quadtree<T> {
    /// The items in the rectangle with these two opposite corners, edges included. It is as lazy as
    /// [`within_radius`](Self::within_radius), and has the same order.
    ///
    /// ```
    /// # use throng_nav::{Cell, Quadtree};
    /// let mut units = Quadtree::new();
    /// units.rebuild((0..10).map(|number| (Cell::new(number, 5), number)));
    ///
    /// let selected = units.within_rectangle(Cell::new(6, 0), Cell::new(4, 5));
    /// assert!(selected.map(|(_, number)| number).eq([4, 5, 6]));
    /// ```
    #[inline]
    pub fn within_rectangle(&self, corner: Cell, other: Cell) -> impl Iterator<Item = (Cell, T)> {
        Within::new(self, between(corner, other))
    }
}

impl<T: Copy> Octree<T> {
    /// The items in the box with these two opposite corners, faces included. It is as lazy as
    /// [`within_radius`](Self::within_radius), and has the same order.
    #[inline]
    pub fn within_box(&self, corner: Voxel, other: Voxel) -> impl Iterator<Item = (Voxel, T)> {
        Within::new(self, between(corner, other))
    }
}

struct Within<'a, P: Position, T, A> {
    tree: &'a SpatialTree<P, T>,
    area: A,
    /// At the next part to look at, if any is left.
    walk: Option<Walk<P>>,
    /// The entries of the current run that no batch has covered yet.
    untested: Range<usize>,
    /// Bit `i` is set if entry `batch_start + i` is in the area and has not been returned.
    hits: u32,
    batch_start: usize,
}

impl<'a, P: Position, T: Copy, A: Area<P>> Within<'a, P, T, A> {
    #[inline]
    fn new(tree: &'a SpatialTree<P, T>, area: A) -> Self {
        let walk = tree.clip(area.bounds()).map(Walk::new);
        Self { tree, area, walk, untested: 0..0, hits: 0, batch_start: 0 }
    }

    /// The next entries worth testing: a few, or many at one position in the area.
    #[inline]
    fn next_run(&mut self) -> Option<Range<usize>> {
        let walk = self.walk.as_mut()?;
        let indices = loop {
            let run = self.tree.run_of(walk.part);
            match run.kind {
                RunKind::Long => walk.descend(0),
                RunKind::Pile(position) if !self.area.contains(position) => break 0..0,
                RunKind::Pile(_) | RunKind::Short => break run.indices,
            }
        };
        if !walk.advance() {
            self.walk = None;
        }
        Some(indices)
    }

    #[inline]
    fn test_next_batch(&mut self) -> Option<()> {
        while self.untested.is_empty() {
            self.untested = self.next_run()?;
        }
        let count = self.untested.len().min(BATCH);
        self.batch_start = self.untested.start;
        self.untested.start += count;
        self.hits = self.area.hits(self.tree.batch(self.batch_start)) & u32::MAX >> (BATCH - count);
        Some(())
    }

    #[inline]
    fn take_hit(&mut self) -> (P, T) {
        let lane = self.hits.trailing_zeros() as usize;
        self.hits &= self.hits - 1;
        self.tree.item(self.batch_start + lane)
    }
}

impl<P: Position, T: Copy, A: Area<P>> Iterator for Within<'_, P, T, A> {
    type Item = (P, T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        while self.hits == 0 {
            self.test_next_batch()?;
        }
        Some(self.take_hit())
    }

    #[inline]
    fn fold<B, F: FnMut(B, Self::Item) -> B>(mut self, mut state: B, mut combine: F) -> B {
        loop {
            while self.hits != 0 {
                state = combine(state, self.take_hit());
            }
            if self.test_next_batch().is_none() {
                return state;
            }
        }
    }
}

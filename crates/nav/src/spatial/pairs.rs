//! The neighbours of every item at once.
//!
//! The items of a small node have nearly the same neighbours. So the tree is searched once for each
//! such node, and its items are tested against a packed copy of what that finds.

use std::ops::Range;

use super::area::{Area, Ball, including, widened};
use super::position::Position;
use super::tree::{BATCH, MOST_AXES, RunKind, SpatialTree};
use super::walk::Walk;
use super::within::Within;

/// How many candidates are packed at a time.
const ROOM: usize = 16 * BATCH;

impl<P: Position, T: Copy> SpatialTree<P, T> {
    /// Calls `visit` with each item and each item at most `radius` from it, itself included. So it
    /// sees each pair both ways round, and each item's neighbours in the order of
    /// [`within_radius`](Self::within_radius), though other items' may come in between.
    ///
    /// It is faster than a query for each item, and allocates nothing either.
    ///
    /// ```
    /// # use throng_nav::{Octree, Voxel};
    /// let mut birds = Octree::new();
    /// birds.rebuild([0, 3, 6, 50].map(|z| Voxel::new(9, 9, z)).into_iter().zip(0..));
    ///
    /// let mut flock_sizes = [0; 4];
    /// birds.for_each_pair(4, |(_, bird), _| flock_sizes[bird] += 1);
    /// assert_eq!(flock_sizes, [2, 3, 2, 1]);
    /// ```
    pub fn for_each_pair(&self, radius: u32, mut visit: impl FnMut((P, T), (P, T))) {
        let everywhere = [P::from_fn(|_| 0), P::from_fn(|_| u16::MAX)];
        let Some(mut walk) = self.clip(everywhere).map(Walk::new) else { return };
        let mut candidates = Candidates::new(self.item(0).1);
        loop {
            let run = self.run_of(walk.part);
            if run.kind == RunKind::Long {
                walk.descend(0);
                continue;
            }
            let group = self.narrow(run.indices, walk.part);
            self.visit_group(group, radius, &mut candidates, &mut visit);
            if !walk.advance() {
                return;
            }
        }
    }

    #[inline]
    fn visit_group(
        &self,
        group: Range<usize>,
        radius: u32,
        candidates: &mut Candidates<T>,
        visit: &mut impl FnMut((P, T), (P, T)),
    ) {
        let mut positions = group.clone().map(|index| self.item(index).0);
        let Some(first) = positions.next() else { return };
        let reach = widened(positions.fold([first; 2], including), radius);
        let mut drain = |candidates: &mut Candidates<T>| {
            for item in group.clone().map(|index| self.item(index)) {
                candidates.for_each_in(Ball { center: item.0, radius }, |other| visit(item, other));
            }
            candidates.len = 0;
        };
        Within::new(self, reach).for_each(|(position, value)| {
            candidates.push(position, value);
            if candidates.len == ROOM {
                drain(candidates);
            }
        });
        drain(candidates);
    }
}

struct Candidates<T> {
    axes: [[u16; ROOM]; MOST_AXES],
    values: [T; ROOM],
    len: usize,
}

impl<T: Copy> Candidates<T> {
    fn new(filler: T) -> Self {
        Self { axes: [[0; ROOM]; MOST_AXES], values: [filler; ROOM], len: 0 }
    }

    #[inline]
    fn push<P: Position>(&mut self, position: P, value: T) {
        (0..P::AXES).for_each(|axis| self.axes[axis][self.len] = position.coordinate(axis));
        self.values[self.len] = value;
        self.len += 1;
    }

    #[inline]
    fn for_each_in<P: Position>(&self, ball: Ball<P>, mut visit: impl FnMut((P, T))) {
        for start in (0..self.len).step_by(BATCH) {
            let batch =
                self.axes.each_ref().map(|axis| axis[start..].first_chunk().expect("it fits"));
            let mut hits = ball.hits(batch) & u32::MAX >> BATCH.saturating_sub(self.len - start);
            while hits != 0 {
                let index = start + hits.trailing_zeros() as usize;
                hits &= hits - 1;
                visit((P::from_fn(|axis| self.axes[axis][index]), self.values[index]));
            }
        }
    }
}

//! The items nearest to a position.

use super::area::{Area, Ball};
use super::position::{Position, distance_squared};
use super::tree::{RunKind, SpatialTree};
use super::walk::Walk;
use crate::geometry::Cell;

/// An item that [`SpatialTree::nearest`] found. For an octree, `P` is [`Voxel`](crate::Voxel).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighbour<T, P = Cell> {
    /// Where it is.
    pub cell: P,
    /// What was stored with it.
    pub value: T,
    /// The square of its distance from the centre of the search.
    pub distance_squared: u64,
    /// Its place in the tree's order, which breaks ties.
    index: u32,
}

impl<T, P> Neighbour<T, P> {
    fn rank(&self) -> (u64, u32) {
        (self.distance_squared, self.index)
    }
}

impl<P: Position, T: Copy> SpatialTree<P, T> {
    /// Fills `found` with the nearest items that are at most `max_radius` from `center` and pass
    /// `filter`, and returns how many it found. Elements that are left over become `None`.
    ///
    /// The nearest comes first. Ties go by Morton order and then by the order in which the items
    /// were given. `filter` is asked at most once about an item, and only if that item beats one
    /// found so far or there is still room.
    ///
    /// Each find shifts the worse ones along, so this suits up to some hundreds of results. If
    /// `filter` refuses nearly everything, it reads every item within `max_radius`.
    ///
    /// ```
    /// # use throng_nav::{Cell, Quadtree};
    /// let mut seats = Quadtree::new();
    /// seats.rebuild((0..10).map(|number| (Cell::new(number, 0), number)));
    ///
    /// let mut found = [None; 2];
    /// seats.nearest(Cell::new(4, 0), 100, |_, number| number != 4, &mut found);
    /// assert!(found.iter().flatten().map(|seat| seat.value).eq([3, 5]));
    /// ```
    pub fn nearest(
        &self,
        center: P,
        max_radius: u32,
        mut filter: impl FnMut(P, T) -> bool,
        found: &mut [Option<Neighbour<T, P>>],
    ) -> usize {
        found.fill(None);
        let whole = self.clip(Ball { center, radius: max_radius }.bounds());
        let Some(whole) = whole.filter(|_| !found.is_empty()) else { return 0 };

        let rank_to_beat = (u64::from(max_radius).pow(2), u32::MAX);
        let mut best = Best { items: found, len: 0, rank_to_beat };
        let towards = center.code().into();
        let mut walk = Walk::new(whole);
        loop {
            if gap_squared(center, walk.part.corners()) <= best.rank_to_beat.0 {
                let run = self.run_of(walk.part);
                if run.kind == RunKind::Long {
                    walk.descend(towards);
                    continue;
                }
                for index in run.indices {
                    let (cell, value) = self.item(index);
                    let distance_squared = distance_squared(center, cell);
                    let candidate =
                        Neighbour { cell, value, distance_squared, index: index as u32 };
                    if candidate.rank() < best.rank_to_beat {
                        if filter(cell, value) {
                            best.insert(candidate);
                        }
                    } else if run.kind != RunKind::Short {
                        // The rest of this cell's items are as far away, and lose the tie.
                        break;
                    }
                }
            }
            if !walk.advance() {
                return best.len;
            }
        }
    }
}

/// The best items so far, in order.
struct Best<'a, P, T> {
    items: &'a mut [Option<Neighbour<T, P>>],
    len: usize,
    /// The rank that a new item has to beat.
    rank_to_beat: (u64, u32),
}

impl<P: Copy, T: Copy> Best<'_, P, T> {
    fn insert(&mut self, item: Neighbour<T, P>) {
        self.len = self.items.len().min(self.len + 1);
        let mut place = self.len - 1;
        while place > 0 && self.items[place - 1].is_some_and(|it| it.rank() > item.rank()) {
            self.items[place] = self.items[place - 1];
            place -= 1;
        }
        self.items[place] = Some(item);
        if let Some(Some(worst)) = self.items.last() {
            self.rank_to_beat = worst.rank();
        }
    }
}

/// The square of the distance from `from` to the nearest position in the box.
#[inline]
fn gap_squared<P: Position>(from: P, [min, max]: [P; 2]) -> u64 {
    let nearest = |axis| from.coordinate(axis).clamp(min.coordinate(axis), max.coordinate(axis));
    distance_squared(from, P::from_fn(nearest))
}

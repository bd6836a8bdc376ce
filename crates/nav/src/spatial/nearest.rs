//! The items nearest to a cell.

use super::area::{Area, Disc, distance_squared};
use super::quadtree::{Quadtree, RunKind};
use super::walk::Walk;
use crate::geometry::{Cell, Rectangle};

/// An item that [`Quadtree::nearest`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Neighbour<T> {
    /// Where it is.
    pub cell: Cell,
    /// What was stored with it.
    pub value: T,
    /// The square of its distance from the centre of the search.
    pub distance_squared: u64,
    /// Its place in the tree's order, which breaks ties.
    index: u32,
}

impl<T> Neighbour<T> {
    fn rank(&self) -> (u64, u32) {
        (self.distance_squared, self.index)
    }
}

impl<T: Copy> Quadtree<T> {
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
        center: Cell,
        max_radius: u32,
        mut filter: impl FnMut(Cell, T) -> bool,
        found: &mut [Option<Neighbour<T>>],
    ) -> usize {
        found.fill(None);
        let whole = self.clip(Disc { center, radius: max_radius }.bounds());
        let Some(whole) = whole.filter(|_| !found.is_empty()) else { return 0 };

        let rank_to_beat = (u64::from(max_radius).pow(2), u32::MAX);
        let mut best = Best { items: found, len: 0, rank_to_beat };
        let towards = center.morton_code();
        let mut walk = Walk::new(whole);
        loop {
            if gap_squared(center, walk.part.rectangle()) <= best.rank_to_beat.0 {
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
struct Best<'a, T> {
    items: &'a mut [Option<Neighbour<T>>],
    len: usize,
    /// The rank that a new item has to beat.
    rank_to_beat: (u64, u32),
}

impl<T: Copy> Best<'_, T> {
    fn insert(&mut self, item: Neighbour<T>) {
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

/// The square of the distance from `cell` to the nearest cell of the rectangle.
#[inline]
fn gap_squared(cell: Cell, Rectangle { min, max }: Rectangle) -> u64 {
    distance_squared(cell, Cell::new(cell.x.clamp(min.x, max.x), cell.y.clamp(min.y, max.y)))
}

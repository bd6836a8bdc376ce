//! The items nearest to a cell.

use super::Quadtree;
use super::area::{Area, Disc, distance_squared};
use super::morton;
use super::quadtree::{Run, RunKind};
use super::walk::Walk;
use crate::Cell;
use crate::rectangle::Rectangle;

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
    /// `filter`, and returns how many it found. Slots that are left over become `None`.
    ///
    /// The nearest comes first. Ties go by Morton order and then by the order in which the items
    /// were given. `filter` is asked at most once about an item, and only if that item beats one
    /// found so far or there is still room.
    ///
    /// Each find shifts the worse ones along, so this suits up to some hundreds of slots.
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

        let bar = (u64::from(max_radius).pow(2), u32::MAX);
        let mut shortlist = Shortlist { slots: found, len: 0, bar };
        let towards = morton::encode(center);
        let mut walk = Walk::new(whole);
        loop {
            if gap_squared(center, walk.part.rectangle()) <= shortlist.bar.0 {
                let run = self.run_of(walk.part);
                if run.kind == RunKind::Long {
                    walk.descend(towards);
                    continue;
                }
                self.consider(run, center, &mut filter, &mut shortlist);
            }
            if !walk.advance() {
                return shortlist.len;
            }
        }
    }

    fn consider(
        &self,
        run: Run,
        center: Cell,
        filter: &mut impl FnMut(Cell, T) -> bool,
        shortlist: &mut Shortlist<T>,
    ) {
        for index in run.indices {
            let (cell, value) = self.item(index);
            let distance_squared = distance_squared(center, cell);
            let candidate = Neighbour { cell, value, distance_squared, index: index as u32 };
            if candidate.rank() < shortlist.bar {
                if filter(cell, value) {
                    shortlist.insert(candidate);
                }
            } else if run.kind != RunKind::Short {
                // The rest of a pile are as far away, and lose the tie.
                return;
            }
        }
    }
}

/// The best items so far, in order.
struct Shortlist<'a, T> {
    slots: &'a mut [Option<Neighbour<T>>],
    len: usize,
    /// The rank that a newcomer has to beat.
    bar: (u64, u32),
}

impl<T: Copy> Shortlist<'_, T> {
    fn insert(&mut self, newcomer: Neighbour<T>) {
        self.len = self.slots.len().min(self.len + 1);
        let mut place = self.len - 1;
        while place > 0 && self.slots[place - 1].is_some_and(|it| it.rank() > newcomer.rank()) {
            self.slots[place] = self.slots[place - 1];
            place -= 1;
        }
        self.slots[place] = Some(newcomer);
        if let Some(Some(worst)) = self.slots.last() {
            self.bar = worst.rank();
        }
    }
}

/// The square of the distance from `cell` to the nearest cell of the rectangle.
#[inline]
fn gap_squared(cell: Cell, Rectangle { min, max }: Rectangle) -> u64 {
    distance_squared(cell, Cell::new(cell.x.clamp(min.x, max.x), cell.y.clamp(min.y, max.y)))
}

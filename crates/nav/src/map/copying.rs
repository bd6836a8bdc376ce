//! Copying a map, in whole or by catching up.

use super::history::Touched;
use super::nav_map::NavMap;

impl NavMap {
    /// Makes this map equal to `source` by repeating the edits in which they differ, and returns
    /// true. That needs both to be copies of one map, at most 1,024 edits ago. Otherwise it returns
    /// false and changes nothing.
    ///
    /// So a game that keeps a copy of each tick's map can reuse its oldest, at the cost of the edits.
    ///
    /// ```
    /// # use throng_nav::{Cell, Grid, NavMap};
    /// let mut map = NavMap::new(Grid::from_fn(9, 9, |_| true)?);
    /// let mut copy = map.clone();
    /// map.set_open(Cell::new(4, 4), false)?;
    /// assert!(copy.catch_up(&map) && copy == map);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn catch_up(&mut self, source: &Self) -> bool {
        let Some(difference) = self.history.difference(&source.history) else { return false };
        for touched in difference {
            match touched {
                Touched::Cell(cell) => {
                    self.set_open(cell, source.grid().is_open(cell))
                        .and(self.set_cost(cell, source.grid().cost(cell)))
                        .expect("copies are of one size");
                    self.replace_door(cell, source.door(cell));
                }
                Touched::Link(id) => self.replace_link(id, source.link(id).cloned()),
                Touched::Floors => self.building.floors.clone_from(&source.building.floors),
            }
        }
        self.building.link_count = source.building.link_count;
        self.history.clone_from(&source.history);
        true
    }

    /// A number that changes with every edit, and that maps share only if they are equal. Their
    /// [`RegionId`](crate::RegionId)s may still differ.
    ///
    /// It tells a cache whether it is up to date. It differs from run to run, so keep it out of saves
    /// and hashes.
    #[inline]
    pub fn revision(&self) -> u64 {
        self.history.revision
    }
}

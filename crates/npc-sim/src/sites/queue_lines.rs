//! The cells on which the solid agents in a queue stand, one behind the other.
//!
//! Invariant: no cell is in two lines, and each is out of the way.

use std::collections::BTreeMap;

use hashbrown::HashSet;

use crate::prelude::*;

#[derive(Clone, Debug, Default, Hash, Serialize, Deserialize)]
pub(super) struct QueueLines {
    pub(super) by_site: BTreeMap<SiteId, QueueLine>,
    /// The cells of all of them.
    #[serde(skip)]
    pub(super) covered: Unhashed<HashSet<Cell>>,
}

#[derive(Clone, Debug, Hash, Serialize, Deserialize)]
pub(super) struct QueueLine {
    /// Where the site was when the line began.
    pub(super) origin: Cell,
    pub(super) cells: Vec<Cell>,
    /// The direction of the last row, and how many steps that has.
    pub(super) row: (Direction, u16),
    /// How many waited when it last found no way on. It tries again for twice as many.
    pub(super) stuck_at: u32,
}

impl QueueLines {
    pub(super) fn covers(&self, cell: Cell) -> bool {
        self.covered.contains(&cell)
    }

    /// Completes what was loaded, and returns whether it is sound.
    pub(super) fn restore(&mut self, grid: &Grid) -> bool {
        let cells = || self.by_site.values().flat_map(|line| &line.cells);
        *self.covered = cells().copied().collect();
        self.covered.len() == cells().count() && cells().all(|&cell| grid.contains(cell))
    }

    pub(super) fn truncate(&mut self, line: &mut QueueLine, length: usize) {
        if length < line.cells.len() {
            line.cells.drain(length..).for_each(|cell| _ = self.covered.remove(&cell));
            (line.row.1, line.stuck_at) = (0, 0);
        }
    }
}

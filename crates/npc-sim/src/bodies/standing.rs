//! Holding, leaving and taking cells outside traffic, as agents do at the stops of a link.

use super::flood::Flood;
use super::footing::{Footing, State};
use super::mark::{Badge, Cause, Mark, Use};
use super::occupancy::{Occupancy, OccupancyCache};
use crate::prelude::*;

/// The occupancy grid, once the steps of a tick have been settled.
pub(crate) struct Standing<'a> {
    occupancy: &'a mut Occupancy,
    clock: &'a Clock,
}

impl<'a> Standing<'a> {
    pub(crate) fn new(cache: &'a mut OccupancyCache, clock: &'a Clock) -> Self {
        Self { occupancy: &mut cache.grid, clock }
    }

    pub(crate) fn is_free(&self, cell: Cell) -> bool {
        self.occupancy.get(cell) == Mark::FREE
    }

    pub(crate) fn is_held(&self, cell: Cell) -> bool {
        self.occupancy.get(cell).is_held()
    }

    /// The free cell that is nearest to `start` on foot, within `reach` steps.
    pub(crate) fn nearest_free(&self, grid: &Grid, start: Cell, reach: u32) -> Option<Cell> {
        let flood = Flood::within(grid, (start, reach), 1, |cell| self.is_free(cell));
        flood.found.first().copied()
    }

    /// Others queue behind the agent, as behind any walker who is held up, and do not push it.
    pub(crate) fn keep_waiting(&mut self, footing: &mut Footing, facing: Direction) {
        footing.mark = Mark::waiting(facing, Cause::Traffic, 0);
        self.occupancy.set(footing.cell, footing.mark);
    }

    pub(crate) fn leave(&mut self, footing: &mut Footing) {
        self.occupancy.lift(&std::mem::take(footing));
    }

    /// `cell` must be free.
    pub(crate) fn arrive(&mut self, footing: &mut Footing, cell: Cell) {
        let mark = Mark::pausing(self.clock.tick, Badge::NONE);
        *footing = Footing { cell, mark, state: State::Resting };
        self.occupancy.set(cell, mark);
    }
}

impl Footing {
    /// Whether it holds `cell`, and is in no step.
    pub(crate) fn stands_on(&self, cell: Cell) -> bool {
        self.cell == cell
            && self.mark.is_held()
            && self.mark.kind() != Use::Entering
            && self.state != State::Stacked
    }
}

impl OccupancyCache {
    /// False only if, after the last tick, nobody on the grid was on `cell` or passing its corner.
    pub(crate) fn may_be_in_use(&self, cell: Cell) -> bool {
        let may_pass = |side: Direction| {
            let mark = self.grid.get(cell.step(side));
            !side.is_diagonal() && mark.kind() == Use::Entering && mark.direction().is_diagonal()
        };
        !self.grid.is_built()
            || self.grid.get(cell) != Mark::FREE
            || Direction::ALL.into_iter().any(may_pass)
    }
}

//! A search for a cheapest path, by whichever algorithm suits the ground that it meets.

use super::goal::Goal;
use super::jump::JumpSearch;
use super::trace::Trace;
use super::weighted::WeightedSearch;
use super::work::{Budget, Halt};
use crate::geometry::Cell;
use crate::map::NavMap;

/// Every search begins with jumps, so one that stays on even ground pays nothing for the rest of the
/// map. It begins again from cell to cell if its jumps are stopped too often.
#[derive(Clone)]
pub(crate) struct ExactSearch {
    pub jump: JumpSearch,
    pub weighted: WeightedSearch,
    pub is_weighted: bool,
}

impl ExactSearch {
    pub fn with_capacity(node_count: usize) -> Self {
        let jump = JumpSearch::with_capacity(node_count);
        Self { jump, weighted: WeightedSearch::default(), is_weighted: false }
    }

    #[inline]
    pub fn begin(&mut self, map: &NavMap, start: Cell, goal: impl Goal, work: &mut Budget) {
        self.is_weighted = false;
        self.jump.begin(map, start, goal, work);
    }

    /// Goes on until it can trace the way to a goal, and returns that goal and its cost. Since it
    /// began, the map must not have become [plain](NavMap::is_plain) or ceased to be.
    #[inline]
    pub fn run(
        &mut self,
        map: &NavMap,
        (start, goal): (Cell, impl Goal),
        work: &mut Budget,
        trace: &mut Trace,
    ) -> Result<(Cell, u64), Halt> {
        trace.clear();
        if !self.is_weighted {
            match self.jump.run(map, goal, work, trace) {
                Err(Halt::Uneven) => self.weighted.begin(map, start, goal),
                outcome => return outcome,
            }
            self.is_weighted = true;
        }
        self.weighted.run(map, goal, work, trace)
    }

    /// Whether it can go on on `map`.
    pub fn suits(&self, map: &NavMap) -> bool {
        map.is_plain() != (self.is_weighted || self.jump.patience.is_some())
    }
}

//! What happens to agents when cells close.
//!
//! A pass after each batch of edits looks at the cell and the step of every agent. The rest of a
//! path is checked when its agent next completes a step, and searched again only if it is cut.

use super::displacement::Displacement;
use super::walker::Walker;
use crate::agents::Position;
use crate::map::direction_to;
use crate::prelude::*;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.MapEdits")]
pub(crate) struct MapEdits {
    /// Each cell once for every time that it opened or closed since the last tick.
    toggled: Vec<Cell>,
    /// How often any cell has closed. It wraps.
    pub(super) closures: u64,
}

impl MapEdits {
    /// `cell` was not in this state before.
    pub(crate) fn note(&mut self, cell: Cell, is_open: bool) {
        self.toggled.push(cell);
        self.closures = self.closures.wrapping_add((!is_open).into());
    }

    pub(crate) fn clear(&mut self) {
        self.toggled.clear();
    }

    /// The cells that were open in the tick before and are closed now, in reading order.
    fn new_walls(&mut self, grid: &Grid) -> &[Cell] {
        self.toggled.retain(|&cell| !grid.is_open(cell));
        self.toggled.sort_unstable();
        // Two toggles of one cell cancel out.
        let mut count = 0;
        for index in 0..self.toggled.len() {
            if self.toggled[..count].last() == Some(&self.toggled[index]) {
                count -= 1;
            } else {
                self.toggled[count] = self.toggled[index];
                count += 1;
            }
        }
        &self.toggled[..count]
    }
}

/// What a new wall has done to an agent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Upset {
    StepUndone,
    /// It was put on another cell.
    Displaced,
}

/// The cells that have closed since the tick before.
pub(crate) struct NewWalls<'a> {
    grid: &'a Grid,
    changes: &'a Changes,
    displacement: Displacement<'a>,
}

impl<'a> NewWalls<'a> {
    pub(crate) fn new(map: &'a NavMap, changes: &'a Changes, edits: &'a mut MapEdits) -> Self {
        let grid = map.grid();
        Self { grid, changes, displacement: Displacement::new(map, edits.new_walls(grid)) }
    }

    /// Keeps an agent out of them.
    #[inline]
    pub(crate) fn avoid(
        &self,
        position: &mut Position,
        walker: &mut Walker<'_>,
        now: Stamp,
    ) -> Option<Upset> {
        let here = position.0;
        walker.stride.flags.set_needs_check(walker.stride.is_moving() || walker.knows_way());
        if walker.stride.steps > 1 && walker.needs_path.is_enabled() {
            // Its search would start from the end of a leg that may be cut.
            walker.repath(here, now);
        }
        if !self.changes.may_have_closed_near(here) {
            return None;
        }
        if !self.grid.is_open(here) {
            let open = self.displacement.destination(here, walker.stride.flags.last_step());
            walker.relocate(position, open);
            // As if it had walked up to the wall, so that the next one pushes it further the same way.
            walker.stride.flags.set_last_step(Some(direction_to(open, here)));
            Some(Upset::Displaced)
        } else if walker.stride.is_moving() && !self.grid.can_step(here, walker.stride.direction) {
            walker.stand();
            walker.repath(here, now);
            Some(Upset::StepUndone)
        } else {
            None
        }
    }
}

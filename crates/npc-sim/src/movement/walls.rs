//! What happens to a walker when cells close to it.
//!
//! Its way is checked at once if its step or its goal may be cut off, or if it is a ghost nearby.
//! Otherwise that is left to the end of its leg, which for a solid agent is one step. It searches again
//! only if the way is cut.

use super::displacement::Displacement;
use super::journey::Goal;
use super::stride::Stride;
use super::walker::Walker;
use crate::agents::Position;
use crate::map::direction_to;
use crate::prelude::*;

/// Those within so many cells of a new wall notice it at once.
const NOTICE_CELLS: u16 = 32;

#[derive(Resource, Clone, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.MapEdits")]
pub(crate) struct MapEdits {
    /// Each cell once for every time that it opened or closed since the last tick.
    toggled: Vec<Cell>,
    /// The doors that may have an agent in them whom they do not admit.
    #[serde(default)]
    barred: Vec<Cell>,
    /// The agents whose keys have changed.
    #[serde(default)]
    pub(crate) rekeyed: Vec<Entity>,
    /// Whether some cells may no longer lead to each other.
    #[serde(default)]
    has_split: bool,
    /// How often any cell, door or link has closed. It wraps.
    pub(super) closures: u64,
    /// Whether anything closed just before the latest tick.
    #[serde(default)]
    pub(crate) has_just_closed: bool,
}

impl MapEdits {
    /// `cell` was not in this state before.
    pub(crate) fn note(&mut self, cell: Cell, is_open: bool) {
        self.toggled.push(cell);
        self.closures = self.closures.wrapping_add((!is_open).into());
    }

    pub(crate) fn note_barred(&mut self, door: Cell) {
        self.barred.push(door);
    }

    pub(crate) fn note_split(&mut self) {
        (self.has_split, self.closures) = (true, self.closures.wrapping_add(1));
    }

    pub(crate) fn clear(&mut self) {
        self.toggled.clear();
        self.barred.clear();
        self.rekeyed.clear();
        self.has_split = false;
    }

    /// Every cell that may have closed under an agent.
    pub(crate) fn cells(&self) -> impl Iterator<Item = Cell> {
        self.toggled.iter().chain(&self.barred).copied()
    }

    /// The cells that were open in the tick before and are closed now, in reading order.
    pub(crate) fn new_walls(&mut self, grid: &Grid) -> &[Cell] {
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

/// What has closed since the tick before.
pub(crate) struct Closures<'a> {
    map: &'a NavMap,
    changes: Changes,
    pub(crate) has_split: bool,
}

impl<'a> Closures<'a> {
    pub(crate) fn new(map: &'a NavMap, &changes: &Changes, edits: &MapEdits) -> Option<Self> {
        changes.has_closed_cell().then_some(Self { map, changes, has_split: edits.has_split })
    }

    /// Whether the walker must [avoid walls](Walker::avoid_walls) now. If not, it will look ahead when its
    /// leg ends.
    #[inline]
    pub(crate) fn concern(&self, here: Cell, walker: &Walker<'_>) -> bool {
        let view = self.map.view(walker.keys);
        self.is_near(here, walker.stride)
            && !(view.grid().is_open(here) && walker.is_way_open(here, view))
            || self.has_split && walker.is_cut_off(here, view)
    }

    #[inline(always)]
    pub(crate) fn is_near(&self, here: Cell, stride: &Stride) -> bool {
        self.changes.may_have_closed_within(here, NOTICE_CELLS)
            || stride.steps >= NOTICE_CELLS
                && self.changes.may_have_closed_along(here, stride.leg())
    }
}

impl Walker<'_> {
    /// Takes the agent out of a wall, or undoes its step into one, or has it find another way.
    /// `displacement` must be on its view of the map.
    pub(crate) fn avoid_walls(
        &mut self,
        position: &mut Position,
        displacement: &Displacement<'_>,
        now: Stamp,
    ) -> Option<Upset> {
        let (here, view) = (position.0, displacement.map);
        if self.stride.flags.is_on_link() {
            None
        } else if !view.grid().is_open(here) {
            let open = displacement.destination(here, self.stride.flags.last_step());
            self.relocate(position, open);
            // As if it had walked up to the wall, so that the next one pushes it further the same way.
            self.stride.flags.set_last_step(Some(direction_to(open, here)));
            Some(Upset::Displaced)
        } else if self.stride.is_moving() && !view.grid().can_step(here, self.stride.direction) {
            self.stand();
            self.repath(here, now);
            Some(Upset::StepUndone)
        } else {
            if !self.is_way_open(here, view) || self.is_cut_off(here, view) {
                self.repath(here, now);
            }
            None
        }
    }

    /// Whether all that it knows of its way can be walked.
    #[inline]
    pub(super) fn is_way_open(&self, here: Cell, view: &NavMap) -> bool {
        let way = (&*self.stride, &*self.path);
        self.journey.is_way_clear(view.grid(), here, way, self.needs_path.is_enabled())
    }

    /// Whether its next link has closed, or no way leads to its goal.
    fn is_cut_off(&self, here: Cell, view: &NavMap) -> bool {
        let is_closed =
            |exit| !view.grid().is_open(exit) || view.hops().between(self.path.end, exit).is_none();
        match self.journey.goal {
            None => false,
            Some(_) if self.path.link_exit().is_some_and(is_closed) => true,
            // A field knows by itself, and any other site will do.
            Some(Goal::Nearest(_)) => false,
            Some(_) => !view.are_connected(here, self.path.goal),
        }
    }
}

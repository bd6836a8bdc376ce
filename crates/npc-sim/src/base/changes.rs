//! What has changed lately, so that a stage can react once to all of it, and else costs nothing.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, Leg};

#[derive(Resource, Clone, Copy, Debug, Default, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Changes")]
pub(crate) struct Changes {
    /// The corners of a rectangle around the cells that were closed, to some agents or to all.
    closed: Option<(Cell, Cell)>,
    pub(crate) has_opened_cell: bool,
    pub(crate) has_joined_regions: bool,
    /// Or opened the cell of one.
    pub(crate) has_added_site: bool,
    pub(crate) has_moved_or_removed_site: bool,
    pub(crate) has_changed_globals: bool,
    /// In this tick's arbitration. The others are the game's changes since the last tick.
    #[serde(default)]
    pub(crate) has_interrupted_action: bool,
}

impl Changes {
    pub(crate) fn has_closed_cell(&self) -> bool {
        self.closed.is_some()
    }

    /// False only if no cell within a step of `cell` was closed.
    #[inline]
    pub(crate) fn may_have_closed_near(&self, cell: Cell) -> bool {
        self.may_have_closed_within(cell, 1)
    }

    /// False only if no cell within so many `steps` of `cell` was closed.
    #[inline(always)]
    pub(crate) fn may_have_closed_within(&self, cell: Cell, steps: u16) -> bool {
        // With no branch, a loop over many cells is vectorized.
        let is_within = |at: u16, min: u16, max: u16| {
            (min.saturating_sub(steps) <= at) & (at <= max.saturating_add(steps))
        };
        self.closed.is_some_and(|(min, max)| {
            is_within(cell.x, min.x, max.x) & is_within(cell.y, min.y, max.y)
        })
    }

    /// False only if no cell within a step of the rectangle around `leg` was closed.
    #[inline(always)]
    pub(crate) fn may_have_closed_along(&self, start: Cell, leg: Leg) -> bool {
        let end = start.advance(leg.direction, leg.steps);
        let overlaps = |[one, other]: [u16; 2], min: u16, max: u16| {
            (one.min(other) <= max.saturating_add(1)) & (min <= one.max(other).saturating_add(1))
        };
        self.closed.is_some_and(|(min, max)| {
            overlaps([start.x, end.x], min.x, max.x) & overlaps([start.y, end.y], min.y, max.y)
        })
    }

    pub(crate) fn note_closed(&mut self, cell: Cell) {
        let (min, max) = self.closed.unwrap_or((cell, cell));
        self.closed = Some((
            Cell::new(min.x.min(cell.x), min.y.min(cell.y)),
            Cell::new(max.x.max(cell.x), max.y.max(cell.y)),
        ));
    }
}

pub(super) fn forget_changes(mut changes: ResMut<Changes>) {
    *changes = Changes::default();
}

//! Where an agent can stay without being in the way.

use std::collections::VecDeque;

use hashbrown::HashSet;

use super::site::{Site, SiteKind};
use super::table::Sites;
use crate::prelude::*;

/// Clockwise.
pub(super) const SIDES: [Direction; 4] =
    [Direction::East, Direction::South, Direction::West, Direction::North];

/// A gap of up to this many cells is a door or a corridor.
const WIDEST_PASSAGE: u16 = 3;

/// A room of the same width is shorter than this.
const SHORTEST_PASSAGE: u16 = 6;

/// The map, with the sites on it.
#[derive(Clone, Copy)]
pub(crate) struct Floor<'a> {
    pub(crate) map: &'a NavMap,
    pub(crate) sites: &'a Sites,
}

/// How a [`Floor::flood`] goes on from a cell.
pub(super) enum Flow {
    Through,
    Around,
    Stop,
}

impl Floor<'_> {
    /// Whether the cell is open, has no site, and is neither in a passage nor at its mouth.
    pub(super) fn is_out_of_the_way(self, cell: Cell) -> bool {
        self.map.grid().is_open(cell)
            && !self.is_passage(cell)
            && !SIDES.into_iter().any(|side| self.is_passage(cell.step(side)))
            && !self.sites.is_any_on(cell, |_| true)
    }

    /// Whether the cell is in a door or a corridor, or at the end of a link.
    pub(super) fn is_passage(self, cell: Cell) -> bool {
        if !self.map.grid().is_open(cell) {
            return false;
        }
        if self.map.door(cell).is_some() || self.map.hops().touches(cell) {
            return true;
        }
        let [east, south, west, north] = SIDES.map(|side| self.room_towards(cell, side));
        let (wide, high) = (west + 1 + east, north + 1 + south);
        let (across, along) = (wide.min(high), wide.max(high));
        across < WIDEST_PASSAGE || across == WIDEST_PASSAGE && along >= SHORTEST_PASSAGE
    }

    /// Whether there is a seat or an object, whose user would have to be walked around.
    pub(super) fn has_furniture(self, cell: Cell) -> bool {
        self.sites.is_any_on(cell, is_furniture)
    }

    /// Shows `visit` the cells around `from` by rising number of steps, in a fixed order.
    pub(super) fn flood(self, from: Cell, mut visit: impl FnMut(Cell, u16) -> Flow) {
        let (mut seen, mut pending) = (HashSet::new(), VecDeque::from([(from, 1u16)]));
        seen.insert(from);
        while let Some((cell, steps)) = pending.pop_front() {
            for direction in Direction::ALL {
                let next = cell.step(direction);
                if self.map.grid().can_step(cell, direction) && seen.insert(next) {
                    match visit(next, steps) {
                        Flow::Through => pending.push_back((next, steps.saturating_add(1))),
                        Flow::Around => {}
                        Flow::Stop => return,
                    }
                }
            }
        }
    }

    /// The open cells up to the next wall. The edge of the map confines less, and counts as one more.
    fn room_towards(self, cell: Cell, side: Direction) -> u16 {
        let grid = self.map.grid();
        let end = (1..SHORTEST_PASSAGE).find(|&steps| !grid.is_open(cell.advance(side, steps)));
        end.map_or(SHORTEST_PASSAGE, |end| end - u16::from(grid.contains(cell.advance(side, end))))
    }
}

pub(super) fn is_furniture(site: &Site) -> bool {
    !matches!(site.kind, SiteKind::PLACE | SiteKind::EXIT)
}

/// How far `to` is to the east and to the south of `from`.
pub(super) fn offset(from: Cell, to: Cell) -> (i32, i32) {
    (i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y))
}

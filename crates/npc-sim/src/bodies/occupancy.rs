//! The occupancy grid: who holds each cell.
//!
//! Invariant: between two ticks it follows from the agents' footings. A cell has its holder's mark, or
//! else that of an agent who is leaving it. So it is in no snapshot or save, and is built anew after
//! either.

use std::hint::black_box;
use std::ops::Range;

use super::footing::Footing;
use super::mark::{Mark, Use};
use crate::prelude::*;

#[derive(Default)]
pub(super) struct Occupancy {
    /// Plain numbers, so that the system gives zeroed pages only where agents come.
    marks: Vec<u32>,
    width: u16,
}

/// Some rows of the grid. Outside them every cell reads as free.
pub(super) struct Rows<'a> {
    marks: &'a mut [u32],
    width: u16,
    top: u16,
}

/// The index of `cell` in rows that begin at `top`. It is out of range for a cell outside them.
#[inline(always)]
fn index(cell: Cell, width: u16, top: u16) -> usize {
    let row = usize::from(cell.y.wrapping_sub(top));
    if cell.x < width { row * usize::from(width) + usize::from(cell.x) } else { usize::MAX }
}

impl Occupancy {
    pub(super) fn is_built(&self) -> bool {
        !self.marks.is_empty()
    }

    pub(super) fn build(grid: &Grid, footings: impl Iterator<Item = Footing>) -> Self {
        let (width, height) = (grid.width(), grid.height());
        let mut occupancy =
            Self { marks: vec![0; usize::from(width) * usize::from(height)], width };
        for footing in footings.filter(|footing| footing.mark != Mark::FREE) {
            occupancy.set(footing.cell, footing.mark);
            if let Some(origin) = footing.origin().filter(|&it| occupancy.get(it) == Mark::FREE) {
                occupancy.set(origin, footing.mark.left_behind());
            }
        }
        occupancy
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> Mark {
        Mark(self.marks.get(index(cell, self.width, 0)).copied().unwrap_or(0))
    }

    pub(super) fn set(&mut self, cell: Cell, mark: Mark) {
        self.marks[index(cell, self.width, 0)] = mark.0;
    }

    /// Takes an agent off the grid.
    pub(super) fn lift(&mut self, footing: &Footing) {
        if footing.mark == Mark::FREE || self.get(footing.cell) != footing.mark {
            return;
        }
        let is_leaving = |&step: &Direction| {
            let mark = self.get(footing.cell.step(step));
            mark.kind() == Use::Entering && mark.direction() == step
        };
        let leaver = Direction::ALL.into_iter().find(is_leaving);
        let left = leaver.map(|step| self.get(footing.cell.step(step)).left_behind());
        self.set(footing.cell, left.unwrap_or(Mark::FREE));
        if let Some(origin) = footing.origin()
            && self.get(origin) == footing.mark.left_behind()
        {
            self.set(origin, Mark::FREE);
        }
    }

    /// Lends out ranges of rows, which must ascend and not overlap.
    pub(super) fn split(
        &mut self,
        ranges: impl Iterator<Item = Range<u16>>,
    ) -> impl Iterator<Item = Rows<'_>> {
        let (mut rest, mut end, width) = (&mut self.marks[..], 0, self.width);
        ranges.map(move |range| {
            let cells = |rows: u16| usize::from(rows) * usize::from(width);
            let wanted = &mut std::mem::take(&mut rest)[cells(range.start - end)..];
            let marks;
            ((marks, rest), end) = (wanted.split_at_mut(cells(range.end - range.start)), range.end);
            Rows { marks, width, top: range.start }
        })
    }
}

impl Rows<'_> {
    /// Reads all the rows into the cache if `turns` will visit most of them. In order, that takes a
    /// fraction of the time that each turn would wait for its own cells.
    pub(super) fn warm_for(&self, turns: usize) {
        const MARKS_PER_LINE: usize = 16;
        const LINES_PER_TURN: usize = 8;
        if self.marks.len() < turns * LINES_PER_TURN * MARKS_PER_LINE {
            black_box(self.marks.iter().step_by(MARKS_PER_LINE).fold(0, |all, it| all | it));
        }
    }

    #[inline(always)]
    pub(super) fn get(&self, cell: Cell) -> Mark {
        Mark(self.marks.get(index(cell, self.width, self.top)).copied().unwrap_or(0))
    }

    #[inline(always)]
    pub(super) fn set(&mut self, cell: Cell, mark: Mark) {
        self.marks[index(cell, self.width, self.top)] = mark.0;
    }
}

/// It holds the grid for the world. A copy is not built.
#[derive(Resource, Default, derive_more::Debug, Hash, Serialize, Deserialize)]
#[resource(name = "npc.Occupancy")]
#[debug("OccupancyCache")]
pub(crate) struct OccupancyCache {
    #[serde(skip)]
    pub(super) grid: Unhashed<Occupancy>,
}

impl Clone for OccupancyCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

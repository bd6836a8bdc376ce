//! A flood fill that can be paused, and that goes a run at a time.
//!
//! It takes the runs nearest to an edit first, so that two floods from the sides of a new wall
//! meet after exploring little more than the way round it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::run::Run;
use crate::geometry::Cell;
use crate::grid::{Grid, runs};

/// Scratch memory, allocated by its first use.
#[derive(Default)]
pub(super) struct Flood {
    center: Cell,
    /// A bit for each cell of `reached`.
    marks: Vec<u64>,
    pub reached: Vec<Run>,
    /// Steps from `center`, and index into `reached`.
    queue: BinaryHeap<Reverse<(u16, u32)>>,
}

/// A copy of a map needs none of the scratch memory.
impl Clone for Flood {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Flood {
    /// Starts again from the open cell `start`, preferring what is near `center`.
    pub fn restart(&mut self, grid: &Grid, start: Cell, center: Cell) {
        if self.marks.is_empty() {
            self.marks = vec![0; grid.rows.words_per_line * usize::from(grid.height())];
        }
        for run in self.reached.drain(..) {
            self.marks[word_index(grid, run)] = 0;
        }
        self.queue.clear();
        self.center = center;
        self.reach(grid, Run::single(start));
    }

    /// Spreads from one run and returns it, or `None` once the whole region is reached.
    pub fn spread(&mut self, grid: &Grid) -> Option<Run> {
        let Reverse((_, index)) = self.queue.pop()?;
        let run = self.reached[index as usize];
        if run.y > 0 {
            self.reach(grid, Run { y: run.y - 1, ..run });
        }
        if run.y + 1 < grid.height() {
            self.reach(grid, Run { y: run.y + 1, ..run });
        }
        if run.bits & 1 == 1 && run.index > 0 {
            self.reach(grid, Run { index: run.index - 1, bits: 1 << 63, ..run });
        }
        if run.bits >> 63 == 1 && usize::from(run.index) + 1 < grid.rows.words_per_line {
            self.reach(grid, Run { index: run.index + 1, bits: 1, ..run });
        }
        Some(run)
    }

    pub fn has_reached(&self, grid: &Grid, run: Run) -> bool {
        self.marks[word_index(grid, run)] & run.bits != 0
    }

    /// Adds the open runs that overlap `touched`.
    fn reach(&mut self, grid: &Grid, touched: Run) {
        let marks = &mut self.marks[word_index(grid, touched)];
        for bits in runs(touched.word(grid) & !*marks).filter(|bits| bits & touched.bits != 0) {
            let run = Run { bits, ..touched };
            *marks |= bits;
            self.queue.push(Reverse((run.steps_from(self.center), self.reached.len() as u32)));
            self.reached.push(run);
        }
    }
}

fn word_index(grid: &Grid, run: Run) -> usize {
    usize::from(run.y) * grid.rows.words_per_line + usize::from(run.index)
}

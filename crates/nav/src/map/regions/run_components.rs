//! Union-find over the runs of open cells in each word of each row.
//!
//! Invariant: runs are numbered in reading order, and no run's parent comes after it.

use crate::grid::{Grid, runs};

pub(super) struct RunComponents {
    parents: Vec<u32>,
}

/// A word of a row, and the number of its first run.
#[derive(Clone, Copy, Default)]
struct NumberedWord {
    bits: u64,
    first_run: u32,
}

impl RunComponents {
    /// The component of every run. Components are numbered in order of first appearance.
    pub fn label(grid: &Grid) -> Vec<u32> {
        let mut components = Self { parents: Vec::new() };
        let mut row_above = vec![NumberedWord::default(); grid.rows().words_per_line()];
        for y in 0..grid.height() {
            let mut left = NumberedWord::default();
            for (bits, above) in grid.rows().words(y.into()).zip(&mut row_above) {
                let word = components.add(bits);
                if left.bits >> 63 & bits == 1 {
                    components.join(left.run_at(63), word.run_at(0));
                }
                for bit in runs(bits & above.bits).map(u64::trailing_zeros) {
                    components.join(above.run_at(bit), word.run_at(bit));
                }
                (left, *above) = (word, word);
            }
        }
        components.into_labels()
    }

    fn add(&mut self, bits: u64) -> NumberedWord {
        let first_run = self.parents.len() as u32;
        self.parents.extend((first_run..).take(runs(bits).count()));
        NumberedWord { bits, first_run }
    }

    fn join(&mut self, first: u32, second: u32) {
        let (first, second) = (self.root(first), self.root(second));
        self.parents[first.max(second) as usize] = first.min(second);
    }

    fn root(&mut self, mut run: u32) -> u32 {
        while self.parents[run as usize] != run {
            let grandparent = self.parents[self.parents[run as usize] as usize];
            self.parents[run as usize] = grandparent;
            run = grandparent;
        }
        run
    }

    /// Works in place: a parent comes before its children, so it already holds its label.
    fn into_labels(self) -> Vec<u32> {
        let mut labels = self.parents;
        let mut count = 0;
        for run in 0..labels.len() {
            let parent = labels[run] as usize;
            if parent == run {
                labels[run] = count;
                count += 1;
            } else {
                labels[run] = labels[parent];
            }
        }
        labels
    }
}

impl NumberedWord {
    /// The number of the run that holds `bit`, which must be set.
    fn run_at(self, bit: u32) -> u32 {
        let starts = self.bits & !(self.bits << 1);
        self.first_run + (starts << (63 - bit)).count_ones() - 1
    }
}

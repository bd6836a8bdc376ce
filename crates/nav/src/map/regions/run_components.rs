//! Union-find over the runs of open cells in each word of each row.
//!
//! Invariant: runs are numbered in reading order, and no run's parent comes after it.

use crate::grid::{Grid, runs};

/// A word of a row, and the number of its first run.
#[derive(Clone, Copy, Default)]
struct NumberedWord {
    bits: u64,
    first_run: u32,
}

/// The component of every run. Components are numbered in order of first appearance.
pub(super) fn label_runs(grid: &Grid) -> Vec<u32> {
    let mut parents = Vec::new();
    let mut row_above = vec![NumberedWord::default(); grid.rows.words_per_line];
    for y in 0..grid.height() {
        let mut left = NumberedWord::default();
        for (bits, above) in grid.rows.words(y.into()).zip(&mut row_above) {
            let word = NumberedWord { bits, first_run: parents.len() as u32 };
            parents.extend((word.first_run..).take(runs(bits).count()));
            if left.bits >> 63 & bits == 1 {
                join(&mut parents, left.run_at(63), word.run_at(0));
            }
            for bit in runs(bits & above.bits).map(u64::trailing_zeros) {
                join(&mut parents, above.run_at(bit), word.run_at(bit));
            }
            (left, *above) = (word, word);
        }
    }
    // In place: a parent comes before its children, so it already holds its label.
    let (mut labels, mut count) = (parents, 0);
    for run in 0..labels.len() {
        let parent = labels[run] as usize;
        labels[run] = if parent == run { count } else { labels[parent] };
        count += u32::from(parent == run);
    }
    labels
}

pub(crate) fn join(parents: &mut [u32], first: u32, second: u32) {
    let (first, second) = (root(parents, first), root(parents, second));
    parents[first.max(second) as usize] = first.min(second);
}

pub(crate) fn root(parents: &mut [u32], mut run: u32) -> u32 {
    while parents[run as usize] != run {
        let grandparent = parents[parents[run as usize] as usize];
        parents[run as usize] = grandparent;
        run = grandparent;
    }
    run
}

impl NumberedWord {
    /// The number of the run that holds `bit`, which must be set.
    fn run_at(self, bit: u32) -> u32 {
        let starts = self.bits & !(self.bits << 1);
        self.first_run + (starts << (63 - bit)).count_ones() - 1
    }
}

//! The number of open cells in each row, as a Fenwick tree: an edit and a look-up by rank each
//! take a step per bit of the height.

use crate::grid::Grid;

#[derive(Clone)]
pub(crate) struct RowCounts {
    /// Entry `y` sums the rows from `y & (y + 1)` to `y`.
    sums: Vec<u32>,
    pub total: u32,
}

impl RowCounts {
    pub fn new(grid: &Grid) -> Self {
        let mut counts = Self { sums: vec![0; grid.height().into()], total: 0 };
        for y in 0..grid.height() {
            counts.add(y, grid.rows.words(y.into()).map(u64::count_ones).sum::<u32>() as i32);
        }
        counts
    }

    pub fn add(&mut self, y: u16, change: i32) {
        self.total = self.total.wrapping_add_signed(change);
        let mut entry = usize::from(y);
        while let Some(sum) = self.sums.get_mut(entry) {
            *sum = sum.wrapping_add_signed(change);
            entry |= entry + 1;
        }
    }

    /// The row of the open cell at `rank` in reading order, and its rank within that row.
    pub fn locate(&self, mut rank: u32) -> Option<(usize, u32)> {
        let mut y = 0;
        for rows in (0..=self.sums.len().ilog2()).rev().map(|bit| 1 << bit) {
            if let Some(&sum) = self.sums.get(y + rows - 1).filter(|&&sum| sum <= rank) {
                rank -= sum;
                y += rows;
            }
        }
        (y < self.sums.len()).then_some((y, rank))
    }
}

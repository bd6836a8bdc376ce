//! The open cell nearest to any other.

use super::cells::Grid;
use crate::geometry::{Cell, STRAIGHT_COST};

impl Grid {
    /// The open cell with the least [`Cell::octile_cost`] from `cell`, straight through walls,
    /// and the first in reading order of several. `None` if the whole grid is blocked.
    ///
    /// `cell` may be open, blocked or off the grid. The time follows the distance.
    ///
    /// ```
    /// # use throng_nav::{Cell, Grid};
    /// let grid = Grid::from_fn(9, 9, |cell| cell.x == 1 || cell.x == 8)?;
    /// assert_eq!(grid.nearest_open(Cell::new(4, 6)), Some(Cell::new(1, 6)));
    /// # Ok::<(), throng_nav::SizeError>(())
    /// ```
    pub fn nearest_open(&self, cell: Cell) -> Option<Cell> {
        let mut reach = 1u16;
        loop {
            let rows =
                cell.y.saturating_sub(reach)..=cell.y.saturating_add(reach).min(self.height() - 1);
            let nearest = rows
                .flat_map(|y| self.nearest_in_row(Cell::new(cell.x, y), reach))
                .min_by_key(|&open| (cell.octile_cost(open), open));
            // Whatever was not looked at is more than `reach` steps away.
            let is_certain = |open| cell.octile_cost(open) <= u32::from(reach) * STRAIGHT_COST;
            if nearest.is_some_and(is_certain) || reach == u16::MAX {
                return nearest;
            }
            reach = reach.saturating_mul(2);
        }
    }

    /// In each word of the row within `reach`, the nearest open cell on either side of `cell`.
    fn nearest_in_row(&self, Cell { x, y }: Cell, reach: u16) -> impl Iterator<Item = Cell> {
        let last = x.saturating_add(reach).min(self.width() - 1);
        (x.saturating_sub(reach) / 64..=last / 64).flat_map(move |index| {
            let word = self.rows.word(y.into(), index.into());
            let east = word & u64::MAX.unbounded_shl(x.saturating_sub(index * 64).into());
            let bits = [(word ^ east).checked_ilog2(), (east != 0).then(|| east.trailing_zeros())];
            bits.into_iter().flatten().map(move |bit| Cell::new(index * 64 + bit as u16, y))
        })
    }
}

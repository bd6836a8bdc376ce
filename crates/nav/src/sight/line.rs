//! The line between the centres of two cells.

use std::cmp::Ordering;

use crate::geometry::Cell;

/// Whether nothing hides `to` from `from`. The answer is the same both ways.
///
/// The line between their centres must cross only clear cells. It may touch the corners of walls on
/// one side, but not on both, so a diagonal wall has no gaps. The two cells themselves need not be
/// clear: a wall can be seen.
///
/// ```
/// use throng_nav::{Cell, line_of_sight, parse_grid};
///
/// let grid = parse_grid(b".#.\n...", "yard")?;
/// let is_clear = |cell| grid.is_open(cell);
/// assert!(!line_of_sight(Cell::new(0, 0), Cell::new(2, 0), is_clear));
/// assert!(line_of_sight(Cell::new(0, 1), Cell::new(2, 1), is_clear));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn line_of_sight(from: Cell, to: Cell, is_clear: impl Fn(Cell) -> bool) -> bool {
    let [width, height] = [from.x.abs_diff(to.x), from.y.abs_diff(to.y)].map(u64::from);
    let towards = |at: u16, end: u16| if end < at { at - 1 } else { at + 1 };
    let (mut cell, mut touched) = (from, [false; 2]);
    while cell != to {
        let next_column = || Cell::new(towards(cell.x, to.x), cell.y);
        let next_row = || Cell::new(cell.x, towards(cell.y, to.y));
        let [x, y] = [from.x.abs_diff(cell.x), from.y.abs_diff(cell.y)].map(u64::from);
        // Which of the cell's two far edges the line reaches first.
        cell = match ((2 * x + 1) * height).cmp(&((2 * y + 1) * width)) {
            Ordering::Less => next_column(),
            Ordering::Greater => next_row(),
            Ordering::Equal => {
                touched[0] |= !is_clear(next_column());
                touched[1] |= !is_clear(next_row());
                Cell::new(next_column().x, next_row().y)
            }
        };
        if touched == [true; 2] || cell != to && !is_clear(cell) {
            return false;
        }
    }
    true
}

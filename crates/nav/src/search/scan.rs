//! Finding the next corner or wall along a row or column, a window of bits at a time.
//!
//! A corner is an open cell whose neighbour to one side is open, while the cell behind that
//! neighbour is blocked. An optimal path leaves a straight line nowhere else.

use crate::Grid;
use crate::bit_lines::{BitLines, WINDOW_REACH};

/// Where a scan ended.
#[derive(Clone, Copy)]
pub(super) struct Stop {
    /// The steps to the last open cell that the scan covered.
    pub steps: usize,
    pub is_corner: bool,
    /// How many windows it looked at.
    pub windows: u64,
}

/// Scans from the open cell at `position`, and gives up some time after `reach` steps.
#[inline(always)]
pub(super) fn scan(lines: &BitLines, position: usize, upwards: bool, reach: usize) -> Stop {
    const AHEAD: u64 = ((1 << WINDOW_REACH) - 1) << 1;
    let (mut steps, mut windows) = (0, 0);
    loop {
        windows += 1;
        // Lines are whole words apart, so one shift aligns what is found in all three.
        let (to_corner, to_wall) = if upwards {
            let here = position + steps;
            let [line, left, right] = lines.load_with_sides(here / 8);
            let corners = left & !(left << 1) | right & !(right << 1);
            let distance = |bits: u64| (bits >> (here % 8) & AHEAD).trailing_zeros();
            (distance(corners), distance(!line))
        } else {
            let here = position - steps;
            let [line, left, right] = lines.load_with_sides(here / 8 - 7);
            let corners = left & !(left >> 1) | right & !(right >> 1);
            let distance =
                |bits: u64| (bits << (7 - here % 8) & AHEAD.reverse_bits()).leading_zeros();
            (distance(corners), distance(!line))
        };
        let is_corner = to_corner < to_wall;
        let open_steps = to_corner.min(to_wall - 1) as usize;
        if open_steps <= WINDOW_REACH {
            steps += open_steps;
            return Stop { steps, is_corner, windows };
        }
        steps += WINDOW_REACH;
        if steps > reach {
            return Stop { steps, is_corner, windows };
        }
    }
}

/// The number of cells that are a corner for a scan in some direction.
pub(super) fn corner_count(grid: &Grid) -> usize {
    let rows = grid.rows();
    let mut count = 0;
    for y in 0..usize::from(grid.height()) {
        // Half a word at a time, so that a window also holds the cells on both sides.
        for x in (0..usize::from(grid.width())).step_by(32) {
            let west = rows.position(y, x) - 1;
            let row = rows.window_from(west);
            let corners_towards = |other_row| {
                let other = rows.window_from(other_row);
                let behind_side = row & !other;
                (row & other) >> 1 & (behind_side | behind_side >> 2)
            };
            let corners =
                corners_towards(west - rows.stride()) | corners_towards(west + rows.stride());
            count += (corners as u32).count_ones() as usize;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;
    use crate::{Cell, Direction};

    #[test]
    fn the_corner_count_is_the_number_of_cells_where_scans_stop() {
        let is_open = |Cell { x, y }| (x * x + 7 * y * y + x * y) % 11 > 1;
        let grid = Grid::from_fn(97, 66, is_open).unwrap();
        let mut corners = HashSet::new();
        let cells = (0..66).flat_map(|y| (0..97).map(move |x| Cell::new(x, y)));
        for cell in cells.filter(|&cell| is_open(cell)) {
            let row = (grid.rows(), grid.row_position(cell));
            let column = (grid.columns(), grid.column_position(cell));
            for ((lines, position), upwards, direction) in [
                (row, true, Direction::East),
                (row, false, Direction::West),
                (column, true, Direction::South),
                (column, false, Direction::North),
            ] {
                let stop = scan(lines, position, upwards, usize::MAX);
                if stop.is_corner {
                    corners.insert(cell.advance(direction, stop.steps as u16));
                }
            }
        }
        assert!(corners.len() > 1000);
        assert_eq!(corner_count(&grid), corners.len());
    }
}

//! Finding the next jump point or wall along a row or column, a window of bits at a time.
//!
//! A jump point is an open cell whose neighbour to one side is open, while the cell behind that
//! neighbour is blocked. On plain ground an optimal path leaves a straight line nowhere else. With
//! costs or links, the map's stops are jump points too.

use crate::geometry::{Cell, Direction};
use crate::grid::{Grid, LineReader, WINDOW_REACH};
use crate::map::NavMap;

/// Where a scan ended.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    /// The steps to the last open cell that the scan covered.
    pub steps: usize,
    pub is_jump_point: bool,
    /// How many windows it looked at.
    pub windows: u64,
}

/// An open cell and a straight direction, as a position among the grid's rows or columns.
#[derive(Clone, Copy)]
pub(crate) struct Ray<'a, const HAS_STOPS: bool> {
    pub direction: Direction,
    lines: LineReader<'a>,
    stops: LineReader<'a>,
    position: usize,
}

impl<'a, const HAS_STOPS: bool> Ray<'a, HAS_STOPS> {
    #[inline(always)]
    pub fn new(map: &'a NavMap, from: Cell, direction: Direction) -> Self {
        let (grid, stops) = (map.grid(), map.stops());
        let (lines, stops, position) = match direction.offset() {
            (_, 0) => (&grid.rows, &stops.rows, grid.row_position(from)),
            _ => (&grid.columns, &stops.columns, grid.column_position(from)),
        };
        Self { direction, lines: lines.reader(), stops: stops.reader(), position }
    }

    /// Moves its cell by one step.
    #[inline(always)]
    pub fn shift(&mut self, step: Direction) {
        let (dx, dy) = step.offset();
        let (along, across) = if self.direction.offset().1 == 0 { (dx, dy) } else { (dy, dx) };
        let bits = isize::from(along) + isize::from(across) * self.lines.stride() as isize;
        self.position = self.position.wrapping_add_signed(bits);
    }

    /// Scans from its cell, and gives up some time after `reach` steps.
    #[inline(always)]
    pub fn scan(self, reach: usize) -> Stop {
        const AHEAD: u64 = ((1 << WINDOW_REACH) - 1) << 1;
        let Self { direction, lines, stops, position } = self;
        let marked = |first| if HAS_STOPS { stops.load(first) } else { 0 };
        let (dx, dy) = direction.offset();
        let (mut steps, mut windows) = (0, 0);
        loop {
            windows += 1;
            // Lines are whole words apart, so one shift aligns what is found in all three.
            let (to_stop, is_jump_point) = if dx + dy > 0 {
                let here = position + steps;
                let [line, left, right] = lines.load_with_sides(here / 8);
                let stops = !line | left & !(left << 1) | right & !(right << 1) | marked(here / 8);
                let to_stop = (stops >> (here % 8) & AHEAD | 1 << 63).trailing_zeros() as usize;
                (to_stop, line >> ((here % 8 + to_stop) % 64) & 1 == 1)
            } else {
                let here = position - steps;
                let [line, left, right] = lines.load_with_sides(here / 8 - 7);
                let stops =
                    !line | left & !(left >> 1) | right & !(right >> 1) | marked(here / 8 - 7);
                let shift = 7 - here % 8;
                let to_stop = (stops << shift & AHEAD.reverse_bits() | 1).leading_zeros() as usize;
                (to_stop, line << ((shift + to_stop) % 64) >> 63 == 1)
            };
            if to_stop <= WINDOW_REACH {
                let steps = steps + to_stop - usize::from(!is_jump_point);
                return Stop { steps, is_jump_point, windows };
            }
            steps += WINDOW_REACH;
            if steps > reach {
                return Stop { steps, is_jump_point: false, windows };
            }
        }
    }
}

/// The number of cells that are a jump point for a scan in some direction.
pub(crate) fn jump_point_count(grid: &Grid) -> usize {
    let rows = &grid.rows;
    let mut count = 0;
    for y in 0..usize::from(grid.height()) {
        // Half a word at a time, so that a window also holds the cells on both sides.
        for x in (0..usize::from(grid.width())).step_by(32) {
            let west = rows.position(y, x) - 1;
            let row = rows.window_from(west);
            let points_towards = |other_row| {
                let other = rows.window_from(other_row);
                let behind_side = row & !other;
                (row & other) >> 1 & (behind_side | behind_side >> 2)
            };
            let points =
                points_towards(west - rows.stride()) | points_towards(west + rows.stride());
            count += (points as u32).count_ones() as usize;
        }
    }
    count
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_jump_point_count_is_the_number_of_cells_where_scans_stop() {
        let is_open = |Cell { x, y }| (x * x + 7 * y * y + x * y) % 11 > 1;
        let grid = Grid::from_fn(97, 66, is_open).unwrap();
        let map = NavMap::new(grid.clone());
        let mut points = HashSet::new();
        let cells = (0..66).flat_map(|y| (0..97).map(move |x| Cell::new(x, y)));
        for cell in cells.filter(|&cell| is_open(cell)) {
            for direction in Direction::ALL.into_iter().filter(|it| !it.is_diagonal()) {
                let stop = Ray::<false>::new(&map, cell, direction).scan(usize::MAX);
                if stop.is_jump_point {
                    points.insert(cell.advance(direction, stop.steps as u16));
                }
            }
        }
        assert!(points.len() > 1000);
        assert_eq!(jump_point_count(&grid), points.len());
    }
}

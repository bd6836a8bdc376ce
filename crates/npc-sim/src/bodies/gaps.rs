//! Gaps in walls, which those who stand had better keep free.

use crate::prelude::*;

/// A wider opening is no gap.
const MOST_WIDTH: usize = 3;

/// The straight direction in which a step leads out of a gap, if it does.
pub(super) fn way_out(grid: &Grid, from: Cell, step: Direction) -> Option<Direction> {
    let parts = if step.is_diagonal() { &[1, -1][..] } else { &[0] };
    let mut ways = parts.iter().map(|&eighths| step.turned(eighths));
    ways.find(|&way| is_in_gap(grid, from, way) && !is_in_gap(grid, from.step(way), way))
}

fn is_in_gap(grid: &Grid, cell: Cell, way: Direction) -> bool {
    let open_on = |side| {
        let cells = (1..=MOST_WIDTH as u16).map(|steps| cell.advance(way.turned(side), steps));
        cells.take_while(|&it| grid.is_open(it)).count()
    };
    open_on(2) + open_on(-2) < MOST_WIDTH
}

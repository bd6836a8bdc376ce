//! What a search leads to: one cell, or any of several.

use crate::geometry::{Cell, Direction, STRAIGHT_COST};
use crate::grid::Grid;

/// Up to this many goals, an estimate measures the way to each.
const FEW: usize = 8;

pub(crate) trait Goal: Copy {
    /// The work of [`Goal::steps_along`], in eighths of a unit.
    const LOOK_UP: u64;

    fn contains(self, cell: Cell) -> bool;

    /// A lower bound on the cost from `cell`, which no step lowers by more than it costs.
    fn estimate(self, cell: Cell) -> u32;

    /// The steps to the first goal beyond `from` in a straight direction, if at most `reach`.
    fn steps_along(self, from: Cell, direction: Direction, reach: usize) -> Option<u16>;

    /// The least that the terrain adds to the last step.
    fn entry_cost(self, grid: &Grid) -> u32;
}

impl Goal for Cell {
    const LOOK_UP: u64 = 0;

    #[inline(always)]
    fn contains(self, cell: Cell) -> bool {
        self == cell
    }

    #[inline(always)]
    fn estimate(self, cell: Cell) -> u32 {
        cell.octile_cost(self)
    }

    #[inline(always)]
    fn steps_along(self, from: Cell, direction: Direction, reach: usize) -> Option<u16> {
        let (dx, dy) = direction.offset();
        let is_in_line = if dy == 0 { self.y == from.y } else { self.x == from.x };
        if !is_in_line {
            return None;
        }
        let steps = i32::from(dx) * (i32::from(self.x) - i32::from(from.x))
            + i32::from(dy) * (i32::from(self.y) - i32::from(from.y));
        (1..=reach as i32).contains(&steps).then_some(steps as u16)
    }

    fn entry_cost(self, grid: &Grid) -> u32 {
        u32::from(grid.cost(self).get() - 1) * STRAIGHT_COST
    }
}

#[derive(Clone, Default)]
pub(crate) struct GoalSet {
    /// In reading order, without repeats.
    by_row: Vec<Cell>,
    /// The same with x and y exchanged.
    by_column: Vec<Cell>,
    /// The corners of the rectangle around them.
    min: Cell,
    max: Cell,
}

impl GoalSet {
    pub fn fill(&mut self, cells: impl IntoIterator<Item = Cell>) {
        let Self { by_row, by_column, .. } = self;
        by_row.clear();
        by_row.extend(cells);
        by_row.sort_unstable();
        by_row.dedup();
        by_column.clear();
        by_column.extend(by_row.iter().copied().map(transposed));
        by_column.sort_unstable();
        let corner = |column: Option<&Cell>, row: Option<&Cell>| Some(Cell::new(column?.y, row?.y));
        self.min = corner(by_column.first(), by_row.first()).unwrap_or_default();
        self.max = corner(by_column.last(), by_row.last()).unwrap_or_default();
    }

    pub fn cells(&self) -> &[Cell] {
        &self.by_row
    }
}

impl Goal for &GoalSet {
    const LOOK_UP: u64 = 4;

    #[inline]
    fn contains(self, cell: Cell) -> bool {
        self.by_row.binary_search(&cell).is_ok()
    }

    #[inline]
    fn estimate(self, cell: Cell) -> u32 {
        if self.by_row.len() <= FEW {
            return self.by_row.iter().map(|&goal| cell.octile_cost(goal)).min().unwrap_or(0);
        }
        let (min, max) = (self.min, self.max);
        cell.octile_cost(Cell::new(cell.x.clamp(min.x, max.x), cell.y.clamp(min.y, max.y)))
    }

    #[inline]
    fn steps_along(self, from: Cell, direction: Direction, reach: usize) -> Option<u16> {
        let (dx, dy) = direction.offset();
        let (cells, from) =
            if dy == 0 { (&self.by_row, from) } else { (&self.by_column, transposed(from)) };
        let next = if dx + dy > 0 {
            cells.get(cells.partition_point(|&cell| cell <= from))
        } else {
            cells[..cells.partition_point(|&cell| cell < from)].last()
        };
        let steps = next.filter(|next| next.y == from.y)?.x.abs_diff(from.x);
        (usize::from(steps) <= reach).then_some(steps)
    }

    fn entry_cost(self, grid: &Grid) -> u32 {
        self.by_row.iter().map(|goal| goal.entry_cost(grid)).min().unwrap_or(0)
    }
}

fn transposed(cell: Cell) -> Cell {
    Cell::new(cell.y, cell.x)
}

//! What a search leads to: one cell, or any of several.

use super::shortcuts::{ShortcutFinder, Shortcuts};
use super::work::{self, Budget};
use crate::geometry::{Cell, Direction, STRAIGHT_COST};
use crate::map::NavMap;

/// Up to this many goals, an estimate measures the way to each.
const FEW: usize = 8;
/// A lower cost of entering the goal is not worth a slower estimate.
const LEAST_ENTRY_COST: u32 = 8 * STRAIGHT_COST;

pub(crate) trait Goal: Copy {
    /// The work of [`Goal::steps_along`], in eighths of a unit.
    const LOOK_UP: u64;

    fn contains(self, cell: Cell) -> bool;

    /// A lower bound on the cost from `cell`.
    fn estimate(self, cell: Cell) -> u32;

    /// The steps to the first goal beyond `from` in a straight direction, if at most `reach`.
    fn steps_along(self, from: Cell, direction: Direction, reach: usize) -> Option<u16>;

    /// The work of [`Goal::estimate`], in eighths of a unit, beyond that for one cell.
    fn work_of_estimate(self) -> u64;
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

    #[inline(always)]
    fn work_of_estimate(self) -> u64 {
        0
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
    /// What the terrain adds to the last step at least. Without it a costly goal would flood its
    /// surroundings.
    pub entry_cost: u32,
    /// On a map with links, the estimate.
    pub shortcuts: Shortcuts,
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

    /// Fits the estimate to a search from `start`.
    pub fn aim(
        &mut self,
        map: &NavMap,
        start: Cell,
        finder: &mut ShortcutFinder,
        work: &mut Budget,
    ) {
        self.entry_cost = self.by_row.iter().map(|&it| entry_cost(map, it)).min().unwrap_or(0);
        if map.hops().is_empty() {
            self.shortcuts.clear();
        } else {
            let reads = finder.fill(&mut self.shortcuts, map, start, &self.by_row);
            work.spend(reads / work::READS_PER_EIGHTH);
        }
    }

    /// Takes what [`GoalSet::aim`] gave, unless it is damaged.
    #[cfg(feature = "serde")]
    pub fn restore_aim(&mut self, entry_cost: u32, shortcuts: Shortcuts) -> Option<()> {
        (shortcuts.is_sound() && entry_cost < 255 * STRAIGHT_COST).then_some(())?;
        (self.entry_cost, self.shortcuts) = (entry_cost, shortcuts);
        Some(())
    }

    /// Whether a search for `goal` alone has no use for a set.
    #[inline]
    pub fn is_needless(map: &NavMap, goal: Cell) -> bool {
        map.hops().is_empty() && entry_cost(map, goal) == 0
    }

    /// Its only cell, if that gives the same estimate.
    pub fn single(&self) -> Option<Cell> {
        match self.by_row[..] {
            [goal] if self.entry_cost == 0 && self.shortcuts.cap == 0 => Some(goal),
            _ => None,
        }
    }

    #[inline]
    fn cost_on_open_ground(&self, cell: Cell) -> u32 {
        if self.by_row.len() <= FEW {
            return self.by_row.iter().map(|&goal| cell.octile_cost(goal)).min().unwrap_or(0);
        }
        let (min, max) = (self.min, self.max);
        cell.octile_cost(Cell::new(cell.x.clamp(min.x, max.x), cell.y.clamp(min.y, max.y)))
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
        if self.shortcuts.cap > 0 {
            return self.shortcuts.estimate(cell);
        }
        match self.cost_on_open_ground(cell) {
            0 if self.entry_cost == 0 || self.contains(cell) => 0,
            cost => cost + self.entry_cost,
        }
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

    #[inline]
    fn work_of_estimate(self) -> u64 {
        // It reads about half of the anchors of its area.
        let Shortcuts { areas, anchors, .. } = &self.shortcuts;
        (areas.len() + anchors.len() / (2 * areas.len().max(1))) as u64 / work::READS_PER_EIGHTH
    }
}

#[inline]
fn entry_cost(map: &NavMap, goal: Cell) -> u32 {
    let cost = u32::from(map.grid().cost(goal).get() - 1) * STRAIGHT_COST;
    if cost < LEAST_ENTRY_COST { 0 } else { cost }
}

fn transposed(cell: Cell) -> Cell {
    Cell::new(cell.y, cell.x)
}

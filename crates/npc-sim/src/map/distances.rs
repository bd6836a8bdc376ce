//! How far apart two cells are.

use std::cell::RefCell;

use throng_nav::PathFinder;

use crate::prelude::*;

/// The larger of the differences in x and in y.
pub(crate) fn chebyshev_distance(from: Cell, to: Cell) -> u16 {
    from.x.abs_diff(to.x).max(from.y.abs_diff(to.y))
}

pub(crate) fn direction_to(from: Cell, to: Cell) -> Direction {
    Direction::towards(i32::from(to.x) - i32::from(from.x), i32::from(to.y) - i32::from(from.y))
}

/// Whether two cells are one, or a legal step apart.
pub(crate) fn are_adjacent(grid: &Grid, from: Cell, to: Cell) -> bool {
    from == to || chebyshev_distance(from, to) == 1 && grid.can_step(from, direction_to(from, to))
}

thread_local! {
    /// A game's callbacks get no scratch memory. No answer depends on what a finder did before.
    pub(crate) static FINDER: RefCell<PathFinder> = RefCell::default();
}

/// Whether the cheapest path between two cells that lie close together has at most so many steps.
pub(crate) fn is_within_steps(map: &NavMap, from: Cell, to: Cell, steps: u32) -> bool {
    /// A search may scan far along open rows before it turns the one corner that matters.
    const MAX_WORK: u32 = 1 << 14;
    FINDER.with_borrow_mut(|finder| match finder.find_within(map, from, to, MAX_WORK) {
        Ok(Some(path)) => path.legs().iter().map(|leg| u32::from(leg.steps)).sum::<u32>() <= steps,
        Ok(None) => true,
        Err(_) => false,
    })
}

//! Distances on foot, for decisions that cannot wait for the stages of movement.

use std::cell::RefCell;

use throng_nav::{Cell, NavMap, PathFinder};

thread_local! {
    /// A game's callbacks get no scratch memory. No answer depends on what a finder did before.
    static FINDER: RefCell<PathFinder> = RefCell::default();
}

pub(crate) fn with_finder<T>(ask: impl FnOnce(&mut PathFinder) -> T) -> T {
    FINDER.with_borrow_mut(ask)
}

/// Whether the cheapest path between two cells that lie close together has at most so many steps.
pub(crate) fn is_within_steps(map: &NavMap, from: Cell, to: Cell, steps: u32) -> bool {
    /// A search may scan far along open rows before it turns the one corner that matters.
    const MAX_WORK: u32 = 1 << 14;
    with_finder(|finder| match finder.find_within(map, from, to, MAX_WORK) {
        Ok(Some(path)) => path.legs().iter().map(|leg| u32::from(leg.steps)).sum::<u32>() <= steps,
        Ok(None) => true,
        Err(_) => false,
    })
}

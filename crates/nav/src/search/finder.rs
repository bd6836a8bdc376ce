//! The entry point of a path query, and the memory that it reuses.

use std::fmt;

use super::direct::direct_route;
use super::frontier::Frontier;
use super::jump::search;
use super::scan::corner_count;
use crate::path::octile_legs;
use crate::{Cell, Leg, NavMap, NoPath, Path};

/// Caps the reservation at about 160 MB of address space, of which a search touches only
/// what it uses.
const MAX_RESERVED_NODES: usize = 1 << 21;

/// Finds optimal paths. It holds scratch memory only, so keep one per thread and reuse it.
///
/// ```
/// # use throng_nav::{Cell, Direction, Grid, Leg, NavMap, NoPath, PathFinder};
/// let map = NavMap::new(Grid::from_fn(8, 4, |cell| cell.x != 6)?);
/// let mut finder = PathFinder::new(&map);
/// let start = Cell::new(0, 0);
///
/// assert_eq!(
///     finder.find(&map, start, Cell::new(5, 2))?.legs(),
///     [
///         Leg { direction: Direction::SouthEast, steps: 2 },
///         Leg { direction: Direction::East, steps: 3 },
///     ]
/// );
/// assert_eq!(finder.find(&map, start, Cell::new(6, 0)), Err(NoPath::Blocked));
/// assert_eq!(finder.find(&map, start, Cell::new(7, 0)), Err(NoPath::Unreachable));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct PathFinder {
    frontier: Frontier,
    direct_legs: [Leg; 2],
    searched_legs: Vec<Leg>,
}

impl PathFinder {
    /// A finder that reserves, without writing to it, the memory for any search on `map`.
    ///
    /// [`PathFinder::find`] then never allocates on that map, unless a single search reaches
    /// more than two million corners of walls. The finder also works on any other map, and
    /// grows as needed.
    pub fn new(map: &NavMap) -> Self {
        // A node is the start, the goal or a corner, and adds two legs to a path at most.
        let node_count = (corner_count(map.grid()) + 2).min(MAX_RESERVED_NODES);
        Self {
            frontier: Frontier::with_capacity(node_count),
            direct_legs: octile_legs(Cell::default(), Cell::default()),
            searched_legs: Vec::with_capacity(node_count * 2),
        }
    }

    /// A cheapest path from `start` to `goal`. Which of several equal ones it is depends on
    /// the arguments alone, never on earlier queries.
    ///
    /// # Errors
    /// Says why there is no path, without searching.
    pub fn find(&mut self, map: &NavMap, start: Cell, goal: Cell) -> Result<Path<'_>, NoPath> {
        let (grid, regions) = (map.grid(), map.regions());
        if !grid.is_open(start) || !grid.is_open(goal) {
            return Err(NoPath::Blocked);
        }
        if let Some(route) = direct_route(grid, start, goal) {
            self.direct_legs = route;
            // Slicing off the empty legs costs no unpredictable branch, as pushing would.
            let first = usize::from(route[0].steps == 0);
            let end = 1 + usize::from(route[1].steps != 0);
            let legs = &self.direct_legs[first..end];
            return Ok(Path { legs });
        }
        if regions.of_open_cell(start) != regions.of_open_cell(goal) {
            return Err(NoPath::Unreachable);
        }
        let goal_index = search(grid, &mut self.frontier, start, goal);
        let legs = self.trace_back(goal_index);
        Ok(Path { legs })
    }

    fn trace_back(&mut self, goal_index: u32) -> &[Leg] {
        let legs = &mut self.searched_legs;
        legs.clear();
        let mut node = self.frontier.node(goal_index);
        while node.arrival.is_some() {
            let parent = self.frontier.node(node.parent);
            for leg in octile_legs(parent.cell, node.cell).into_iter().rev() {
                match legs.last_mut() {
                    _ if leg.steps == 0 => {}
                    Some(later) if later.direction == leg.direction => later.steps += leg.steps,
                    _ => legs.push(leg),
                }
            }
            node = parent;
        }
        legs.reverse();
        legs
    }
}

impl fmt::Debug for PathFinder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("PathFinder").finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;

    #[test]
    fn the_longest_detour_fits_what_a_new_finder_reserves() {
        // The way round the dividing wall leads past every pillar on the map.
        let is_open = |Cell { x, y }| match y {
            20 => x == 129,
            _ => x % 3 != 1 || y % 3 != 1,
        };
        let map = NavMap::new(Grid::from_fn(130, 41, is_open).unwrap());
        let mut finder = PathFinder::new(&map);
        let capacities =
            |finder: &PathFinder| (finder.frontier.capacities(), finder.searched_legs.capacity());
        let reserved = capacities(&finder);
        let path = finder.find(&map, Cell::new(0, 19), Cell::new(0, 21));
        assert!(path.unwrap().length() > 258.0);
        assert_eq!(capacities(&finder), reserved);
    }
}

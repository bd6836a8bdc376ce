//! The entry point of a path query, and the memory that it reuses.

use std::fmt;

use super::direct::{cheapest_direct_route, direct_route};
use super::frontier::Frontier;
use super::jump::search;
use super::scan::corner_count;
use super::weighted::WeightedSearch;
use super::work::Work;
use crate::path::{octile_legs, prepend};
use crate::{Cell, Grid, Leg, NavMap, NoPath, Path};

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
    weighted: WeightedSearch,
    direct_legs: [Leg; 2],
    searched_legs: Vec<Leg>,
    work: u32,
}

impl PathFinder {
    /// A finder that reserves, without writing to it, the memory for any search on `map`.
    ///
    /// [`PathFinder::find`] then never allocates on that map, unless a single search reaches
    /// more than two million corners of walls. On an edited, a weighted or any other map the
    /// finder works just as well, and grows to fit its largest search.
    pub fn new(map: &NavMap) -> Self {
        // A node is the start, the goal or a corner, and adds two legs to a path at most.
        let node_count = (corner_count(map.grid()) + 2).min(MAX_RESERVED_NODES);
        Self {
            frontier: Frontier::with_capacity(node_count),
            direct_legs: octile_legs(Cell::default(), Cell::default()),
            searched_legs: Vec::with_capacity(node_count * 2),
            weighted: WeightedSearch::default(),
            work: 0,
        }
    }

    /// A cheapest path from `start` to `goal`. Which of several equal ones it is depends on
    /// the arguments alone, never on earlier queries.
    ///
    /// # Errors
    /// Says why there is no path, without searching.
    pub fn find(&mut self, map: &NavMap, start: Cell, goal: Cell) -> Result<Path<'_>, NoPath> {
        let path = self.answer(map, start, goal, Work::UNLIMITED)?;
        Ok(path.expect("a search without a limit joins any two cells of one region"))
    }

    /// The path that [`PathFinder::find`] gives, or `None` if that takes more than `max_work`.
    ///
    /// Errors and direct routes take no work, so a limit of 0 makes a cheap first try.
    ///
    /// ```
    /// # use throng_nav::{Cell, Grid, NavMap, PathFinder};
    /// let map = NavMap::new(Grid::from_fn(5, 3, |cell| cell.x != 2 || cell.y == 2)?);
    /// let mut finder = PathFinder::new(&map);
    /// let (start, goal) = (Cell::new(0, 0), Cell::new(4, 0));
    ///
    /// assert!(finder.find_within(&map, start, goal, 0)?.is_none());
    /// assert!(finder.find_within(&map, start, goal, 100)?.is_some());
    /// assert!((1..=100).contains(&finder.work()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Says why there is no path, without searching.
    pub fn find_within(
        &mut self,
        map: &NavMap,
        start: Cell,
        goal: Cell,
        max_work: u32,
    ) -> Result<Option<Path<'_>>, NoPath> {
        self.answer(map, start, goal, Work::within(max_work))
    }

    /// The work of the latest query, which depends on its arguments alone. A query that gave
    /// up has used all that it was allowed.
    ///
    /// A unit takes about as long as a flow field takes to settle one cell.
    #[inline]
    pub fn work(&self) -> u32 {
        self.work
    }

    #[inline(always)]
    fn answer(
        &mut self,
        map: &NavMap,
        start: Cell,
        goal: Cell,
        work: Work,
    ) -> Result<Option<Path<'_>>, NoPath> {
        let (grid, regions) = (map.grid(), map.regions());
        self.work = 0;
        if !grid.is_open(start) || !grid.is_open(goal) {
            return Err(NoPath::Blocked);
        }
        let direct = if grid.is_uniform() {
            direct_route(grid, start, goal).map(|route| (route, 0))
        } else {
            cheapest_direct_route(grid, start, goal)
        };
        if let Some((route, surcharge)) = direct {
            self.direct_legs = route;
            // Slicing off the empty legs costs no unpredictable branch, as pushing would.
            let first = usize::from(route[0].steps == 0);
            let end = 1 + usize::from(route[1].steps != 0);
            return Ok(Some(Path { legs: &self.direct_legs[first..end], surcharge }));
        }
        if regions.of_open_cell(start) != regions.of_open_cell(goal) {
            return Err(NoPath::Unreachable);
        }
        Ok(if work.is_used_up() { None } else { self.search(grid, [start, goal], work) })
    }

    #[inline(never)]
    fn search(&mut self, grid: &Grid, ends: [Cell; 2], mut work: Work) -> Option<Path<'_>> {
        self.searched_legs.clear();
        let surcharge = if grid.is_uniform() {
            let goal_index = search(grid, &mut self.frontier, ends, &mut work);
            goal_index.inspect(|&index| self.trace_back(index)).map(|_| 0)
        } else {
            let cost = self.weighted.run(grid, ends, &mut work, &mut self.searched_legs);
            cost.map(|cost| cost - Path { legs: &self.searched_legs, surcharge: 0 }.cost())
        };
        self.work = work.units();
        self.searched_legs.reverse();
        Some(Path { legs: &self.searched_legs, surcharge: surcharge? })
    }

    fn trace_back(&mut self, goal_index: u32) {
        let mut node = self.frontier.node(goal_index);
        while node.arrival.is_some() {
            let parent = self.frontier.node(node.parent);
            for leg in octile_legs(parent.cell, node.cell).into_iter().rev() {
                prepend(&mut self.searched_legs, leg);
            }
            node = parent;
        }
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

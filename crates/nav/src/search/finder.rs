//! The entry point of a path query, and the memory that it reuses.

use std::fmt;

use super::algorithms::{
    Budget, ExactSearch, Goal, GoalSet, ShortcutFinder, Trace, direct, jump_point_count,
    may_undercut, work,
};
use super::path::{NoPath, Path};
use crate::geometry::{Cell, Leg, octile_legs};
use crate::map::NavMap;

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
    search: ExactSearch,
    goals: GoalSet,
    shortcuts: ShortcutFinder,
    direct_legs: [Leg; 2],
    trace: Trace,
    work: u32,
}

impl PathFinder {
    /// A finder that reserves, without writing to it, the memory for any search on `map`.
    ///
    /// [`PathFinder::find`] then never allocates on that map, unless a single search reaches
    /// more than two million corners of walls. On a map with edits, costs or links the
    /// finder works just as well, and grows to fit its largest search. It reserves 80 to 100 bytes
    /// a corner. A search on weighted ground takes 8 bytes for each cell reached, and its queue.
    pub fn new(map: &NavMap) -> Self {
        // A node is the start, the goal or a jump point, and adds at most two legs to a path.
        Self::with_capacity((jump_point_count(map.grid()) + 2).min(MAX_RESERVED_NODES))
    }

    fn with_capacity(node_count: usize) -> Self {
        Self {
            search: ExactSearch::with_capacity(node_count),
            goals: GoalSet::default(),
            direct_legs: octile_legs(Cell::default(), Cell::default()),
            trace: Trace { legs: Vec::with_capacity(node_count * 2), hops: Vec::new() },
            shortcuts: ShortcutFinder::default(),
            work: 0,
        }
    }

    /// A cheapest path from `start` to `goal`. Which of several equal ones it is depends on
    /// the arguments alone, never on earlier queries.
    ///
    /// # Errors
    /// Says why there is no path, without searching.
    pub fn find(&mut self, map: &NavMap, start: Cell, goal: Cell) -> Result<Path<'_>, NoPath> {
        let path = self.answer(map, start, goal, Budget::UNLIMITED)?;
        Ok(path.expect("a search without a limit finds any goal that can be reached"))
    }

    /// The path that [`PathFinder::find`] gives, or `None` if that takes more than `max_work`.
    ///
    /// Errors and direct paths take no work, so a limit of 0 makes a cheap first try.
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
        self.answer(map, start, goal, Budget::within(max_work))
    }

    /// The one of `goals` that is nearest on foot, as its first index, and a cheapest path to it.
    /// `None` if that takes more than `max_work`.
    ///
    /// Goals that are blocked or cut off are passed over. It takes one search for all of them, and
    /// none if a direct path leads to the one that is nearest on open ground. Reading eight goals
    /// is a unit of work.
    ///
    /// ```
    /// # use throng_nav::{Cell, Grid, NavMap, PathFinder};
    /// let map = NavMap::new(Grid::from_fn(9, 3, |cell| cell.y != 1 || cell.x == 8)?);
    /// let mut finder = PathFinder::new(&map);
    /// let [behind_the_wall, down_the_hall] = [Cell::new(0, 2), Cell::new(5, 0)];
    ///
    /// let found = finder.find_nearest(&map, Cell::new(0, 0), &[behind_the_wall, down_the_hall], 99)?;
    /// assert_eq!(found.map(|(index, path)| (index, path.length())), Some((1, 5.0)));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// [`NoPath::Blocked`] if the start is, and [`NoPath::Unreachable`] if no goal is left.
    pub fn find_nearest(
        &mut self,
        map: &NavMap,
        start: Cell,
        goals: &[Cell],
        max_work: u32,
    ) -> Result<Option<(usize, Path<'_>)>, NoPath> {
        let mut work = Budget::within(max_work);
        self.work = 0;
        map.region_of(start).ok_or(NoPath::Blocked)?;
        work.spend(goals.len() as u64 * work::GOAL);
        self.work = work.units();
        if work.is_exceeded() {
            return Ok(None);
        }
        let reachable = || goals.iter().copied().filter(|&it| map.are_connected(start, it));
        let closest = reachable().min_by_key(|&it| start.octile_cost(it));
        let closest = closest.ok_or(NoPath::Unreachable)?;
        let index_of = |goal| goals.iter().position(|&it| it == goal).expect("it is one of them");
        // With an extra cost or a link, a goal that is further on open ground may be cheaper.
        let cost = start.octile_cost(closest).into();
        if let Some((legs, 0)) = direct(map, start, closest)
            && !may_undercut(map, start, goals, cost)
        {
            return Ok(Some((index_of(closest), self.keep_direct(legs, cost))));
        }
        work.spend(goals.len() as u64 * work::SORTED_GOAL);
        let found = self.search_for_set(map, start, reachable(), work);
        Ok(found.map(|(goal, cost)| (index_of(goal), Path::of(&self.trace, cost))))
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
        work: Budget,
    ) -> Result<Option<Path<'_>>, NoPath> {
        self.work = 0;
        if !map.grid().is_open(start) || !map.grid().is_open(goal) {
            return Err(NoPath::Blocked);
        }
        if let Some((legs, extra_cost)) = direct(map, start, goal) {
            return Ok(Some(self.keep_direct(legs, (start.octile_cost(goal) + extra_cost).into())));
        }
        if !map.are_connected(start, goal) {
            return Err(NoPath::Unreachable);
        }
        if work.is_used_up() {
            return Ok(None);
        }
        let found = match GoalSet::is_needless(map, goal) {
            true => self.search(map, (start, goal), work),
            false => self.search_for_set(map, start, [goal], work),
        };
        Ok(found.map(|(_, cost)| Path::of(&self.trace, cost)))
    }

    #[inline(always)]
    fn keep_direct(&mut self, legs: [Leg; 2], cost: u64) -> Path<'_> {
        self.direct_legs = legs;
        // Slicing off the empty legs costs no unpredictable branch, as pushing would.
        let first = usize::from(legs[0].steps == 0);
        let end = 1 + usize::from(legs[1].steps != 0);
        Path { legs: &self.direct_legs[first..end], hops: &[], cost }
    }

    #[inline(never)]
    fn search_for_set(
        &mut self,
        map: &NavMap,
        start: Cell,
        goals: impl IntoIterator<Item = Cell>,
        mut work: Budget,
    ) -> Option<(Cell, u64)> {
        let mut set = std::mem::take(&mut self.goals);
        set.fill(goals);
        set.aim(map, start, &mut self.shortcuts, &mut work);
        let found = self.search(map, (start, &set), work);
        self.goals = set;
        found
    }

    /// Fills `trace`, and returns the goal that it leads to and its cost.
    #[inline(never)]
    fn search(
        &mut self,
        map: &NavMap,
        (start, goal): (Cell, impl Goal),
        mut work: Budget,
    ) -> Option<(Cell, u64)> {
        self.search.begin(map, start, goal, &mut work);
        let found = self.search.run(map, (start, goal), &mut work, &mut self.trace);
        self.work = work.units();
        self.trace.reverse();
        found.ok().filter(|_| !work.is_exceeded())
    }
}

impl Default for PathFinder {
    /// A finder that reserves nothing, and grows to fit its largest search.
    fn default() -> Self {
        Self::with_capacity(0)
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
    use crate::grid::Grid;

    #[test]
    fn the_longest_detour_fits_what_a_new_finder_reserves() {
        // The way round the dividing wall leads past every pillar on the map.
        let is_open = |Cell { x, y }| match y {
            20 => x == 129,
            _ => x % 3 != 1 || y % 3 != 1,
        };
        let map = NavMap::new(Grid::from_fn(130, 41, is_open).unwrap());
        let mut finder = PathFinder::new(&map);
        let capacities = |finder: &PathFinder| {
            (finder.search.jump.frontier.capacities(), finder.trace.legs.capacity())
        };
        let reserved = capacities(&finder);
        let path = finder.find(&map, Cell::new(0, 19), Cell::new(0, 21));
        assert!(path.unwrap().length() > 258.0);
        assert_eq!(capacities(&finder), reserved);
    }
}

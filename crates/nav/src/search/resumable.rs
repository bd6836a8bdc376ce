//! A search that goes on over several calls, and so over several ticks.

use std::fmt;

use super::algorithms::{Budget, Goal, GoalSet, Halt, JumpSearch, WeightedSearch};
use super::path::{NoPath, Path};
use crate::geometry::{Cell, Leg};
use crate::grid::Grid;
use crate::map::NavMap;

/// One search for a path to the nearest of some goals, which stops when its work runs out and goes
/// on in the next call.
///
/// It is simulation state: a clone or a deserialized copy goes on exactly as the original, and
/// hashing feeds the hasher the same bytes on every platform.
///
/// ```
/// # use throng_nav::{Cell, Grid, NavMap, PathSearch};
/// let map = NavMap::new(Grid::from_fn(5, 3, |cell| cell.x != 2 || cell.y == 2)?);
/// let mut search = PathSearch::new(&map, Cell::new(0, 0), [Cell::new(4, 0)]);
///
/// assert!(search.advance(&map, 5)?.is_none());
/// let (goal, path) = search.advance(&map, 100)?.unwrap();
/// assert_eq!((goal, format!("{:.4}", path.length())), (Cell::new(4, 0), "6.8284".into()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct PathSearch {
    pub(super) start: Cell,
    pub(super) goals: GoalSet,
    /// `None` before the first step and after the last.
    pub(super) progress: Option<Progress>,
    /// Whether it began again because its path had been cut.
    pub(super) has_restarted: bool,
    /// The answer and the work of the latest call, which are not state.
    pub(super) legs: Vec<Leg>,
    pub(super) work: u32,
}

#[derive(Clone)]
pub(super) struct Progress {
    /// The width and the height of the map.
    pub size: (u16, u16),
    pub algorithm: Algorithm,
}

#[derive(Clone)]
pub(super) enum Algorithm {
    Jump(JumpSearch),
    Weighted(WeightedSearch),
}

impl PathSearch {
    /// A search that has done nothing yet. It passes over the goals that cannot be reached now.
    pub fn new(map: &NavMap, start: Cell, goals: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = GoalSet::default();
        set.fill(goals.into_iter().filter(|&goal| map.are_connected(start, goal)));
        Self { start, goals: set, progress: None, has_restarted: false, legs: Vec::new(), work: 0 }
    }

    /// Does up to `max_work`. Once it has them, it returns the nearest goal and a cheapest path
    /// there; a further call begins anew.
    ///
    /// The map may be edited between calls. The path is legal on the map as it is now, but may miss
    /// a way that has opened meanwhile. If it has been cut, the search begins again. If that happens
    /// twice, the path ends at the cut, so that no stream of edits keeps an agent standing.
    ///
    /// # Errors
    /// [`NoPath::Blocked`] if the start is blocked, and [`NoPath::Unreachable`] if no goal is left.
    pub fn advance(
        &mut self,
        map: &NavMap,
        max_work: u32,
    ) -> Result<Option<(Cell, Path<'_>)>, NoPath> {
        let (grid, mut work) = (map.grid(), Budget::within(max_work));
        self.work = 0;
        let region = map.region_of(self.start).ok_or(NoPath::Blocked)?;
        if self.goals.cells().iter().all(|&goal| map.region_of(goal) != Some(region)) {
            return Err(NoPath::Unreachable);
        }
        let mut found = None;
        while found.is_none() && !work.is_used_up() {
            let outcome = self.run(grid, &mut work);
            if outcome != Err(Halt::OutOfWork) {
                self.progress = None;
                found = outcome.ok().filter(|_| self.keep_legal_part(grid));
                self.has_restarted = found.is_none();
            }
        }
        self.work = work.units();
        Ok(found.map(|goal| (goal, Path::along(grid, self.start, &self.legs))))
    }

    /// Where its paths begin.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The work of the latest call to [`PathSearch::advance`].
    pub fn work(&self) -> u32 {
        self.work
    }

    fn run(&mut self, grid: &Grid, work: &mut Budget) -> Result<Cell, Halt> {
        let Self { start, goals, progress, legs, .. } = self;
        progress.take_if(|progress| !progress.suits(grid));
        let progress = progress.get_or_insert_with(|| Progress::begin(grid, *start, goals, work));
        legs.clear();
        match *goals.cells() {
            [goal] => progress.run(grid, goal, work, legs),
            _ => progress.run(grid, &*goals, work, legs),
        }
    }

    /// Puts the legs in order, ends them at the first cut, and returns whether they are an answer.
    fn keep_legal_part(&mut self, grid: &Grid) -> bool {
        self.legs.reverse();
        let mut cell = self.start;
        for index in 0..self.legs.len() {
            let leg @ Leg { direction, steps } = self.legs[index];
            if !grid.is_clear(cell, leg) {
                let is_legal =
                    |&step: &u16| grid.can_step(cell.advance(direction, step), direction);
                let steps = (0..steps).take_while(is_legal).count() as u16;
                self.legs.truncate(index);
                self.legs.extend((steps > 0).then_some(Leg { direction, steps }));
                return self.has_restarted && !self.legs.is_empty();
            }
            cell = cell.advance(direction, steps);
        }
        true
    }
}

impl Progress {
    fn begin(grid: &Grid, start: Cell, goals: &GoalSet, work: &mut Budget) -> Self {
        let algorithm = if grid.is_uniform() {
            let shortest = goals.cells().iter().map(|&goal| start.octile_cost(goal)).min();
            let mut search = JumpSearch::with_capacity(0);
            search.begin(grid, (start, goals), shortest.unwrap_or(0), work);
            Algorithm::Jump(search)
        } else {
            let mut search = WeightedSearch::default();
            search.begin(grid, start);
            Algorithm::Weighted(search)
        };
        Self { size: (grid.width(), grid.height()), algorithm }
    }

    /// Jumps know nothing of costs, but going from cell to cell is right on any ground.
    fn suits(&self, grid: &Grid) -> bool {
        self.size == (grid.width(), grid.height())
            && (grid.is_uniform() || matches!(self.algorithm, Algorithm::Weighted(_)))
    }

    fn run(
        &mut self,
        grid: &Grid,
        goal: impl Goal,
        work: &mut Budget,
        legs: &mut Vec<Leg>,
    ) -> Result<Cell, Halt> {
        match &mut self.algorithm {
            Algorithm::Jump(search) => search.run(grid, goal, work, legs),
            Algorithm::Weighted(search) => search.run(grid, goal, work, legs),
        }
    }
}

impl fmt::Debug for PathSearch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("PathSearch")
            .field("start", &self.start)
            .field("goals", &self.goals.cells())
            .finish_non_exhaustive()
    }
}

//! A search that goes on over several calls, and so over several ticks.

use std::fmt;

use super::algorithms::{Budget, ExactSearch, GoalSet, Halt, ShortcutFinder, Trace, cost_along};
use super::path::{NoPath, Path};
use crate::geometry::{Cell, Leg};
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
    pub(super) trace: Trace,
    pub(super) work: u32,
}

#[derive(Clone)]
pub(super) struct Progress {
    /// The width and the height of the map.
    pub size: (u16, u16),
    pub search: ExactSearch,
}

impl PathSearch {
    /// A search that has done nothing yet. It passes over the goals that cannot be reached now.
    pub fn new(map: &NavMap, start: Cell, goals: impl IntoIterator<Item = Cell>) -> Self {
        let mut set = GoalSet::default();
        set.fill(goals.into_iter().filter(|&goal| map.are_connected(start, goal)));
        Self {
            start,
            goals: set,
            progress: None,
            has_restarted: false,
            trace: Trace::default(),
            work: 0,
        }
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
        let mut work = Budget::within(max_work);
        self.work = 0;
        map.region_of(self.start).ok_or(NoPath::Blocked)?;
        if !self.goals.cells().iter().any(|&goal| map.are_connected(self.start, goal)) {
            return Err(NoPath::Unreachable);
        }
        let mut found = None;
        while found.is_none() && !work.is_used_up() {
            let outcome = self.run(map, &mut work);
            if outcome != Err(Halt::OutOfWork) {
                self.progress = None;
                found = outcome.ok().and_then(|(goal, _)| Some((goal, self.keep_legal_part(map)?)));
                self.has_restarted = found.is_none();
            }
        }
        self.work = work.units();
        Ok(found.map(|(goal, cost)| (goal, Path::of(&self.trace, cost))))
    }

    /// Where its paths begin.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The work of the latest call to [`PathSearch::advance`].
    pub fn work(&self) -> u32 {
        self.work
    }

    fn run(&mut self, map: &NavMap, work: &mut Budget) -> Result<(Cell, u64), Halt> {
        let Self { start, goals, progress, trace, .. } = self;
        let size = (map.grid().width(), map.grid().height());
        progress.take_if(|progress| progress.size != size || !progress.search.suits(map));
        let Progress { search, .. } = progress.get_or_insert_with(|| {
            goals.aim(map, *start, &mut ShortcutFinder::default(), work);
            let mut search = ExactSearch::with_capacity(0);
            search.begin(map, *start, &*goals, work);
            Progress { size, search }
        });
        match goals.single() {
            Some(goal) => search.run(map, (*start, goal), work, trace),
            None => search.run(map, (*start, &*goals), work, trace),
        }
    }

    /// Puts the trace in order and ends it at the first cut. Returns its cost, if it is an answer.
    fn keep_legal_part(&mut self, map: &NavMap) -> Option<u64> {
        self.trace.reverse();
        let (grid, Trace { legs, hops }) = (map.grid(), &mut self.trace);
        let (mut cell, mut cost, mut leg_count, mut hop_count) = (self.start, 0, 0, 0);
        let is_cut = loop {
            if let Some(&(_, hop)) = hops.get(hop_count).filter(|hop| hop.0 == leg_count) {
                if hop.from != cell || !grid.is_open(hop.to) {
                    break true;
                }
                (cell, cost, hop_count) = (hop.to, cost + u64::from(hop.cost), hop_count + 1);
                continue;
            }
            let Some(leg) = legs.get_mut(leg_count) else { break false };
            let (Leg { direction, steps }, is_clear) = (*leg, grid.is_clear(cell, *leg));
            if !is_clear {
                let is_legal =
                    |&step: &u16| grid.can_step(cell.advance(direction, step), direction);
                leg.steps = (0..steps).take_while(is_legal).count() as u16;
            }
            cost += cost_along(grid, cell, *leg);
            cell = cell.advance(direction, leg.steps);
            leg_count += usize::from(leg.steps > 0);
            if !is_clear {
                break true;
            }
        };
        legs.truncate(leg_count);
        hops.truncate(hop_count);
        (!is_cut || self.has_restarted && cost > 0).then_some(cost)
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

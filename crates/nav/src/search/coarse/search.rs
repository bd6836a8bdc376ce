//! A* from the entrance of one block to that of the next.

use std::fmt;
use std::hash::{Hash, Hasher};

use super::atlas::{Atlas, Way};
use super::block::Block;
use super::flood::Flood;
use super::route::Route;
use crate::geometry::{Cell, bits, write};
use crate::map::NavMap;
use crate::search::algorithms::frontier::{Frontier, Node};
use crate::search::algorithms::{Budget, Goal, GoalSet, ShortcutFinder, work};
use crate::search::path::NoPath;

/// A search for a [`Route`], which stops when its work runs out and goes on in the next call.
///
/// It is simulation state, as a [`PathSearch`](crate::PathSearch) is.
#[derive(Clone)]
pub struct RouteSearch {
    pub(super) start: Cell,
    pub(super) goal: Cell,
    /// Only for its estimate.
    pub(super) goals: GoalSet,
    /// It has no nodes before the first step and after the last.
    pub(super) frontier: Frontier,
    /// The work that earlier calls did beyond their limits, in eighths of a unit.
    pub(super) debt: u32,
    /// That of the latest call, which is not state.
    pub(super) work: u32,
}

impl RouteSearch {
    /// A search that has done nothing yet.
    pub fn new(start: Cell, goal: Cell) -> Self {
        let mut goals = GoalSet::default();
        goals.fill([goal]);
        Self { start, goal, goals, frontier: Frontier::with_capacity(0), debt: 0, work: 0 }
    }

    /// Does up to `max_work`, and returns the route once it has one. A further call begins anew.
    ///
    /// The map may be edited between calls. Measuring a block is not interrupted: what that takes
    /// beyond `max_work` counts towards the next call.
    ///
    /// # Errors
    /// Says why there is no path, without searching.
    pub fn advance(
        &mut self,
        atlas: &mut Atlas,
        map: &NavMap,
        max_work: u32,
    ) -> Result<Option<Route>, NoPath> {
        self.work = 0;
        if !map.grid().is_open(self.start) || !map.grid().is_open(self.goal) {
            return Err(NoPath::Blocked);
        } else if !map.are_connected(self.start, self.goal) {
            return Err(NoPath::Unreachable);
        }
        let (mut work, mut route) = (Budget::within(max_work), None);
        work.spend(self.debt.into());
        while route.is_none() && !work.is_used_up() {
            route = self.step(atlas, map, &mut work);
        }
        (self.work, self.debt) = (work.units(), work.excess());
        if route.is_some() {
            self.frontier = Frontier::with_capacity(0);
        }
        Ok(route)
    }

    /// Where its route begins.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// The work of the latest call to [`RouteSearch::advance`].
    pub fn work(&self) -> u32 {
        self.work
    }

    fn step(&mut self, atlas: &mut Atlas, map: &NavMap, work: &mut Budget) -> Option<Route> {
        let Self { start, goal, goals, frontier, .. } = self;
        if frontier.nodes.is_empty() {
            goals.aim(map, *start, &mut ShortcutFinder::default(), work);
            frontier.clear();
            let node = Node { cost: 0, cell: *start, parent: 0, arrival: None };
            frontier.offer(node, estimate(goals, *start));
        }
        let Some(parent) = frontier.pop() else {
            // Edits have misled it. With the goal as the only waypoint, an exact search finds the way.
            return Some(Route::through(vec![(*goal, u64::MAX)]));
        };
        let Node { cost, cell, arrival, .. } = frontier.node(parent);
        work.spend(work::ENTRANCE);
        if cell == *goal {
            return Some(self.trace_back(parent));
        }
        // If this border was crossed the other way before, all beyond it is known.
        let opposite = arrival.and_then(|step| frontier.find(cell.step(step.turned(4))));
        let is_way_back = opposite.is_some_and(|other| {
            other.cost < cost && other.arrival == arrival.map(|step| step.turned(4))
        });
        if is_way_back || !map.grid().is_open(cell) {
            return None;
        }
        let mut own_ways;
        let ways = if parent == 0 || Block::of(cell) == Block::of(*goal) {
            let flood = Flood::from(map.grid(), cell, work);
            own_ways = atlas.ways_once(map, cell, &flood, work);
            own_ways.extend(flood.cost(*goal).map(|cost| Way { to: *goal, cost, step: None }));
            &own_ways
        } else {
            atlas.ways(map, cell, work)
        };
        for way in ways {
            work.spend(work::WAY + (&*goals).work_of_estimate());
            let cost = cost + u64::from(way.cost.max(1));
            let node = Node { cost, cell: way.to, parent, arrival: way.step };
            frontier.offer(node, estimate(goals, way.to));
        }
        None
    }

    fn trace_back(&self, mut index: u32) -> Route {
        let mut waypoints = Vec::new();
        while index > 0 || waypoints.is_empty() {
            let Node { cell, cost, parent, .. } = self.frontier.node(index);
            waypoints.push((cell, cost));
            index = if index > 0 { parent } else { 0 };
        }
        waypoints.reverse();
        Route::through(waypoints)
    }
}

/// Ways through exits are longer than straight ones even on open ground. An estimate that is a little
/// too high makes up for that, and keeps the search narrow.
pub(super) fn estimate(goals: &GoalSet, cell: Cell) -> u32 {
    let least = goals.estimate(cell);
    least + least / 16
}

impl Hash for RouteSearch {
    fn hash<H: Hasher>(&self, state: &mut H) {
        write(state, [bits(&self.start), bits(&self.goal), self.debt.into()]);
        self.goals.hash(state);
        self.frontier.hash(state);
    }
}

impl fmt::Debug for RouteSearch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("RouteSearch")
            .field("start", &self.start)
            .field("goal", &self.goal)
            .finish_non_exhaustive()
    }
}

//! A coarse route, and how far ahead on it a walker aims.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::atlas::Atlas;
use crate::geometry::{Cell, STRAIGHT_COST, bits, write};
use crate::map::NavMap;

/// The least cost of the way to the first aim, which is short so that a crowd sets out soon.
const FIRST_LOOK_AHEAD: u64 = 96 * STRAIGHT_COST as u64;
/// The same for later aims. The further, the straighter the walk.
const LOOK_AHEAD: u64 = 288 * STRAIGHT_COST as u64;
/// A path may cost a quarter more than the route said, and this much, before the route is given up.
const TOLERANCE: u64 = 32 * STRAIGHT_COST as u64;

/// Waypoints towards a far goal, about one for each 64 cells.
///
/// A walker does not visit them. It searches for a path to the one that it [aims](Route::aim) at, walks
/// the first half of that, and aims further. So it cuts the route's corners, and obeys the map as it
/// is then.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Route {
    /// Each with the cost of the rest. The last is the goal.
    waypoints: Arc<[(Cell, u64)]>,
    goal: Cell,
    /// The index of the aim.
    next: u32,
    /// The expected cost of the whole way from where the walker is.
    cost: u64,
    /// That of what it was last told to walk, which a new wall may have kept it from.
    stage: u64,
}

impl Route {
    /// `waypoints` end with the goal, and have the cost from the start.
    pub(super) fn through(mut waypoints: Vec<(Cell, u64)>) -> Self {
        let (goal, cost) = *waypoints.last().expect("the goal is one");
        waypoints.iter_mut().for_each(|waypoint| waypoint.1 = cost - waypoint.1);
        let mut route = Self { waypoints: waypoints.into(), goal, next: 0, cost, stage: 0 };
        route.look_ahead(FIRST_LOOK_AHEAD);
        route
    }

    /// Where it leads.
    pub fn goal(&self) -> Cell {
        self.goal
    }

    /// About what the rest of the way costs.
    pub fn cost(&self) -> u64 {
        self.cost
    }

    /// The cell to search a path to from `here`. It is the goal near the end, and if edits have left no
    /// other waypoint in reach.
    pub fn aim(&mut self, map: &NavMap, here: Cell) -> Cell {
        let is_useful = |cell| map.are_connected(here, cell) && map.are_connected(cell, self.goal);
        while self.waypoint().is_some_and(|(cell, _)| cell == here || !is_useful(cell)) {
            self.next += 1;
        }
        self.waypoint().map_or(self.goal, |(cell, _)| cell)
    }

    /// Takes the cost of the path that was found to the aim, and returns how much of that cost to walk
    /// before aiming again.
    ///
    /// `None` if the path is much longer than expected. Search for a new route then, after calling
    /// [`Route::discredit`].
    pub fn follow(&mut self, path_cost: u64) -> Option<u64> {
        let (aim, rest) = self.waypoint().unwrap_or((self.goal, 0));
        let expected = self.cost.saturating_sub(rest).saturating_add(self.stage);
        if aim == self.goal {
            self.cost = 0;
            return Some(path_cost);
        } else if path_cost > expected.saturating_add(expected / 4 + TOLERANCE) {
            return None;
        }
        self.cost = rest.saturating_add(path_cost / 2);
        self.look_ahead(LOOK_AHEAD);
        self.stage = path_cost.div_ceil(2);
        Some(self.stage)
    }

    /// Has `atlas` measure anew the last blocks on the way to the aim.
    pub fn discredit(&self, atlas: &mut Atlas) {
        let before_aim = self.waypoints.iter().take(self.next as usize).rev();
        before_aim.take(8).for_each(|&(cell, _)| atlas.forget(cell));
    }

    fn waypoint(&self) -> Option<(Cell, u64)> {
        self.waypoints.get(self.next as usize).copied()
    }

    fn look_ahead(&mut self, cost: u64) {
        while self.waypoint().is_some_and(|(_, rest)| self.cost.saturating_sub(rest) < cost) {
            self.next += 1;
        }
    }
}

impl Hash for Route {
    fn hash<H: Hasher>(&self, state: &mut H) {
        write(state, [bits(&self.goal), self.next.into(), self.cost, self.stage]);
        write(state, self.waypoints.iter().flat_map(|(cell, rest)| [bits(cell), *rest]));
    }
}

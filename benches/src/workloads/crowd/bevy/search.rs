//! The two path searches that the crowd on bevy_ecs can use.

use bevy_ecs::prelude::*;
use smallvec::SmallVec;
use throng_nav::{Cell, Direction, Grid, Leg, NavMap, PathFinder};

use crate::workloads::astar;

/// The last leg comes first.
pub(super) type Legs = SmallVec<[Leg; 4]>;

pub(in crate::workloads::crowd) trait Search: Resource {
    /// What each thread keeps between searches.
    type Scratch: Default + Send + 'static;

    fn new(grid: &Grid) -> Self;

    /// Adds the legs of a shortest path, if there is one.
    fn find(&self, scratch: &mut Self::Scratch, map: &NavMap, ends: [Cell; 2], legs: &mut Legs);
}

/// Throng's, which leaves the ECS and the design as the only differences.
#[derive(Resource)]
pub(in crate::workloads::crowd) struct Ours;

impl Search for Ours {
    type Scratch = Option<PathFinder>;

    fn new(_: &Grid) -> Self {
        Self
    }

    #[inline]
    fn find(&self, finder: &mut Self::Scratch, map: &NavMap, ends: [Cell; 2], legs: &mut Legs) {
        let finder = finder.get_or_insert_with(|| PathFinder::new(map));
        if let Ok(path) = finder.find(map, ends[0], ends[1]) {
            legs.extend(path.legs().iter().rev().copied());
        }
    }
}

/// That of the `pathfinding` crate.
#[derive(Resource)]
pub(in crate::workloads::crowd) struct AStar(astar::Map);

impl Search for AStar {
    type Scratch = ();

    fn new(grid: &Grid) -> Self {
        Self(astar::Map::new(grid))
    }

    fn find(&self, (): &mut (), _: &NavMap, [start, goal]: [Cell; 2], legs: &mut Legs) {
        for [from, to] in self.0.path(start, goal).unwrap_or_default().array_windows().rev() {
            let along = |axis: fn(&Cell) -> u16| i32::from(axis(to)) - i32::from(axis(from));
            let direction = Direction::towards(along(|cell| cell.x), along(|cell| cell.y));
            match legs.last_mut() {
                Some(leg) if leg.direction == direction => leg.steps += 1,
                _ => legs.push(Leg { direction, steps: 1 }),
            }
        }
    }
}

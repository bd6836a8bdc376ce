//! Paths, walking from cell to cell in whole numbers, and the positions that are drawn.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use bevy_ecs::prelude::*;
use bevy_utils::Parallel;
use glam::Vec2;
use throng_nav::{Cell, Direction, Grid, Leg, STRAIGHT_COST};

use super::intents::Queues;
use super::route::Route;
use super::scene::{Counters, Due, Scene, for_each};
use super::search::{Legs, Search};
use crate::workloads::crowd::model::TICKS_PER_CELL;

#[derive(Component)]
pub(super) struct Position(pub(super) Cell);

/// The step under way. It is apart from the route, so that most ticks touch nothing else.
#[derive(Component)]
pub(super) struct Stride {
    progress: u32,
    length: u32,
    pace: u32,
    /// What is left of the leg. The agent stands if that is no step.
    leg: Leg,
}

/// After the tick before the latest, and after the latest.
#[derive(Component)]
pub(super) struct Drawn {
    positions: [Vec2; 2],
    facings: [Direction; 2],
}

pub(super) fn standing_at(cell: Cell) -> impl Bundle<Effect: bevy_ecs::bundle::NoBundleEffect> {
    let leg = Leg { direction: Direction::East, steps: 0 };
    let stride = Stride { progress: 0, length: 1, pace: STRAIGHT_COST, leg };
    let drawn = Drawn { positions: [stride.along(cell); 2], facings: [leg.direction; 2] };
    (
        Position(cell),
        stride,
        drawn,
        Route { intent: Entity::PLACEHOLDER, goal: cell, legs: Legs::new() },
    )
}

impl Stride {
    /// Begins the next step from `here`, or stands there if the route is used up.
    #[inline]
    fn go_on(&mut self, here: Cell, next_leg: impl FnOnce() -> Option<Leg>, grid: &Grid) -> bool {
        if self.leg.steps == 0 {
            let Some(leg) = next_leg() else {
                self.progress = 0;
                return false;
            };
            self.leg = leg;
        }
        self.length = grid.step_cost(here, self.leg.direction) * TICKS_PER_CELL;
        true
    }

    #[inline]
    fn along(&self, cell: Cell) -> Vec2 {
        let (x, y) = self.leg.direction.offset();
        let share = self.progress.cast_signed() as f32 / self.length.cast_signed() as f32;
        Vec2::new(cell.x.into(), cell.y.into()) + 0.5 + Vec2::new(x.into(), y.into()) * share
    }
}

pub(super) fn find_paths<S: Search>(
    mut agents: Query<(&mut Due, &Position, &mut Stride, &mut Route)>,
    (scene, search, queues): (Res<Scene>, Res<S>, Res<Queues>),
    scratch: Local<Parallel<S::Scratch>>,
) {
    let scratch = &*scratch;
    for_each!(agents, scene, scratch.borrow_local_mut(), |scratch,
                                                          (
        mut due,
        position,
        mut stride,
        mut route,
    )| {
        if *due != Due::Path {
            return;
        }
        (*due, stride.leg.steps) = (Due::Nothing, 0);
        let Route { intent, goal, legs } = &mut *route;
        legs.clear();
        search.find(scratch, &scene.map, [position.0, *goal], legs);
        if !stride.go_on(position.0, || legs.pop(), scene.map.grid()) {
            queues.ended.scope(|ended| ended.push((*intent, position.0 == *goal)));
        }
    });
}

pub(super) fn walk(
    mut agents: Query<(&mut Position, &mut Stride, &mut Route)>,
    (scene, queues, mut counters): (Res<Scene>, Res<Queues>, ResMut<Counters>),
) {
    // Nearly all walk, so it is those who stand that are counted.
    let (standing, grid) = (AtomicU64::new(0), scene.map.grid());
    for_each!(agents, scene, (), |(), (mut position, mut stride, mut route)| {
        let stride = stride.bypass_change_detection();
        if stride.leg.steps == 0 {
            standing.fetch_add(1, Relaxed);
            return;
        }
        stride.progress += stride.pace;
        while stride.progress >= stride.length {
            let here = &mut position.bypass_change_detection().0;
            *here = here.step(stride.leg.direction);
            stride.progress -= stride.length;
            stride.leg.steps -= 1;
            if !stride.go_on(*here, || route.bypass_change_detection().legs.pop(), grid) {
                queues.ended.scope(|ended| ended.push((route.intent, *here == route.goal)));
            }
        }
    });
    counters.0.moves += agents.count() as u64 - standing.into_inner();
}

pub(super) fn interpolate(mut agents: Query<(&mut Drawn, &Position, &Stride)>, scene: Res<Scene>) {
    for_each!(agents, scene, (), |(), (mut drawn, position, stride)| {
        let drawn = drawn.bypass_change_detection();
        drawn.positions = [drawn.positions[1], stride.along(position.0)];
        drawn.facings = [drawn.facings[1], stride.leg.direction];
    });
}

//! Walking: every agent with a path moves along it at a fixed speed.
//!
//! Distance is path cost times ticks per second, so a tick's distance is a whole number and no
//! rounding builds up. What is left of it after a step goes into the next, and is dropped at the goal.

use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::{Cell, Direction, Leg, STRAIGHT_COST};

use super::outcome::ActionEnded;
use super::pathfinding::NeedsPath;
use super::slots::Body;
use crate::counters::Counters;
use crate::route::Route;

/// The number of ticks in a second of simulated time.
pub const TICKS_PER_SECOND: u32 = 30;

/// The speed of a walk, measured along the path: a diagonal step is √2 cells.
pub const CELLS_PER_SECOND: u32 = 3;

const DISTANCE_PER_TICK: u32 = CELLS_PER_SECOND * STRAIGHT_COST;

// A tick completes one step at most, which also leaves a tick to refill a route on its last leg.
const _: () = assert!(CELLS_PER_SECOND <= TICKS_PER_SECOND);

/// The cell that the agent reached last.
#[derive(Component, Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub(crate) struct Position(pub(crate) Cell);

/// The leg that the agent is on. It is apart from the route so that most ticks touch nothing else.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Stride {
    /// The distance covered since the last cell.
    progress: u32,
    /// The steps left in the leg, counting the one under way.
    steps: u16,
    direction: Direction,
}

impl Stride {
    pub(crate) const STANDING: Self = Self { progress: 0, steps: 0, direction: Direction::East };

    pub(crate) fn along(leg: Leg) -> Self {
        Self { progress: 0, steps: leg.steps, direction: leg.direction }
    }

    pub(crate) fn direction(self) -> Direction {
        self.direction
    }

    pub(crate) fn progress(self) -> u32 {
        self.progress
    }

    /// What is left of the leg, counting the step under way.
    pub(crate) fn leg(self) -> Leg {
        Leg { direction: self.direction, steps: self.steps }
    }

    /// Ends the leg with the step under way, if any, and returns where that leads from `cell`.
    pub(crate) fn cut_short(&mut self, cell: Cell) -> Cell {
        self.steps = self.steps.min(1);
        if self.steps == 0 { cell } else { cell.step(self.direction) }
    }
}

/// The distance of one step.
pub(crate) const fn step_length(direction: Direction) -> u32 {
    direction.cost() * TICKS_PER_SECOND
}

/// The agent is on a leg of its path.
#[derive(Component, Clone, Copy, Debug, Hash)]
#[component(enableable)]
pub(crate) struct Walking;

pub(super) fn walk(
    mut agents: Query<
        (&mut Stride, &mut Position, &mut Route, &mut Body, Toggle<Walking>, Toggle<NeedsPath>),
        With<Walking>,
    >,
    mut ended: EventWriter<ActionEnded>,
    mut counters: ResMut<Counters>,
) {
    counters.moving_agent_ticks += agents.count() as u64;
    agents.par_for_each_with(
        &mut ended,
        |ended, (stride, position, route, body, mut walking, mut needs_path)| {
            stride.progress += DISTANCE_PER_TICK;
            let Some(surplus) = stride.progress.checked_sub(step_length(stride.direction)) else {
                return;
            };
            position.0 = position.0.step(stride.direction);
            (stride.progress, stride.steps) = (surplus, stride.steps - 1);
            if stride.steps > 0 {
                return;
            }
            if let Some(leg) = route.take_leg() {
                *stride = Stride { progress: surplus, ..Stride::along(leg) };
                needs_path.set_enabled(route.needs_refill());
            } else {
                *stride = Stride::STANDING;
                walking.set_enabled(false);
                ended.send_to(body.release_legs(), ActionEnded(Ok(())));
            }
        },
    );
}

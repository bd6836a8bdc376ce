//! What an agent is made of, and what a caller sees of it.
//!
//! Invariant: an agent gets all its components when it is spawned and only switches tags after
//! that. It therefore never changes rows, and query order is the order of ids.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use throng::prelude::*;
use throng_nav::Cell;

use crate::route::Route;
use crate::stages::behaviour::{Mind, NeedsPlan};
use crate::stages::pathfinding::NeedsPath;
use crate::stages::presentation::DrawnPosition;
use crate::stages::slots::Body;
use crate::stages::task::{Task, TaskIsDue};
use crate::stages::walking::{Position, Stride, Walking};

/// One agent between two ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// Its number, counted from 0.
    pub id: u32,
    /// The cell that it reached last.
    pub cell: Cell,
    /// Where to draw it, in cells. The centre of cell (0, 0) is (0.5, 0.5).
    pub drawn_position: Vec2,
    /// What it is doing.
    pub activity: Activity,
}

/// What an agent is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Activity {
    /// Standing, which includes having arrived in the latest tick.
    Idle,
    /// On its way along a path.
    Walk {
        /// Where the path ends.
        goal: Cell,
    },
}

impl Activity {
    /// One lower-case word: `idle` or `walk`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk { .. } => "walk",
        }
    }
}

#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct AgentId(pub(crate) u32);

/// An agent that stands on `cell` and has yet to make a plan.
pub(crate) fn bundle(id: AgentId, cell: Cell, mind: Mind) -> impl throng::Bundle {
    (
        (id, mind, Task::default(), Body::default()),
        (Position(cell), Stride::STANDING, Route::between(cell, cell), DrawnPosition::at(cell)),
        (NeedsPlan, Disabled(TaskIsDue), Disabled(NeedsPath), Disabled(Walking)),
    )
}

/// The world's agents by ascending id.
pub(crate) fn all(world: &World) -> impl Iterator<Item = Agent> {
    let agents = world.query::<(&AgentId, &Position, &DrawnPosition, &Route, Option<&Walking>)>();
    agents.into_iter().map(|(id, position, drawn, route, walking)| Agent {
        id: id.0,
        cell: position.0,
        drawn_position: drawn.0,
        activity: walking.map_or(Activity::Idle, |_| Activity::Walk { goal: route.goal() }),
    })
}

//! What a field tells an agent.

use super::goals::Goals;
use super::tiles::Tiles;
use crate::geometry::{Cell, Direction};
use crate::map::NavMap;

/// What a [`FlowField`](crate::FlowField) tells an agent to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Guidance {
    /// The cell is an open goal.
    Arrived,
    /// A step that is legal now. It is on a cheapest way to a goal once the field is settled.
    Step(Direction),
    /// A goal can be reached, but the way has yet to be [requested](crate::FlowField::request).
    Pending,
    /// The cell is blocked, or its region holds no open goal.
    Unreachable,
}

#[inline]
pub(crate) fn guide(goals: &Goals, tiles: &Tiles, map: &NavMap, cell: Cell) -> Guidance {
    let step = tiles.step(cell);
    if !goals.are_reachable(map, cell) {
        return Guidance::Unreachable;
    }
    match step {
        Some(step) if map.grid().legal_steps(cell).contains(step) => Guidance::Step(step),
        None if goals.contains(cell) => Guidance::Arrived,
        _ => Guidance::Pending,
    }
}

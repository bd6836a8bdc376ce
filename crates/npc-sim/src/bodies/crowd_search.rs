//! A* that sees the crowd. It goes round the busy, and pays a toll for everybody else in its way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use throng_nav::{Leg, STRAIGHT_COST};

use super::mark::Use;
use super::occupancy::Occupancy;
use super::reached::{Node, Reached};
use crate::movement::{FieldKey, NavContext, is_sharp, reverse};
use crate::prelude::*;

/// In tenths. Tolls are guesses, so it trades a little of the way for far less work.
const GREED: u64 = 15;

#[derive(Clone, Copy)]
pub(super) enum Aim {
    Cell(Cell),
    Field(FieldKey),
}

/// It keeps buffers, and the result of the latest search.
#[derive(Default)]
pub(super) struct CrowdSearch {
    reached: Reached,
    /// Each is an estimate of the whole way, above a cell.
    open: BinaryHeap<Reverse<u64>>,
    /// Last leg first.
    pub(super) legs: Vec<Leg>,
    /// The corners of a rectangle around the busy agents that it has met.
    pub(super) busy: [Cell; 2],
    /// The cells visited. It adds up until it is reset.
    pub(super) work: u32,
}

impl CrowdSearch {
    /// Returns where the legs end, unless there is no way or it takes more than `allowance` to find.
    pub(super) fn run(
        &mut self,
        (nav, occupancy): (NavContext<'_>, &Occupancy),
        start: Cell,
        aim: Aim,
        allowance: u32,
    ) -> Option<Cell> {
        let (grid, field) =
            (nav.map.grid(), if let Aim::Field(key) = aim { Some(nav.field(key)?) } else { None });
        // Beyond the rim of a field nothing is known, so such cells come last.
        let estimate = |cell: Cell| match aim {
            Aim::Cell(goal) => cell.octile_cost(goal).into(),
            Aim::Field(_) => field.and_then(|it| it.distance(cell)).unwrap_or(u64::from(u32::MAX)),
        };
        self.begin(start);
        let limit = self.work.saturating_add(allowance);
        while let Some(Reverse(key)) = self.open.pop().filter(|_| self.work < limit) {
            let cell = Cell::new(key as u16, (key >> 16) as u16);
            let node = self.reached.at(cell);
            let Node { cost, step: entered, is_expanded: false } = *node else { continue };
            node.is_expanded = true;
            self.work += 1;
            if estimate(cell) == 0 || field.is_some_and(|it| it.hop_from(nav.map, cell).is_some()) {
                self.trace(start, cell);
                return Some(cell);
            }
            let is_open = Direction::ALL.map(|step| grid.is_open(cell.step(step)));
            let is_open = |step: Direction, eighths| is_open[step.turned(eighths) as usize];
            for step in Direction::ALL {
                if !is_open(step, 0)
                    || step.is_diagonal() && !(is_open(step, 1) && is_open(step, -1))
                {
                    continue;
                }
                let turning = if step == entered || cell == start { 0 } else { STRAIGHT_COST / 32 };
                let (next, cost) =
                    (cell.step(step), cost.saturating_add(grid.step_cost(cell, step) + turning));
                let known = self.reached.at(next);
                if known.is_expanded || known.cost <= cost {
                    continue;
                }
                let left = estimate(next);
                let sides = (!step.is_diagonal()).then(|| [is_open(step, -1), is_open(step, 1)]);
                let Some(toll) = toll(occupancy, next, step, sides).or((left == 0).then_some(0))
                else {
                    self.note_busy(next);
                    continue;
                };
                let cost = cost.saturating_add(toll);
                if cost < known.cost {
                    (known.cost, known.step) = (cost, step);
                    self.open.push(Reverse(key_of(u64::from(cost) + left * GREED / 10, next)));
                }
            }
        }
        None
    }

    fn begin(&mut self, start: Cell) {
        self.reached.clear();
        self.open.clear();
        self.busy = [start; 2];
        self.reached.at(start).cost = 0;
        self.open.push(Reverse(key_of(0, start)));
    }

    fn note_busy(&mut self, Cell { x, y }: Cell) {
        let [min, max] = self.busy;
        self.busy = [Cell::new(min.x.min(x), min.y.min(y)), Cell::new(max.x.max(x), max.y.max(y))];
    }

    fn trace(&mut self, start: Cell, mut cell: Cell) {
        self.legs.clear();
        while cell != start {
            let direction = self.reached.at(cell).step;
            match self.legs.last_mut() {
                Some(leg) if leg.direction == direction => leg.steps += 1,
                _ => self.legs.push(Leg { direction, steps: 1 }),
            }
            cell = cell.step(reverse(direction));
        }
    }
}

#[inline(always)]
fn key_of(cost: u64, cell: Cell) -> u64 {
    (cost / 16).min(u32::MAX.into()) << 32 | u64::from(cell.y) << 16 | u64::from(cell.x)
}

/// What entering `cell` by `step` is likely to cost beyond the step. `None` if somebody is busy there.
/// For a straight step, `sides` says whether the cells to its left and right are open.
///
/// Those who come the other way count most, and twice in a gap. So a crowd sorts itself into one-way doors.
#[inline(always)]
fn toll(
    occupancy: &Occupancy,
    cell: Cell,
    step: Direction,
    sides: Option<[bool; 2]>,
) -> Option<u32> {
    let mark = occupancy.get(cell);
    let steps = match (mark.kind(), mark.onward().is_some_and(|theirs| is_sharp(step, theirs))) {
        (Use::Busy, _) => return None,
        (Use::Waiting, true) => 30,
        (Use::Waiting, false) | (Use::Entering, true) => 10,
        (Use::Entering, false) => 1,
        (Use::Idle, _) => 2,
        _ => 0,
    };
    let extra = match sides {
        // The left lane.
        Some([false, true]) => 1,
        Some([false, false]) => steps,
        _ => 0,
    };
    Some((steps + extra) * STRAIGHT_COST)
}

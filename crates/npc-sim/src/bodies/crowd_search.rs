//! A* that sees the crowd. It goes round the busy, and pays a toll for everybody else in its way.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use hashbrown::HashMap;
use throng_nav::{Leg, STRAIGHT_COST};

use super::mark::Use;
use super::occupancy::Occupancy;
use crate::movement::{FieldKey, NavContext, is_sharp, reverse, turned};
use crate::prelude::*;

/// In tenths. Tolls are guesses, so it trades a little of the way for far less work.
const GREED: u64 = 13;

#[derive(Clone, Copy)]
pub(super) enum Aim {
    Cell(Cell),
    Field(FieldKey),
}

/// It keeps buffers, and the result of the latest search.
#[derive(Default)]
pub(super) struct CrowdSearch {
    /// For each cell, the cost so far and the step into it.
    reached: HashMap<Cell, (u32, Direction)>,
    open: BinaryHeap<(Reverse<u64>, u32, Cell)>,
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
        while let Some((_, cost, cell)) = self.open.pop().filter(|_| self.work < limit) {
            let (best, entered) = self.reached[&cell];
            if cost > best {
                continue;
            }
            self.work += 1;
            if estimate(cell) == 0 || field.is_some_and(|it| it.hop_from(nav.map, cell).is_some()) {
                self.trace(start, cell);
                return Some(cell);
            }
            for step in Direction::ALL.into_iter().filter(|&step| grid.can_step(cell, step)) {
                let (next, left) = (cell.step(step), estimate(cell.step(step)));
                let Some(toll) = toll(grid, occupancy, next, step).or((left == 0).then_some(0))
                else {
                    self.note_busy(next);
                    continue;
                };
                let turning = if step == entered || cell == start { 0 } else { STRAIGHT_COST / 32 };
                let cost = cost.saturating_add(grid.step_cost(cell, step) + toll + turning);
                let known = self.reached.entry(next).or_insert((u32::MAX, step));
                if cost < known.0 {
                    *known = (cost, step);
                    self.open.push((Reverse(u64::from(cost) + left * GREED / 10), cost, next));
                }
            }
        }
        None
    }

    fn begin(&mut self, start: Cell) {
        // Clearing takes as long as the largest search did.
        if self.reached.capacity() > 1 << 13 {
            self.reached = HashMap::new();
        }
        self.reached.clear();
        self.open.clear();
        self.busy = [start; 2];
        self.reached.insert(start, (0, Direction::East));
        self.open.push((Reverse(0), 0, start));
    }

    fn note_busy(&mut self, Cell { x, y }: Cell) {
        let [min, max] = self.busy;
        self.busy = [Cell::new(min.x.min(x), min.y.min(y)), Cell::new(max.x.max(x), max.y.max(y))];
    }

    fn trace(&mut self, start: Cell, mut cell: Cell) {
        self.legs.clear();
        while cell != start {
            let direction = self.reached[&cell].1;
            match self.legs.last_mut() {
                Some(leg) if leg.direction == direction => leg.steps += 1,
                _ => self.legs.push(Leg { direction, steps: 1 }),
            }
            cell = cell.step(reverse(direction));
        }
    }
}

/// What entering `cell` by `step` is likely to cost beyond the step. `None` if somebody is busy there.
#[inline]
fn toll(grid: &Grid, occupancy: &Occupancy, cell: Cell, step: Direction) -> Option<u32> {
    let mark = occupancy.get(cell);
    let tenths = match (mark.kind(), mark.onward().is_some_and(|theirs| is_sharp(step, theirs))) {
        (Use::Busy, _) => return None,
        (Use::Waiting, true) => 90,
        (Use::Waiting, false) => 50,
        (Use::Entering, true) => 28,
        (Use::Entering, false) => 4,
        (Use::Idle, _) => 15,
        _ => 0,
    };
    let is_open = |side| grid.is_open(cell.step(turned(step, side)));
    let is_left_lane = !step.is_diagonal() && !is_open(-2) && is_open(2);
    Some((tenths + if is_left_lane { 10 } else { 0 }) * STRAIGHT_COST / 10)
}

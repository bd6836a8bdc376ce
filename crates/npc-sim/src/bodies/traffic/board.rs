//! The state of one band while its turns are settled, and the moves that can be made on it.

use super::steering::{Steering, Step};
use super::turn::{Decision, Entry, Turn};
use crate::bodies::mark::{Badge, Cause, Mark, Use};
use crate::bodies::occupancy::Rows;
use crate::movement::{Stride, reverse};
use crate::prelude::*;

/// A squeeze takes so many times as long as a step.
const SQUEEZE_SLOWNESS: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Progress {
    NotBegun,
    Begun,
    /// It can still be pushed.
    Waits,
    Done,
}

/// An agent is known by the index of its turn.
pub(super) struct Board<'a, 'r> {
    pub(super) turns: &'a [Turn],
    pub(super) progress: &'a mut [Progress],
    pub(super) decisions: &'a mut [Decision],
    pub(super) rows: &'a mut Rows<'r>,
    pub(super) map: &'a NavMap,
    pub(super) clock: &'a Clock,
    pub(super) has_nudged: bool,
}

impl Board<'_, '_> {
    /// The one place that says on which grid an agent walks.
    #[inline(always)]
    pub(super) fn steering(&self, index: usize) -> Steering<'_> {
        let (turn, rows, clock) = (&self.turns[index], &*self.rows, self.clock);
        Steering { turn, grid: self.map.view(turn.keys).grid(), rows, clock }
    }

    #[inline(always)]
    pub(super) fn take(&mut self, index: usize, step: Step) {
        let mark = self.enter(index, step);
        self.rows.set(self.turns[index].here, mark.left_behind());
    }

    /// `ahead` counts those between it and an agent that moves.
    pub(super) fn stay(&mut self, index: usize, cause: Cause, ahead: u32) {
        let turn = &self.turns[index];
        if turn.is_nudged() {
            // Whoever still needs its cell asks again.
            let idle = Mark::resting(Use::Idle, false, Badge::NONE);
            self.rows.set(turn.here, idle);
            (self.decisions[index].mark, self.progress[index]) = (idle, Progress::Done);
        } else {
            self.decisions[index].mark = Mark::waiting(turn.wanted(), cause, ahead);
            self.progress[index] = Progress::Waits;
        }
    }

    /// Asks the idle agent on `cell` to take a step in the next tick.
    pub(super) fn nudge(&mut self, cell: Cell, direction: Direction) {
        self.rows.set(cell, Mark::waiting(direction, Cause::Nudge, 0));
        self.has_nudged = true;
    }

    /// `one` takes the step that it wants, and `other` the opposite one, if both can.
    pub(super) fn squeeze(&mut self, one: usize, other: usize) {
        let direction = self.turns[one].wanted();
        let pair = [(one, direction), (other, reverse(direction))];
        let is_possible = |&(index, direction): &_| {
            let steering = self.steering(index);
            steering.grid.can_step(steering.turn.here, direction) && !steering.is_crossed(direction)
        };
        if pair.iter().all(is_possible) {
            self.move_together(&pair, SQUEEZE_SLOWNESS);
            self.decisions[one].entry = Entry::Squeeze;
            self.decisions[other].entry = Entry::Squeeze;
        }
    }

    /// Each takes the cell of another, so all their steps end in one tick.
    pub(super) fn move_together(&mut self, movers: &[(usize, Direction)], slowness: u32) {
        let ticks = movers.iter().map(|&(index, direction)| {
            let (turn, grid) = (&self.turns[index], self.steering(index).grid);
            Stride::time_for(grid.step_cost(turn.here, direction), turn.pace).div_ceil(Stride::TICK)
        });
        let ticks = (ticks.fold(1, u32::max) * slowness).min(Stride::MOST_TICKS);
        for &(index, direction) in movers {
            let steering = self.steering(index);
            let (rejoin, next, excess) = steering.waypoints().rejoin(steering.grid, direction);
            let (next, rejoin) = (next.unwrap_or(direction), Some(rejoin));
            self.enter(index, Step { direction, next, ticks, rejoin, excess, cost: 0 });
        }
    }

    #[inline(always)]
    fn enter(&mut self, index: usize, step: Step) -> Mark {
        let Step { direction, next, ticks, rejoin, excess, .. } = step;
        let mark = Mark::entering(direction, next, self.clock.tick + u64::from(ticks));
        let target = self.turns[index].here.step(direction);
        let is_close = (1..=2).contains(&ticks) && self.rows.get(target) != Mark::FREE;
        let entry = if is_close { Entry::Close } else { Entry::Plain };
        self.rows.set(target, mark);
        let gain = (direction.cost().cast_signed() - excess).clamp(-30_000, 30_000) as i16;
        self.decisions[index] = Decision { mark, rejoin, gain, entry, doze: 1 };
        self.progress[index] = Progress::Done;
        mark
    }
}

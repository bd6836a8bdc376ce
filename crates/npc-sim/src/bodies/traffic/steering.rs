//! Which step a walker would like, given who is around it. Nothing here changes the grid.
//!
//! Every choice has a cost in the units of paths: the longer way, the wait, and the trouble ahead.

use throng_nav::STRAIGHT_COST;

use super::turn::Turn;
use crate::bodies::knob;
use crate::bodies::mark::{Mark, Use};
use crate::bodies::occupancy::Rows;
use crate::movement::{Rejoin, Stride, Waypoints, reverse, turned};
use crate::prelude::*;

/// So many hundredths of a plain step.
pub(super) const fn percent(share: i32) -> i32 {
    share * STRAIGHT_COST as i32 / 100
}

/// A step that can begin now.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) direction: Direction,
    pub(super) next: Direction,
    pub(super) ticks: u32,
    pub(super) rejoin: Option<Rejoin>,
    /// How much longer it makes the way.
    pub(super) excess: i32,
    pub(super) cost: i32,
}

/// One agent's view of its surroundings.
pub(super) struct Steering<'a> {
    pub(super) turn: &'a Turn,
    pub(super) grid: &'a Grid,
    pub(super) rows: &'a Rows<'a>,
    pub(super) clock: &'a Clock,
}

impl Steering<'_> {
    /// The best step, or `None` if it is better to wait for the next cell of the path.
    #[inline]
    pub(super) fn choose(&self) -> Option<Step> {
        let onward = self.step_onward();
        let limit = match onward {
            Some(step) => step.cost,
            None => self.cost_of_waiting(),
        };
        if limit <= percent(knob(0, 10)) {
            return onward.map(|step| self.step_off_wall().unwrap_or(step));
        }
        self.best_side_step(limit, onward.is_some()).or(onward.filter(|_| !self.lets_pass()))
    }

    /// The next step of the path.
    #[inline(always)]
    pub(super) fn step_onward(&self) -> Option<Step> {
        let direction = self.turn.wanted();
        let (ticks, delay) = self.entry(direction)?;
        let next = self.turn.path.second_step();
        let risk = next.map_or(0, |next| self.risk(self.turn.target(), next));
        let (next, cost) = (next.unwrap_or(direction), delay + risk + self.risk_in_passage());
        Some(Step { direction, next, ticks, rejoin: None, excess: 0, cost })
    }

    /// A step in any legal direction, with the way back to the path.
    #[inline]
    pub(super) fn step_aside(&self, direction: Direction, waypoints: &Waypoints) -> Option<Step> {
        let (ticks, delay) = self.entry(direction)?;
        let (rejoin, next, excess) = waypoints.rejoin(self.grid, direction);
        let risk = next.map_or(0, |next| self.risk(self.turn.here.step(direction), next));
        let (next, rejoin) = (next.unwrap_or(direction), Some(rejoin));
        Some(Step { direction, next, ticks, rejoin, excess, cost: excess + delay + risk })
    }

    pub(super) fn waypoints(&self) -> Waypoints {
        Waypoints::new(self.turn.here, &self.turn.path)
    }

    /// Whether it has got nowhere for so long that it no longer gives way to younger walks.
    #[inline(always)]
    pub(super) fn is_out_of_patience(&self) -> bool {
        u32::from(self.turn.stalled) * 10 > knob(1, 30) as u32 * self.clock.ticks_per_second
    }

    /// Whether a diagonal step would cross one that is under way.
    #[inline(always)]
    pub(super) fn is_crossed(&self, direction: Direction) -> bool {
        direction.is_diagonal()
            && [-1, 1].into_iter().any(|side| {
                let mark = self.rows.get(self.turn.here.step(turned(direction, side)));
                mark.kind() == Use::Entering
                    && mark.direction() == turned(direction, 2 * side)
                    && mark.ticks_left(self.clock.tick) > 0
            })
    }

    /// In how many ticks the step would end, and the cost of being held up by the one that it follows.
    #[inline(always)]
    pub(super) fn entry(&self, direction: Direction) -> Option<(u32, i32)> {
        let mark = self.rows.get(self.turn.here.step(direction));
        if mark.is_held() || self.is_crossed(direction) {
            return None;
        }
        let own = self.turn.ticks_for(self.grid, direction);
        if mark == Mark::FREE {
            return Some((own, 0));
        }
        let mut theirs = mark.ticks_left(self.clock.tick);
        // One who turns sharply back would brush past, unless it is well ahead.
        if is_sharp(direction, mark.direction()) && 3 * theirs > 2 * own {
            if !self.is_out_of_patience() {
                return None;
            }
            theirs = (2 * theirs).min(Stride::MOST_TICKS);
        }
        Some((own.max(theirs), self.cost_of_ticks(theirs.saturating_sub(own))))
    }

    #[inline]
    fn cost_of_waiting(&self) -> i32 {
        let (wanted, mark) = (self.turn.wanted(), self.rows.get(self.turn.target()));
        let is_head_on = mark.onward() == Some(reverse(wanted));
        let cost = match mark.kind() {
            _ if is_head_on => percent(knob(2, 130)),
            Use::Free | Use::Leaving => percent(knob(3, 40)),
            Use::Entering => {
                let is_sharp = mark.onward().is_some_and(|theirs| is_sharp(wanted, theirs));
                self.cost_of_ticks(mark.ticks_left(self.clock.tick))
                    + percent(if is_sharp { knob(4, 45) } else { knob(5, 15) })
            }
            Use::Waiting | Use::Deciding => percent(knob(6, 110)),
            Use::Pausing => percent(knob(7, 40)),
            Use::Idle | Use::Busy => percent(300),
        };
        cost + self.cost_of_ticks(self.turn.stalled.into()).min(percent(knob(8, 200))) * knob(9, 20)
            / 100
    }

    /// The trouble that it is likely to meet when it goes on from `cell`.
    #[inline(always)]
    fn risk(&self, cell: Cell, next: Direction) -> i32 {
        let mut share = knob(10, 90);
        for steps in 1..=knob(46, 3) as u16 {
            let ahead = cell.advance(next, steps);
            let mark = self.rows.get(ahead);
            match mark.kind() {
                _ if mark.onward() == Some(reverse(next)) => return percent(share),
                Use::Free | Use::Leaving if self.grid.is_open(ahead) => {
                    share = share * knob(11, 70) / 100
                }
                Use::Waiting if steps == 1 => return percent(knob(12, 40)),
                Use::Idle | Use::Busy if steps == 1 && ahead != self.turn.path.goal => {
                    return percent(90);
                }
                _ => break,
            }
        }
        0
    }

    /// What a step costs beyond the way that it adds. All keep right, the more so along a wall, so that
    /// opposing streams sort themselves into lanes.
    #[inline(always)]
    pub(super) fn dislike(&self, direction: Direction) -> i32 {
        let wanted = self.turn.wanted();
        let is_walled = |side| {
            !wanted.is_diagonal() && !self.grid.is_open(self.turn.here.step(turned(wanted, side)))
        };
        percent(match (direction as u8).wrapping_sub(wanted as u8) % 8 {
            0 | 4 => 0,
            1..4 if is_walled(-2) => knob(18, 0),
            1..4 => knob(16, 5),
            _ if is_walled(2) => knob(19, 60),
            _ => knob(17, 20),
        })
    }

    /// A guess at the whole cost of a step.
    #[inline]
    pub(super) fn rough_cost(&self, direction: Direction) -> i32 {
        let eighths = (direction as u8).wrapping_sub(self.turn.wanted() as u8) % 8;
        percent([0, 60, knob(47, 120), 220, 200, 220, knob(47, 120), 60][usize::from(eighths)])
            + self.dislike(direction)
    }

    #[inline(always)]
    fn risk_in_passage(&self) -> i32 {
        if self.lets_pass() { percent(knob(13, 50)) } else { 0 }
    }

    /// Whether its next cell is the mouth of a narrow passage, through which somebody is coming.
    #[inline]
    fn lets_pass(&self) -> bool {
        let (here, mouth) = (self.turn.here, self.turn.target());
        let Some(inward) = self.turn.path.second_step() else { return false };
        if !self.is_narrow(mouth.step(inward), inward)
            || self.is_narrow(mouth, inward)
            || self.is_narrow(here, self.turn.wanted())
            || u32::from(self.turn.stalled) * 10 > knob(14, 30) as u32 * self.clock.ticks_per_second
        {
            return false;
        }
        let mut cell = mouth;
        for step in self.turn.path.steps().skip(1).take(knob(15, 4) as usize) {
            cell = cell.step(step);
            let mark = self.rows.get(cell);
            if mark.onward() == Some(reverse(step)) {
                return true;
            }
            if mark.is_held() || !self.is_narrow(cell, step) {
                break;
            }
        }
        false
    }

    #[inline(always)]
    fn is_narrow(&self, cell: Cell, direction: Direction) -> bool {
        !direction.is_diagonal()
            && [2, -2]
                .into_iter()
                .all(|side| !self.grid.is_open(cell.step(turned(direction, side))))
    }

    /// The cheapest step off the path that costs less than `limit`. Of equals it takes the one to the
    /// right, so that opposing streams sort themselves into lanes.
    fn best_side_step(&self, mut limit: i32, can_go_on: bool) -> Option<Step> {
        let (wanted, waypoints) = (self.turn.wanted(), self.waypoints());
        let blocker = self.rows.get(self.turn.target());
        // Otherwise it could circle for ever, around a crowd or with another walker.
        let must_gain = can_go_on
            || matches!(blocker.kind(), Use::Idle | Use::Busy)
            || self.is_out_of_patience();
        let mut best = None;
        for eighths in [1, -1, 2, -2] {
            let direction = turned(wanted, eighths);
            let dislike = self.dislike(direction);
            if self.rows.get(self.turn.here.step(direction)).is_held()
                || waypoints.least_excess(direction) + dislike >= limit
                || !self.grid.can_step(self.turn.here, direction)
            {
                continue;
            }
            if let Some(step) = self.step_aside(direction, &waypoints)
                && step.cost + dislike < limit
                && (!must_gain || step.excess < direction.cost().cast_signed() - percent(5))
            {
                (limit, best) = (step.cost + dislike, Some(step));
            }
        }
        best
    }

    /// A step away from a wall along which the path runs, where there is room to walk clear of it.
    #[inline(always)]
    fn step_off_wall(&self) -> Option<Step> {
        let (here, leg) = (self.turn.here, self.turn.path.legs().next()?);
        if leg.steps < knob(20, 5) as u16 || leg.direction.is_diagonal() {
            return None;
        }
        let beside = |steps, side, cells| {
            here.advance(leg.direction, steps).advance(turned(leg.direction, side), cells)
        };
        let is_wall = |cell| !self.grid.is_open(cell) && self.grid.contains(cell);
        let away = [2, -2]
            .into_iter()
            .find(|&side| (1..=3).all(|steps| is_wall(beside(steps, -side, 1))))?;
        let direction = turned(leg.direction, away / 2);
        if !(1..=3).all(|steps| self.grid.is_open(beside(steps, away, 2)))
            || !self.grid.can_step(here, direction)
        {
            return None;
        }
        let step = self.step_aside(direction, &self.waypoints())?;
        let keeps_clear = step.rejoin.is_some_and(|it| it.passed >= leg.steps.min(5))
            && step.next != turned(leg.direction, -away / 2);
        (keeps_clear && step.cost <= percent(85)).then_some(step)
    }

    #[inline(always)]
    fn cost_of_ticks(&self, ticks: u32) -> i32 {
        Stride::cost_covered(ticks, self.turn.pace).min(1 << 20).cast_signed()
    }
}

/// Whether going `then` after `first` turns by three eighths or more.
#[inline(always)]
pub(super) fn is_sharp(first: Direction, then: Direction) -> bool {
    (3..=5).contains(&((then as u8).wrapping_sub(first as u8) % 8))
}

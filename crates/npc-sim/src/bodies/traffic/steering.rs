//! Which step a walker would like, given who is around it. Nothing here changes the grid.
//!
//! Every choice has a cost in the units of paths: the longer way, the wait, and the trouble ahead. The
//! weights were fitted to the benchmark maps, on which halving or doubling one changes little.

use throng_nav::STRAIGHT_COST;

use super::turn::Turn;
use crate::bodies::mark::{Mark, Use};
use crate::bodies::occupancy::Rows;
use crate::movement::{Rejoin, Stride, Waypoints, eighths_between, is_sharp, reverse};
use crate::prelude::*;

/// After getting nowhere for so many seconds, a walker no longer gives way to a younger walk.
const PATIENCE: u32 = 10;

/// How many seconds it lets others out of a narrow passage before it goes in.
const COURTESY: u32 = 8;

/// How many cells ahead it looks for those who come towards it, in the open and into a passage.
const LOOKAHEAD: u16 = 4;
pub(super) const PASSAGE_LOOKAHEAD: u16 = 6;

/// After so many detours round the busy, a walker takes no more side steps of its own accord. Each may have
/// led it back to them, and it could go to and fro for ever.
const MOST_DETOURS: u8 = 5;

/// A shorter leg along a wall is not worth two more turns.
const LONG_LEG: u16 = 5;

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
    /// The best step, or `None` if it is better to wait for the cell that it wants.
    #[inline]
    pub(super) fn choose(&self) -> Option<Step> {
        let step = self.cheapest_step()?;
        if self.turn.detours > 0 && self.may_undo_detour(step) {
            return self.step_onward().filter(|_| !self.lets_pass());
        }
        Some(step)
    }

    /// Whether it has given up looking for better ways than its path.
    pub(super) fn trusts_only_path(&self) -> bool {
        self.turn.detours >= MOST_DETOURS
    }

    /// The way back to a path goes by the map, which does not show the busy.
    #[cold]
    fn may_undo_detour(&self, Step { direction, rejoin, .. }: Step) -> bool {
        let Some(rejoin) = rejoin else { return false };
        let Turn { mut path, here, .. } = *self.turn;
        rejoin.apply(&mut path, here, direction);
        let mut cell = here.step(direction);
        self.trusts_only_path()
            || path.steps().take(PASSAGE_LOOKAHEAD.into()).any(|step| {
                cell = cell.step(step);
                self.rows.get(cell).kind() == Use::Busy
            })
    }

    #[inline(always)]
    fn cheapest_step(&self) -> Option<Step> {
        let Some(onward) = self.step_onward() else {
            let blocker = self.rows.get(self.turn.target());
            let must_gain =
                matches!(blocker.kind(), Use::Idle | Use::Busy) || self.is_out_of_patience();
            return self.best_side_step(self.cost_of_waiting(blocker), must_gain);
        };
        if self.lets_pass() {
            self.best_side_step(onward.cost + percent(75), true)
        } else if onward.cost > percent(15) {
            self.best_side_step(onward.cost, true).or(Some(onward))
        } else {
            self.step_off_wall().or(Some(onward))
        }
    }

    /// The step that it wants.
    #[inline(always)]
    pub(super) fn step_onward(&self) -> Option<Step> {
        let direction = self.turn.wanted();
        let (ticks, delay) = self.entry(direction)?;
        if !self.turn.keeps_to_path() {
            return Some(Step { cost: 0, ..self.step_aside(direction, &self.waypoints())? });
        }
        let next = self.turn.path.second_step();
        let cost = delay + self.risk(self.turn.target(), next);
        Some(Step {
            direction,
            next: next.unwrap_or(direction),
            ticks,
            rejoin: None,
            excess: 0,
            cost,
        })
    }

    /// A step in any legal direction, with the way back to the path.
    #[inline]
    pub(super) fn step_aside(&self, direction: Direction, waypoints: &Waypoints) -> Option<Step> {
        let (ticks, delay) = self.entry(direction)?;
        let (rejoin, next, excess) = waypoints.rejoin(self.grid, direction);
        let risk = self.risk(self.turn.here.step(direction), next);
        let (next, rejoin) = (next.unwrap_or(direction), Some(rejoin));
        Some(Step { direction, next, ticks, rejoin, excess, cost: excess + delay + risk })
    }

    pub(super) fn waypoints(&self) -> Waypoints {
        Waypoints::new(self.turn.here, &self.turn.path)
    }

    #[inline(always)]
    pub(super) fn is_out_of_patience(&self) -> bool {
        u32::from(self.turn.stalled) > PATIENCE * self.clock.ticks_per_second
    }

    /// Whether a diagonal step would cross one that is under way.
    #[inline(always)]
    pub(super) fn is_crossed(&self, direction: Direction) -> bool {
        direction.is_diagonal()
            && [-1, 1].into_iter().any(|side| {
                let mark = self.rows.get(self.turn.here.step(direction.turned(side)));
                mark.kind() == Use::Entering
                    && mark.direction() == direction.turned(2 * side)
                    && mark.ticks_left(self.clock.tick) > 0
            })
    }

    /// In how many ticks the step would end, and the cost of being held up by the one that it follows.
    /// `None` if it cannot begin now.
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

    /// What a step costs beyond the way that it adds. All keep right, the more so along a wall, so that
    /// opposing streams sort themselves into lanes.
    #[inline(always)]
    pub(super) fn dislike(&self, direction: Direction) -> i32 {
        let (here, wanted) = (self.turn.here, self.turn.wanted());
        percent(match eighths_between(wanted, direction) {
            0 | 4 => 0,
            1..4 => 7,
            _ if wanted.is_diagonal() || self.grid.is_open(here.step(wanted.turned(2))) => 20,
            _ => 75,
        })
    }

    /// A guess at what it loses by being pushed one step.
    #[inline]
    pub(super) fn cost_of_push(&self, direction: Direction) -> i32 {
        const BY_EIGHTHS: [i32; 8] = [0, 60, 55, 220, 200, 220, 55, 60];
        percent(BY_EIGHTHS[usize::from(eighths_between(self.turn.wanted(), direction))])
            + self.dislike(direction)
    }

    #[inline]
    fn cost_of_waiting(&self, blocker: Mark) -> i32 {
        let wanted = self.turn.wanted();
        let cost = match blocker.kind() {
            _ if blocker.onward() == Some(reverse(wanted)) => percent(125),
            Use::Free | Use::Leaving => percent(60),
            Use::Entering => {
                let is_sharp = blocker.onward().is_some_and(|theirs| is_sharp(wanted, theirs));
                self.cost_of_ticks(blocker.ticks_left(self.clock.tick))
                    + percent(if is_sharp { 70 } else { 25 })
            }
            Use::Waiting | Use::Deciding => percent(55),
            Use::Pausing => percent(40),
            Use::Idle | Use::Busy => percent(300),
        };
        cost + self.cost_of_ticks(self.turn.stalled.into()).min(percent(200)) / 10
    }

    /// The trouble that it is likely to meet when it goes on from `cell`.
    #[inline(always)]
    fn risk(&self, cell: Cell, next: Option<Direction>) -> i32 {
        let Some(next) = next else { return 0 };
        let mut head_on = percent(100);
        for steps in 1..=LOOKAHEAD {
            let ahead = cell.advance(next, steps);
            let mark = self.rows.get(ahead);
            if !mark.is_held() && self.grid.is_open(ahead) {
                head_on = head_on * 4 / 5;
                continue;
            }
            return match (mark.onward().map(|theirs| eighths_between(next, theirs)), mark.kind()) {
                (Some(4), _) => head_on,
                (Some(3 | 5), _) => head_on / 2,
                (_, Use::Waiting) if steps == 1 => percent(55),
                (_, Use::Idle | Use::Busy) if steps == 1 && ahead != self.turn.path.goal => {
                    percent(90)
                }
                _ => 0,
            };
        }
        0
    }

    /// Whether its next cell is the mouth of a narrow passage, through which somebody is coming.
    #[inline(always)]
    fn lets_pass(&self) -> bool {
        let (here, mouth) = (self.turn.here, self.turn.target());
        let Some(inward) = self.turn.path.second_step() else { return false };
        if !self.is_narrow(mouth.step(inward), inward)
            || self.is_narrow(mouth, inward)
            || self.is_narrow(here, self.turn.wanted())
            || !self.turn.keeps_to_path()
            || u32::from(self.turn.stalled) > COURTESY * self.clock.ticks_per_second
        {
            return false;
        }
        let mut cell = mouth;
        for step in self.turn.path.steps().skip(1).take(PASSAGE_LOOKAHEAD.into()) {
            cell = cell.step(step);
            let mark = self.rows.get(cell);
            if mark.is_held() || !self.is_narrow(cell, step) {
                return mark.onward() == Some(reverse(step));
            }
        }
        false
    }

    #[inline(always)]
    fn is_narrow(&self, cell: Cell, direction: Direction) -> bool {
        !direction.is_diagonal()
            && [2, -2].into_iter().all(|side| !self.grid.is_open(cell.step(direction.turned(side))))
    }

    /// The cheapest step off the path that costs less than `limit`. One that need not gain ground could
    /// go on for ever: round a crowd, or to and fro with another walker.
    fn best_side_step(&self, mut limit: i32, must_gain: bool) -> Option<Step> {
        let (here, mut waypoints, mut best) = (self.turn.here, None, None);
        for direction in [1, -1, 2, -2].map(|eighths| self.turn.wanted().turned(eighths)) {
            if self.rows.get(here.step(direction)).is_held() {
                continue;
            }
            let (dislike, waypoints) =
                (self.dislike(direction), waypoints.get_or_insert_with(|| self.waypoints()));
            if waypoints.least_excess(direction) + dislike < limit
                && self.grid.can_step(here, direction)
                && let Some(step) = self.step_aside(direction, waypoints)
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
        if leg.steps < LONG_LEG || leg.direction.is_diagonal() {
            return None;
        }
        let beside = |steps, side, cells| {
            here.advance(leg.direction, steps).advance(leg.direction.turned(side), cells)
        };
        let is_wall = |cell| !self.grid.is_open(cell) && self.grid.contains(cell);
        let away = [2, -2]
            .into_iter()
            .find(|&side| (1..=3).all(|steps| is_wall(beside(steps, -side, 1))))?;
        let direction = leg.direction.turned(away / 2);
        if !(1..=3).all(|steps| self.grid.is_open(beside(steps, away, 2)))
            || !self.grid.can_step(here, direction)
        {
            return None;
        }
        let step = self.step_aside(direction, &self.waypoints())?;
        let keeps_clear = step.rejoin.is_some_and(|it| it.passed >= LONG_LEG)
            && step.next != leg.direction.turned(-away / 2);
        (keeps_clear && step.cost <= percent(85)).then_some(step)
    }

    #[inline(always)]
    fn cost_of_ticks(&self, ticks: u32) -> i32 {
        Stride::cost_covered(ticks, self.turn.pace).min(1 << 20).cast_signed()
    }
}

//! Getting back to a path after a step to the side, with no search.
//!
//! The agent heads straight for the furthest corner of its path that it can reach on two legs. So a side
//! step is often free, and the agent stays in its new lane.

use throng_nav::Leg;

use super::path::Path;
use crate::prelude::*;

/// How many legs ahead a path is rejoined at most.
const LEGS_AHEAD: usize = 4;

/// The same in steps. A diagonal line is tested cell by cell, so it counts threefold.
const STEPS_AHEAD: u16 = 48;

/// How a path changes for a side step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rejoin {
    /// The steps of the old path that the new legs replace.
    pub(crate) passed: u16,
    is_straight_first: bool,
}

/// The cells at which a path can be rejoined, nearest first.
pub(crate) struct Waypoints {
    here: Cell,
    points: [Waypoint; LEGS_AHEAD + 2],
    count: usize,
}

#[derive(Clone, Copy)]
struct Waypoint {
    cell: Cell,
    steps: u16,
    /// Along the path, on plain ground.
    cost: u32,
    /// How the path goes on from it.
    onward: Option<Direction>,
}

impl Waypoints {
    #[inline]
    pub(crate) fn new(here: Cell, path: &Path) -> Self {
        let mut last = Waypoint { cell: here, steps: 0, cost: 0, onward: None };
        let (mut points, mut count, mut reach) = ([last; LEGS_AHEAD + 2], 0, STEPS_AHEAD);
        for (nth, Leg { direction, steps }) in path.legs().enumerate() {
            points[count.max(1) - 1].onward = Some(direction);
            let weight = if direction.is_diagonal() { 3 } else { 1 };
            let taken = steps.min(if direction.is_diagonal() { reach / 3 } else { reach });
            if nth == LEGS_AHEAD || taken == 0 {
                break;
            }
            let after = |part: u16| Waypoint {
                cell: last.cell.advance(direction, part),
                steps: last.steps + part,
                cost: last.cost + u32::from(part) * direction.cost(),
                onward: (part < steps).then_some(direction),
            };
            // Clutter may hide the end of a long leg, but seldom its first cells.
            for near in [2, 4] {
                if last.steps < near && near < last.steps + taken {
                    (points[count], count) = (after(near - last.steps), count + 1);
                }
            }
            last = after(taken);
            (points[count], count) = (last, count + 1);
            reach = if taken < steps { 0 } else { reach - taken * weight };
        }
        Self { here, points, count }
    }

    #[inline(always)]
    fn points(&self) -> &[Waypoint] {
        &self.points[..self.count]
    }

    /// No way back after a step in `direction` makes the path longer by less.
    #[inline]
    pub(crate) fn least_excess(&self, direction: Direction) -> i32 {
        self.points().last().map_or(0, |point| self.excess(direction, point))
    }

    /// The way back after a legal step in `direction`, its first step, and how much longer it makes the
    /// path.
    pub(crate) fn rejoin(
        &self,
        grid: &Grid,
        direction: Direction,
    ) -> (Rejoin, Option<Direction>, i32) {
        let (start, back) =
            (self.here.step(direction), Rejoin { passed: 0, is_straight_first: true });
        let Some(nearest) = self.points().first() else { return (back, None, 0) };
        let usual = grid.cost(self.here).max(grid.cost(nearest.cell));
        let toll = u32::from(grid.cost(start).get().saturating_sub(usual.get())) * direction.cost();
        let is_clear = |from: Cell, leg: Leg| {
            let is_cheap = |steps| grid.cost(from.advance(leg.direction, steps)) <= usual;
            grid.is_clear(from, leg) && (grid.is_uniform() || (1..=leg.steps).all(is_cheap))
        };
        for point in self.points().iter().rev() {
            let [diagonal, straight] = legs_between(start, point.cell);
            // The longer leg goes first, which keeps a choice of free side steps for longest.
            let prefers_straight = straight.steps >= diagonal.steps;
            let orders = if diagonal.steps == 0 || straight.steps == 0 { 1 } else { 2 };
            for is_straight_first in [prefers_straight, !prefers_straight].into_iter().take(orders)
            {
                let [first, second] =
                    if is_straight_first { [straight, diagonal] } else { [diagonal, straight] };
                if is_clear(start, first)
                    && is_clear(start.advance(first.direction, first.steps), second)
                {
                    let next = if first.steps > 0 { Some(first.direction) } else { point.onward };
                    let excess = self.excess(direction, point) + toll.cast_signed();
                    return (Rejoin { passed: point.steps, is_straight_first }, next, excess);
                }
            }
        }
        (back, Some(reverse(direction)), (2 * direction.cost() + toll).cast_signed())
    }

    #[inline(always)]
    fn excess(&self, direction: Direction, point: &Waypoint) -> i32 {
        (direction.cost() + self.here.step(direction).octile_cost(point.cell)).cast_signed()
            - point.cost.cast_signed()
    }
}

impl Rejoin {
    /// Makes `path`, which began at `here`, begin after a step in `direction`.
    pub(crate) fn apply(self, path: &mut Path, here: Cell, direction: Direction) {
        let point = path.skip(here, self.passed);
        let [diagonal, straight] = legs_between(here.step(direction), point);
        let last_first =
            if self.is_straight_first { [diagonal, straight] } else { [straight, diagonal] };
        last_first.into_iter().for_each(|leg| path.prepend(leg));
    }
}

/// The diagonal and the straight leg from one cell to another. Either may have no steps.
#[inline(always)]
fn legs_between(from: Cell, to: Cell) -> [Leg; 2] {
    let (across, down) = (from.x.abs_diff(to.x), from.y.abs_diff(to.y));
    let diagonal = Leg { direction: crate::map::direction_to(from, to), steps: across.min(down) };
    let corner = from.advance(diagonal.direction, diagonal.steps);
    [
        diagonal,
        Leg { direction: crate::map::direction_to(corner, to), steps: across.abs_diff(down) },
    ]
}

#[inline(always)]
pub(crate) fn reverse(direction: Direction) -> Direction {
    direction.turned(4)
}

/// Clockwise, from 0 to 7.
#[inline(always)]
pub(crate) fn eighths_between(from: Direction, to: Direction) -> u8 {
    (to as u8).wrapping_sub(from as u8) % 8
}

/// Whether going `then` after `first` turns by more than a right angle.
#[inline(always)]
pub(crate) fn is_sharp(first: Direction, then: Direction) -> bool {
    (3..=5).contains(&eighths_between(first, then))
}

//! Settling the turns of one band: who steps where, who waits, and who makes way.
//!
//! Those who have been held up go first, by rank. Each first settles whoever stands on its next cell,
//! who so inherits its priority. Two who want each other's cells are settled together.
//!
//! Nobody is stuck for good. An agent waits only for a line that ends at one who moves. Any other line
//! ends at a bystander, who is pushed or walked around, or in a ring, which is broken. A walk that is
//! out of patience loses no ground to a younger one.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::room::{Link, Shuffle, find_shuffle};
use super::steering::{Steering, Step, is_sharp, percent};
use super::turn::{Decision, Turn};
use crate::bodies::knob;
use crate::bodies::mark::{Badge, Cause, Mark, Use};
use crate::bodies::occupancy::Rows;
use crate::movement::{Stride, reverse};
use crate::prelude::*;

/// How many agents in a line are settled for the one at its end.
const MAX_DEPTH: u32 = 32;

/// A squeeze takes so many times as long as a step.
const SQUEEZE_SLOWNESS: u32 = 3;

/// The lists of one thread, which are kept for their room.
#[derive(Default)]
pub(in crate::bodies) struct Workspace {
    pub(super) turns: Vec<Turn>,
    progress: Vec<Progress>,
    held_up: Vec<(Reverse<u64>, u32)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    NotBegun,
    Begun,
    /// It can still be pushed.
    Waits,
    Done,
}

struct Settling<'a, 'r> {
    turns: &'a [Turn],
    progress: &'a mut [Progress],
    decisions: &'a mut [Decision],
    rows: &'a mut Rows<'r>,
    map: &'a NavMap,
    clock: &'a Clock,
    has_nudged: bool,
}

/// Fills `decisions` for the workspace's turns. Returns whether an idle agent was nudged.
pub(super) fn settle(
    workspace: &mut Workspace,
    decisions: &mut Vec<Decision>,
    rows: &mut Rows<'_>,
    (map, clock): (&NavMap, &Clock),
) -> bool {
    let Workspace { turns, progress, held_up } = workspace;
    decisions.clear();
    progress.clear();
    held_up.clear();
    for (index, turn) in turns.iter().enumerate() {
        let origin = turn.here.step(reverse(turn.mark.direction()));
        if turn.mark.kind() == Use::Entering && rows.get(origin) == turn.mark.left_behind() {
            rows.set(origin, Mark::FREE);
        }
        let walks = turn.otherwise.kind() == Use::Waiting;
        rows.set(
            turn.here,
            if walks { Mark::deciding(turn.wanted(), index) } else { turn.otherwise },
        );
        decisions.push(Decision::stay(turn.otherwise));
        progress.push(if walks { Progress::NotBegun } else { Progress::Done });
        if turn.stalled > 0 {
            held_up.push((Reverse(turn.rank()), index as u32));
        }
    }
    held_up.sort_unstable();

    let mut settling = Settling { turns, progress, decisions, rows, map, clock, has_nudged: false };
    for index in held_up.iter().map(|it| it.1 as usize).chain(0..turns.len()) {
        if settling.progress[index] == Progress::NotBegun {
            settling.settle(index, 0);
        }
    }
    for (index, turn) in turns.iter().enumerate() {
        if settling.progress[index] == Progress::Waits {
            settling.rows.set(turn.here, settling.decisions[index].mark);
        }
    }
    settling.has_nudged
}

impl Settling<'_, '_> {
    fn settle(&mut self, index: usize, depth: u32) {
        let turn = &self.turns[index];
        self.progress[index] = Progress::Begun;
        if let Some(other) = self.rows.get(turn.target()).turn() {
            if self.turns[other].target() == turn.here {
                return self.meet(index, other);
            }
            if self.progress[other] == Progress::NotBegun && depth < MAX_DEPTH {
                self.settle(other, depth + 1);
                if self.progress[index] != Progress::Begun {
                    return;
                }
            }
        }
        self.go_on(index);
    }

    #[inline]
    fn go_on(&mut self, index: usize) {
        let steering = self.steering(index);
        let step = if self.is_nudged(index) { steering.step_onward() } else { steering.choose() };
        match step {
            Some(step) => self.take(index, step),
            None => self.wait(index),
        }
    }

    fn wait(&mut self, index: usize) {
        let turn = &self.turns[index];
        if self.is_nudged(index) {
            // Whoever still needs its cell asks again.
            let idle = Mark::resting(Use::Idle, false, Badge::NONE);
            self.rows.set(turn.here, idle);
            return (self.decisions[index].mark, self.progress[index]) = (idle, Progress::Done);
        }
        let blocker = self.rows.get(turn.target());
        let ahead = match blocker.turn().map(|other| (other, self.progress[other])) {
            Some((_, Progress::Begun)) => Mark::RING,
            Some((other, Progress::NotBegun)) => self.turns[other].mark.agents_ahead() + 1,
            Some((other, _)) => self.decisions[other].mark.agents_ahead() + 1,
            None if blocker.kind() == Use::Waiting => blocker.agents_ahead() + 1,
            None => 0,
        };
        let is_bystander = matches!(blocker.kind(), Use::Idle | Use::Busy);
        let cause = if is_bystander { Cause::Bystander } else { Cause::Traffic };
        self.decisions[index].mark = Mark::waiting(turn.wanted(), cause, ahead);
        self.progress[index] = Progress::Waits;
        if blocker.kind() == Use::Idle && turn.may_push {
            match self.find_shuffle(index, percent(knob(25, 900))) {
                Some(shuffle) => self.shuffle(index, &shuffle),
                None => self.nudge(turn.target(), reverse(turn.wanted())),
            }
        } else if let Some(other) = blocker.turn().filter(|&it| self.turns[it].rank() < turn.rank())
        {
            // Only the elder of two acts, so the eldest of a ring gets on.
            let is_ring = ahead >= Mark::RING;
            let limit = if is_ring {
                percent(knob(26, 500))
            } else {
                self.impatience(index, knob(27, 0), knob(28, 0)).min(percent(knob(29, 300)))
            };
            match (limit > 0).then(|| self.find_shuffle(index, limit)).flatten() {
                Some(shuffle) => self.shuffle(index, &shuffle),
                None if is_ring && self.is_time_to_squeeze(index) => self.squeeze(index, other),
                None => {}
            }
        }
    }

    fn impatience(&self, index: usize, base: i32, per_second: i32) -> i32 {
        percent(
            base + per_second * i32::from(self.turns[index].stalled.min(1000))
                / self.clock.ticks_per_second as i32,
        )
    }

    /// Each of the two wants the other's cell. The one who loses less by it makes way.
    fn meet(&mut self, one: usize, other: usize) {
        let is_elder = self.turns[one].rank() > self.turns[other].rank();
        let (elder, younger) = if is_elder { (one, other) } else { (other, one) };
        let passers =
            &[elder, younger][..if self.steering(elder).is_out_of_patience() { 1 } else { 2 }];
        let most = percent(knob(40, 500));
        let (mut limit, mut best) =
            (self.impatience(elder, knob(41, 500), knob(42, 500)).min(most), None);
        for &passer in passers {
            if let Some(shuffle) = self.find_shuffle(passer, limit) {
                (limit, best) = (shuffle.cost, Some((passer, shuffle)));
            }
        }
        match best {
            Some((passer, shuffle)) => self.shuffle(passer, &shuffle),
            None if self.is_time_to_squeeze(elder) => self.squeeze(elder, younger),
            None => {}
        }
        for index in [elder, younger] {
            if self.progress[index] != Progress::Done && self.is_nudged(index) {
                self.wait(index);
            } else if self.progress[index] != Progress::Done {
                self.decisions[index].mark =
                    Mark::waiting(self.turns[index].wanted(), Cause::Traffic, 0);
                self.progress[index] = Progress::Waits;
            }
        }
    }

    fn is_time_to_squeeze(&self, elder: usize) -> bool {
        u32::from(self.turns[elder].stalled) * 100
            >= knob(21, 30) as u32 * self.clock.ticks_per_second
    }

    /// Whether `cell` is among the next `count` of a walker's path.
    fn is_in_way(&self, cell: Cell, walker: usize, count: usize) -> bool {
        let Turn { mut here, path, .. } = self.turns[walker];
        path.steps().take(count).any(|step| {
            here = here.step(step);
            here == cell
        })
    }

    /// How the agent on the next cell of `passer` can make way: by stepping aside, by backing out, by
    /// pushing others in turn, or by a ring of them that turns through the passer's own cell.
    fn find_shuffle(&self, passer: usize, limit: i32) -> Option<Shuffle> {
        let (turn, steering) = (&self.turns[passer], self.steering(passer));
        let (start, insists) = (turn.target(), steering.is_out_of_patience());
        let blocker = self
            .rows
            .get(start)
            .turn()
            .map(|index| (self.steering(index), self.steering(index).waypoints()));
        find_shuffle((start, turn.wanted()), limit, |from, entered, step| {
            let (to, mover) = (from.step(step), self.rows.get(from).turn());
            let mark = self.rows.get(to);
            // The keys of an idle agent are not known here, so it is sent only where anybody may go.
            let grid = mover.map_or(self.map.view(Keys::NONE).grid(), |it| self.steering(it).grid);
            if !grid.can_step(from, step) {
                return None;
            }
            let rough = || match mover.filter(|&it| !self.is_nudged(it)) {
                Some(mover) => {
                    self.steering(mover).rough_cost(step)
                        + if from == start { 0 } else { percent(knob(43, 20)) }
                }
                None => step.cost().cast_signed(),
            };
            if !mark.is_held() {
                if self.is_in_way(to, passer, if from == start { 2 } else { 8 }) {
                    return Some(Link::Onward(percent(knob(24, 200))));
                }
                let is_sharp = is_sharp(entered, step);
                return match (&blocker, mover.map(|it| self.steering(it))) {
                    (Some((steering, waypoints)), _) if from == start => {
                        let cost = steering.step_aside(step, waypoints)?.cost.max(0)
                            + steering.dislike(step)
                            + if is_sharp { percent(knob(44, 40)) } else { 0 };
                        Some(Link::Last(cost))
                    }
                    (_, Some(steering)) if is_sharp || steering.entry(step).is_none() => None,
                    _ => Some(Link::Last(rough())),
                };
            }
            if step.is_diagonal() && mover.is_some() || is_sharp(entered, step) {
                return None;
            }
            match (mark.kind(), mark.turn()) {
                (_, Some(other)) if other == passer => (mover.is_some()
                    && !is_sharp(step, turn.wanted())
                    && !steering.is_crossed(turn.wanted()))
                .then(|| Link::Last(rough())),
                (_, Some(other)) => {
                    let is_firm = self.turns[other].rank() > turn.rank()
                        && (knob(45, 0) == 1
                            || insists
                            || self.steering(other).is_out_of_patience());
                    (!is_firm).then(|| Link::Onward(rough()))
                }
                (Use::Idle, _) => Some(Link::Onward(rough())),
                _ => None,
            }
        })
    }

    /// Moves those on the way of a shuffle along it, and then the passer, as far as there is room yet. The
    /// idle go in the next tick.
    fn shuffle(&mut self, passer: usize, shuffle: &Shuffle) {
        let mut cell = self.turns[passer].here;
        let steps =
            std::iter::once(self.turns[passer].wanted()).chain(shuffle.steps.iter().copied());
        let links = steps.map(|step| {
            let from = cell;
            cell = from.step(step);
            (from, step)
        });
        let links: SmallVec<[_; 8]> =
            links.take_while(|&(from, _)| self.rows.get(from).is_held()).collect();
        let movers = links.iter().map(|&(from, step)| Some((self.rows.get(from).turn()?, step)));
        if cell == self.turns[passer].here
            && let Some(ring) = movers.collect::<Option<SmallVec<[_; 8]>>>()
            && ring.len() > shuffle.steps.len()
        {
            return self.move_together(&ring, 1);
        }
        for &(from, direction) in links.iter().rev() {
            let Some(index) = self.rows.get(from).turn() else {
                self.nudge(from, direction);
                continue;
            };
            let steering = self.steering(index);
            let step = if index == passer {
                steering.step_onward()
            } else {
                steering.step_aside(direction, &steering.waypoints())
            };
            step.into_iter().for_each(|step| self.take(index, step));
        }
    }

    fn nudge(&mut self, cell: Cell, direction: Direction) {
        self.rows.set(cell, Mark::waiting(direction, Cause::Nudge, 0));
        self.has_nudged = true;
    }

    /// `one` takes its next step, and `other` the opposite one.
    fn squeeze(&mut self, one: usize, other: usize) {
        let direction = self.turns[one].wanted();
        let pair = [(one, direction), (other, reverse(direction))];
        let is_possible = |&(index, direction): &_| {
            let steering = self.steering(index);
            steering.grid.can_step(steering.turn.here, direction) && !steering.is_crossed(direction)
        };
        if !pair.iter().all(is_possible) {
            return;
        }
        self.move_together(&pair, SQUEEZE_SLOWNESS);
        self.decisions[one].is_squeeze = true;
        self.decisions[other].is_squeeze = true;
    }

    /// Each takes the cell of another, so all their steps end in one tick.
    fn move_together(&mut self, movers: &[(usize, Direction)], slowness: u32) {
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
    fn take(&mut self, index: usize, step: Step) {
        let mark = self.enter(index, step);
        self.rows.set(self.turns[index].here, mark.left_behind());
    }

    #[inline(always)]
    fn enter(&mut self, index: usize, step: Step) -> Mark {
        let Step { direction, next, ticks, rejoin, excess, .. } = step;
        let mark = Mark::entering(direction, next, self.clock.tick + u64::from(ticks));
        self.rows.set(self.turns[index].here.step(direction), mark);
        let gain = (direction.cost().cast_signed() - excess).clamp(-30_000, 30_000) as i16;
        self.decisions[index] = Decision { mark, rejoin, gain, is_squeeze: false };
        self.progress[index] = Progress::Done;
        mark
    }

    #[inline(always)]
    fn is_nudged(&self, index: usize) -> bool {
        self.turns[index].otherwise.waits_for(Cause::Nudge)
    }

    /// The one place that says on which grid an agent walks.
    #[inline(always)]
    fn steering(&self, index: usize) -> Steering<'_> {
        let (turn, rows, clock) = (&self.turns[index], &*self.rows, self.clock);
        Steering { turn, grid: self.map.view(turn.keys).grid(), rows, clock }
    }
}

//! Settling the turns of one band: who steps where, who waits, and who makes way.
//!
//! Those who have been held up go first, the older walk before the younger. Each first settles whoever
//! stands on its next cell, who so inherits its priority, and then pushes that one if it has stayed. Two
//! who want each other's cells are settled together.
//!
//! Nobody is stuck for good. A walker that is out of patience loses no ground to a younger one, and gets
//! past it, by a squeeze if there is no other way. So the oldest walk ends, and then the next.

use std::cmp::Reverse;

use super::board::{Board, Progress};
use super::pushing;
use super::steering::percent;
use super::turn::{Decision, Turn};
use crate::bodies::mark::{Cause, Mark, Use};
use crate::bodies::occupancy::Rows;
use crate::movement::reverse;
use crate::prelude::*;

/// How many agents in a line are settled for the one at its end.
const MAX_DEPTH: u32 = 32;

/// What a push may cost the others, where the walker could as well wait.
const LIGHT_PUSH: i32 = percent(350);

/// The same where waiting will not help. Beyond it, two squeeze past each other.
const HARD_PUSH: i32 = percent(700);

/// The same for the idle, who lose nothing.
const PUSH_OF_IDLE: i32 = percent(900);

/// In a crowd, walkers push on a common beat, so many times a second. Then they also end their steps
/// together, and a whole ring of them is free to turn at the next beat.
const BEATS_PER_SECOND: u32 = 3;

/// After so many ticks a waiting walker looks again for a way round a slow one.
const MOST_DOZE: u32 = 15;

/// The lists of one thread, which are kept for their room.
#[derive(Default)]
pub(in crate::bodies) struct Workspace {
    pub(super) turns: Vec<Turn>,
    progress: Vec<Progress>,
    held_up: Vec<(Reverse<u64>, u32)>,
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
    rows.warm_for(turns.len());
    for (index, turn) in turns.iter_mut().enumerate() {
        let origin = turn.here.step(reverse(turn.mark.direction()));
        if turn.mark.kind() == Use::Entering && rows.get(origin) == turn.mark.left_behind() {
            rows.set(origin, Mark::FREE);
        }
        if turn.otherwise.waits_for(Cause::Traffic) && turn.wanted().is_diagonal() {
            square_up(turn, rows);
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

    let board = &mut Board { turns, progress, decisions, rows, map, clock, has_nudged: false };
    for index in held_up.iter().map(|it| it.1 as usize).chain(0..turns.len()) {
        if board.progress[index] == Progress::NotBegun {
            settle_turn(board, index, 0);
        }
    }
    for (index, turn) in turns.iter().enumerate() {
        if board.progress[index] == Progress::Waits {
            board.rows.set(turn.here, board.decisions[index].mark);
        }
    }
    board.has_nudged
}

/// In a crowd a walker takes a straight step in place of a diagonal one, which would miss the beat.
#[inline(always)]
fn square_up(turn: &mut Turn, rows: &Rows<'_>) {
    let mark = |step| rows.get(turn.here.step(step));
    let is_bystander = |step| mark(step).is_held() && mark(step).onward().is_none();
    if walkers_around(turn.here, rows) < 3 || is_bystander(turn.wanted()) {
        return;
    }
    let sides = [1, -1].map(|eighths| turn.wanted().turned(eighths));
    let hindrance =
        |&step: &Direction| (mark(step).is_held(), mark(step).onward() == Some(reverse(step)));
    if let Some(side) = sides.into_iter().filter(|&it| !is_bystander(it)).min_by_key(hindrance) {
        (turn.otherwise, turn.saving) = (Mark::waiting(side, Cause::Traffic, 0), 0);
    }
}

#[inline(always)]
fn walkers_around(cell: Cell, rows: &Rows<'_>) -> usize {
    Direction::ALL.into_iter().filter(|&step| rows.get(cell.step(step)).is_of_walker()).count()
}

fn settle_turn(board: &mut Board<'_, '_>, index: usize, depth: u32) {
    let turn = &board.turns[index];
    board.progress[index] = Progress::Begun;
    if let Some(other) = board.rows.get(turn.target()).turn() {
        if board.turns[other].target() == turn.here {
            return meet(board, index, other);
        }
        if board.progress[other] == Progress::NotBegun && depth < MAX_DEPTH {
            settle_turn(board, other, depth + 1);
            if board.progress[index] != Progress::Begun {
                return;
            }
        }
    }
    let steering = board.steering(index);
    match if turn.is_nudged() { steering.step_onward() } else { steering.choose() } {
        Some(step) => board.take(index, step),
        None => wait_or_push(board, index),
    }
}

fn wait_or_push(board: &mut Board<'_, '_>, index: usize) {
    let turn = &board.turns[index];
    let blocker = board.rows.get(turn.target());
    let ahead = match blocker.turn().map(|other| (other, board.progress[other])) {
        Some((_, Progress::Begun)) => Mark::RING,
        Some((other, Progress::NotBegun)) => board.turns[other].mark.agents_ahead() + 1,
        Some((other, _)) => board.decisions[other].mark.agents_ahead() + 1,
        None if blocker.kind() == Use::Waiting => blocker.agents_ahead() + 1,
        None => 0,
    };
    let is_bystander = matches!(blocker.kind(), Use::Idle | Use::Busy);
    board.stay(index, if is_bystander { Cause::Bystander } else { Cause::Traffic }, ahead);
    if turn.may_doze {
        // Its cell cannot come free before the blocker's next turn.
        board.decisions[index].doze = match (blocker.kind(), blocker.turn()) {
            (Use::Entering, _) => blocker.ticks_left(board.clock.tick).clamp(1, MOST_DOZE) as u8,
            (_, Some(other)) => board.decisions[other].doze,
            _ => 1,
        };
    }

    if blocker.kind() == Use::Idle && turn.may_push {
        match pushing::plan(board, index, PUSH_OF_IDLE) {
            Some(shuffle) => pushing::carry_out(board, index, &shuffle),
            // The two then meet head on.
            None => board.nudge(turn.target(), reverse(turn.wanted())),
        }
    } else if let Some(other) = blocker.turn()
        && !turn.is_nudged()
        && board.turns[other].rank() < turn.rank()
        && is_on_beat(board, index)
    {
        let must_pass = ahead >= Mark::RING || board.steering(index).is_out_of_patience();
        match pushing::plan(board, index, if must_pass { HARD_PUSH } else { LIGHT_PUSH }) {
            Some(shuffle) => pushing::carry_out(board, index, &shuffle),
            None if must_pass && has_waited_for_room(board, index) => board.squeeze(index, other),
            None => {}
        }
    }
}

/// Each of the two wants the other's cell. The one who loses less by it makes way.
fn meet(board: &mut Board<'_, '_>, one: usize, other: usize) {
    let is_elder = board.turns[one].rank() > board.turns[other].rank();
    let (elder, younger) = if is_elder { (one, other) } else { (other, one) };
    let steering = board.steering(elder);
    let insists = steering.is_out_of_patience() || steering.trusts_only_path();
    let passers = if insists { &[elder][..] } else { &[elder, younger] };
    // One who was nudged has only this turn, which could miss the beat every time.
    let is_on_beat = is_on_beat(board, elder) || board.turns[younger].is_nudged();
    let (mut limit, mut best) = (if is_on_beat { HARD_PUSH } else { percent(300) }, None);
    for &passer in passers {
        if let Some(shuffle) = pushing::plan(board, passer, limit) {
            (limit, best) = (shuffle.cost, Some((passer, shuffle)));
        }
    }
    match best {
        Some((passer, shuffle)) => pushing::carry_out(board, passer, &shuffle),
        None if is_on_beat && has_waited_for_room(board, elder) => board.squeeze(elder, younger),
        None => {}
    }
    for index in [elder, younger] {
        if board.progress[index] != Progress::Done {
            board.stay(index, Cause::Traffic, 0);
        }
    }
}

fn is_on_beat(board: &Board<'_, '_>, index: usize) -> bool {
    let period = board.clock.ticks_per_second.div_ceil(BEATS_PER_SECOND);
    board.clock.tick.is_multiple_of(period.into())
        || walkers_around(board.turns[index].here, board.rows) < 2
}

/// For about a step, in which those around may have moved on.
fn has_waited_for_room(board: &Board<'_, '_>, index: usize) -> bool {
    u32::from(board.turns[index].stalled) >= board.clock.ticks_per_second / BEATS_PER_SECOND
}

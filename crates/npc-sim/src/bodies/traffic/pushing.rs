//! Clearing a walker's next cell. Whoever is on it steps aside, backs out or pushes others in turn. In a
//! packed crowd, a ring of agents turns through the walker's own cell.

use smallvec::SmallVec;

use super::board::Board;
use super::room::{Link, Shuffle, find_shuffle};
use super::steering::percent;
use super::turn::Turn;
use crate::bodies::gaps::way_out;
use crate::bodies::mark::Use;
use crate::movement::{is_sharp, reverse};
use crate::prelude::*;

/// The cheapest shuffle for `passer` that costs those who move less than `limit`.
pub(super) fn plan(board: &Board<'_, '_>, passer: usize, limit: i32) -> Option<Shuffle> {
    let (turn, steering) = (&board.turns[passer], board.steering(passer));
    let (start, insists) = (turn.target(), steering.is_out_of_patience());
    // The keys of an idle agent are not known here, so it is sent only where anybody may go.
    let public = board.map.view(Keys::NONE).grid();
    let waypoints = board.rows.get(start).turn().map(|index| board.steering(index).waypoints());
    find_shuffle((start, turn.wanted()), limit, |from, entered, step| {
        let (to, is_sharp_turn) = (from.step(step), is_sharp(entered, step));
        let (mark, mover) =
            (board.rows.get(to), board.rows.get(from).turn().map(|it| board.steering(it)));
        // Two such steps of one shuffle could cross, or come too close.
        if mark.is_held() && (is_sharp_turn || step.is_diagonal() && mover.is_some()) {
            return None;
        }
        let cost = || match mover.as_ref().filter(|it| !it.turn.is_nudged()) {
            Some(mover) => mover.cost_of_push(step),
            // It would be left in a door, or outside the room to which it was sent.
            None if way_out(public, to, reverse(step)).is_some() => percent(500),
            None => step.cost().cast_signed(),
        };
        let can_step = || mover.as_ref().map_or(public, |it| it.grid).can_step(from, step);
        match (mark.kind(), mark.turn()) {
            (Use::Free | Use::Leaving, _) if !can_step() => None,
            (Use::Free | Use::Leaving, _)
                if is_in_way(to, turn, if from == start { 2 } else { 8 }) =>
            {
                Some(Link::Onward(percent(250)))
            }
            (Use::Free | Use::Leaving, _) => {
                match (&mover, waypoints.as_ref().filter(|_| from == start)) {
                    (Some(mover), Some(waypoints)) => {
                        let cost =
                            mover.step_aside(step, waypoints)?.cost.max(0) + mover.dislike(step);
                        Some(Link::Last(cost + if is_sharp_turn { percent(90) } else { 0 }))
                    }
                    (Some(mover), None) if is_sharp_turn || mover.entry(step).is_none() => None,
                    _ => Some(Link::Last(cost())),
                }
            }
            // The idle go a tick later, when a walker would no longer be making room for them.
            (_, Some(_)) if mover.is_none() => None,
            (_, Some(other)) if other == passer => {
                let closes_ring =
                    !is_sharp(step, turn.wanted()) && !steering.is_crossed(turn.wanted());
                (closes_ring && can_step()).then(|| Link::Last(cost()))
            }
            (_, Some(other)) => {
                let is_elder = board.turns[other].rank() > turn.rank();
                let is_firm = is_elder && (insists || board.steering(other).is_out_of_patience());
                (!is_firm && can_step()).then(|| Link::Onward(cost()))
            }
            (Use::Idle, _) => can_step().then(|| Link::Onward(cost())),
            _ => None,
        }
    })
}

/// Moves those on the way of a shuffle along it, and then the passer, as far as there is room yet. The
/// idle go in the next tick.
pub(super) fn carry_out(board: &mut Board<'_, '_>, passer: usize, shuffle: &Shuffle) {
    let (mut cell, wanted) = (board.turns[passer].here, board.turns[passer].wanted());
    let links = std::iter::once(wanted).chain(shuffle.steps.iter().copied()).map(|step| {
        let from = cell;
        cell = from.step(step);
        (from, step)
    });
    let links: SmallVec<[_; 8]> =
        links.take_while(|&(from, _)| board.rows.get(from).is_held()).collect();
    let movers = links.iter().map(|&(from, step)| Some((board.rows.get(from).turn()?, step)));
    if cell == board.turns[passer].here
        && let Some(ring) = movers.collect::<Option<SmallVec<[_; 8]>>>()
        && ring.len() > shuffle.steps.len()
    {
        return board.move_together(&ring, 1);
    }
    for &(from, direction) in links.iter().rev() {
        let Some(index) = board.rows.get(from).turn() else {
            board.nudge(from, direction);
            continue;
        };
        let steering = board.steering(index);
        let step = if index == passer {
            steering.step_onward()
        } else {
            steering.step_aside(direction, &steering.waypoints())
        };
        step.into_iter().for_each(|step| board.take(index, step));
    }
}

/// Whether `cell` is among the next `count` of a walker's path.
fn is_in_way(cell: Cell, walker: &Turn, count: usize) -> bool {
    let mut here = walker.here;
    walker.path.steps().take(count).any(|step| {
        here = here.step(step);
        here == cell
    })
}

//! Looking for what should never happen.
//!
//! The checks go by the floor plan, the clock and the hospital's own books. They do not ask the doors
//! who may pass, or the simulation how many items there ought to be.

use std::time::Duration;

use npc_sim::nav::Cell;
use npc_sim::{Agent, Animation, Simulation};

use super::routine::STAGGER;
use super::state::{Campus, DUSK, Facts, HEALTH, Hospital, ILL, Mark, Post, SECOND, TICKS_PER_DAY};
use crate::common::agent_number;

/// Each agent is looked at once in so many ticks, which is the time of a walking step.
const ROUND: u64 = 10;

/// One who is on its way and gets to no other cell for so long is stuck.
const STANDSTILL: u64 = 30 * SECOND;

/// Time for every wing to lock its side door, and for those in it to step out.
const LOCKING_UP: u64 = STAGGER + 3 * SECOND;

const TICKS_BETWEEN_AUDITS: u64 = 10 * SECOND;

/// Call it after each tick, when its events have been counted.
pub(super) fn inspect(hospital: &mut Simulation<Hospital>) {
    let (now, campus) = (hospital.ticks(), hospital.globals().campus);
    let mut records = std::mem::take(hospital.records_mut());
    let share = hospital.agent_count().div_ceil(ROUND as usize);
    for agent in hospital.page(share * (now % ROUND) as usize, share) {
        let Some(chart) = records.charts.get_mut(agent_number(agent.id) as usize) else { continue };
        // On the stairs or in the lift it has no cell, and has got no further than the last.
        let Some(cell) = agent.cell.or(agent.link.and(chart.cell)) else { continue };
        if chart.cell.replace(cell) != Some(cell) {
            chart.moved_at = now;
            let is_trespassing = !may_be_on(campus, cell, agent.facts.post, now);
            records.trespasses += u64::from(is_trespassing && !chart.is_trespassing);
            chart.is_trespassing = is_trespassing;
        } else if !is_on_its_way(&agent) {
            chart.moved_at = now;
        }
        let seat = agent.facts.seat.and_then(|seat| hospital.site(seat).ok());
        // One who waits there for a job may have been pushed aside.
        let is_near = |seat: Cell| seat.x.abs_diff(cell.x).max(seat.y.abs_diff(cell.y)) <= 1;
        if agent.need(HEALTH) >= ILL && seat.is_some_and(|seat| is_near(seat.cell)) {
            chart.settled_at = now;
        }
        chart.was_stuck |= now.saturating_sub(chart.moved_at) > STANDSTILL
            || now.saturating_sub(chart.settled_at) > TICKS_PER_DAY;
    }
    if now.is_multiple_of(SECOND) {
        let queues = hospital.globals().wings.iter().map(|it| hospital.queue_length(it.reception));
        records.longest_queue = queues.flatten().fold(records.longest_queue, u32::max);
    }
    if now.is_multiple_of(TICKS_BETWEEN_AUDITS) {
        records.items_lost = records.items_lost.max(items_astray(hospital, records.items_on_books));
        let audit = hospital.audit(Duration::from_secs(TICKS_PER_DAY / SECOND));
        records.audited_stuck = records.audited_stuck.max(audit.stuck + audit.looping);
    }
    *hospital.records_mut() = records;
}

fn is_on_its_way(agent: &Agent<Facts>) -> bool {
    agent.awaits_path
        || agent.link.is_some()
        || matches!(agent.animation, Animation::WALK | Animation::RUN)
}

fn may_be_on(campus: Campus, cell: Cell, post: Post, now: u64) -> bool {
    let room = campus.room(cell);
    if room == Some("store") || campus.is(cell, Mark::StoreDoor) {
        post == Post::Porter
    } else if matches!(room, Some("staff room" | "laboratory")) || campus.is(cell, Mark::StaffDoor)
    {
        post != Post::Patient
    } else {
        !campus.is(cell, Mark::SideDoor) || now % TICKS_PER_DAY < DUSK + LOCKING_UP
    }
}

/// Takes stock of what lies on open cells and what is in agents' hands, and compares it with the books.
pub(super) fn items_astray(hospital: &Simulation<Hospital>, on_books: u64) -> u64 {
    let is_there = |item: &npc_sim::Item| match item.carrier {
        None => hospital.map().grid().is_open(item.cell),
        Some(carrier) => {
            hospital.carried_by(carrier).is_ok_and(|mut held| held.any(|it| it.id == item.id))
        }
    };
    on_books.abs_diff(hospital.items().filter(is_there).count() as u64)
}

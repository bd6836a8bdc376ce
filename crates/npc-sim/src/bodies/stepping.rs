//! The steps of solid agents: one pass gathers the turns, traffic settles them, and a second pass over
//! the same rows carries them out.
//!
//! Invariant: a step ends in the tick that was fixed when it began, unless `placing` undoes it. One who
//! follows can rely on that.

use std::hint::black_box;
use std::sync::{Mutex, PoisonError};

use throng::{QueryData, Toggles};

use super::detours::DetourRequest;
use super::footing::State;
use super::mark::{Cause, Use};
use super::occupancy::Occupancy;
use super::solid::{SolidAgent, SolidData};
use super::traffic::{Batch, Decision, Entry, Traffic, Workspace};
use super::wishes::{Outlets, Wishes};
use crate::intents::Intent;
use crate::map::OpenDoors;
use crate::movement::{Manner, NavContext, Rows, Stride, Walking};
use crate::prelude::*;

pub(super) type AwakeAgents<'a> = Query<'a, SolidData, With<Walking>>;

/// Buffers, which are empty between ticks.
#[derive(Default)]
pub(super) struct Stepping {
    lanes: Vec<Lane>,
    spare: Mutex<Vec<Lane>>,
    traffic: Traffic,
}

/// What a tick's steps leave for others to do.
#[derive(Default)]
pub(super) struct Aftermath {
    pub(super) detours: Vec<DetourRequest>,
    pub(super) freed: Vec<Cell>,
    pub(super) followed: u64,
    pub(super) has_nudged: bool,
}

/// What one lane of the first pass has found.
#[derive(Default)]
struct Lane {
    /// By this the second pass knows the lane.
    first: Option<Entity>,
    batch: Batch,
    /// For each turn, its row in its run of rows.
    rows: Vec<u8>,
    /// For each run, the number of turns up to its end.
    run_ends: Vec<usize>,
    detours: Vec<DetourRequest>,
    freed: Vec<Cell>,
    followed: u64,
    advancing: u64,
}

/// The accumulator of a lane, which takes its buffers when it first needs them.
#[derive(Default)]
struct Claim(Option<Lane>);

impl Clone for Claim {
    fn clone(&self) -> Self {
        Self(None)
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    /// The lane, and the number of its runs that are done.
    cursor: Option<(usize, usize)>,
    steps: u64,
    squeezes: u64,
    advancing: u64,
    longest_stall: u16,
    has_step_to_end: bool,
}

pub(super) struct StepContext<'a, 'q> {
    pub(super) nav: NavContext<'a>,
    pub(super) open_doors: &'a OpenDoors,
    pub(super) clock: &'a Clock,
    pub(super) intents: &'a Query<'q, &'static Intent>,
    /// Whether every path needs checking.
    pub(super) has_just_closed: bool,
}

impl Stepping {
    /// It goes round again while some agent is so fast that it has ended another step in this tick.
    pub(super) fn run(
        &mut self,
        agents: &mut AwakeAgents<'_>,
        (occupancy, workspaces): (&mut Occupancy, &mut Scratch<Workspace>),
        context: &StepContext<'_, '_>,
        (notices, counters): (&mut EventWriter<'_, Notice>, &mut Counters),
        aftermath: &mut Aftermath,
    ) {
        let &StepContext { nav, open_doors, clock, intents, has_just_closed } = context;
        for is_first in std::iter::once(true).chain(std::iter::repeat(false)) {
            self.gather(
                agents,
                &Wishes { nav, open_doors, clock, occupancy, intents },
                (is_first, is_first && has_just_closed),
                notices,
            );
            aftermath.has_nudged |=
                self.traffic.settle(&mut self.lanes, occupancy, (nav.map, clock), workspaces);
            let tally = self.carry_out(agents, nav, clock, is_first);
            counters.steps += tally.steps;
            counters.squeezes += tally.squeezes;
            counters.moving_agent_ticks += tally.advancing;
            counters.longest_stall_ticks =
                counters.longest_stall_ticks.max(tally.longest_stall.into());
            for mut lane in self.lanes.drain(..) {
                counters.moving_agent_ticks += std::mem::take(&mut lane.advancing);
                aftermath.followed |= std::mem::take(&mut lane.followed);
                aftermath.detours.append(&mut lane.detours);
                aftermath.freed.append(&mut lane.freed);
                self.spare.get_mut().unwrap_or_else(PoisonError::into_inner).push(lane);
            }
            if !tally.has_step_to_end {
                break;
            }
        }
    }

    fn gather(
        &mut self,
        agents: &mut AwakeAgents<'_>,
        wishes: &Wishes<'_, '_>,
        (is_first, has_just_closed): (bool, bool),
        notices: &mut EventWriter<'_, Notice>,
    ) {
        let mut claims = Reduction::new(Claim::default());
        agents.par_for_each_chunk_with((&mut claims, notices), |(claim, notices), mut run| {
            let lane = claim.0.get_or_insert_with(|| self.fresh_lane(run.0.first().copied()));
            let (mut due, mut advancing) = (Rows::new(), 0);
            let time = if is_first { Stride::TICK } else { 0 };
            for (row, stride) in run.3.0.0.iter_mut().enumerate() {
                let is_moving = stride.is_moving();
                stride.flags.ask_for_check(has_just_closed);
                // One who stands counts its length down to its next turn.
                stride.progress += if is_moving { time } else { 0 };
                stride.length = stride.length.saturating_sub(if is_moving { 0 } else { time });
                advancing += u32::from(is_moving & (stride.flags.manner() == Manner::Onward));
                due.push_if(stride.progress >= stride.length, row);
            }
            lane.advancing += u64::from(is_first) * u64::from(advancing);
            // These loads overlap, where each agent would wait for its own.
            let grid = wishes.nav.map.grid();
            due.iter().for_each(|row| _ = black_box(grid.is_open(run.1[row].0)));
            let Lane { batch, rows, detours, freed, followed, .. } = lane;
            let mut outlets = Outlets { notices, detours, followed, freed };
            visit_rows(
                &mut run,
                || due.iter(),
                |row, mut agent| {
                    let wishes = Wishes { nav: wishes.nav.of(agent.walker.keys), ..*wishes };
                    if agent.walker.stride.is_moving() {
                        agent.walker.end_solid_step(&mut agent.position.0, wishes.nav);
                    } else {
                        agent.walker.check_way(agent.position.0, wishes.nav);
                        agent.walker.stride.progress = Stride::TICK;
                    }
                    match wishes.of(&mut agent, &mut outlets) {
                        Some(turn) => {
                            batch.push(turn);
                            rows.push(row as u8);
                        }
                        None => agent.walker.stride.wait(1),
                    }
                },
            );
            lane.run_ends.push(lane.rows.len());
        });
        let last = claims.finish(|earlier, later| {
            self.lanes.extend(earlier.0);
            later
        });
        self.lanes.extend(last.0);
    }

    fn fresh_lane(&self, first: Option<Entity>) -> Lane {
        let spare = self.spare.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let mut lane = Lane { first, ..spare.unwrap_or_default() };
        lane.batch.clear();
        lane.rows.clear();
        lane.run_ends.clear();
        lane
    }

    fn carry_out(
        &self,
        agents: &mut AwakeAgents<'_>,
        nav: NavContext<'_>,
        clock: &Clock,
        is_first: bool,
    ) -> Tally {
        let mut tallies = Reduction::new(Tally::default());
        agents.par_for_each_chunk_with(&mut tallies, |tally, mut run| {
            let (lane, runs_done) = tally.cursor.unwrap_or_else(|| {
                let lane = self.lanes.iter().position(|lane| lane.first.as_ref() == run.0.first());
                (lane.expect("both passes have the same lanes"), 0)
            });
            tally.cursor = Some((lane, runs_done + 1));
            let Lane { batch, rows, run_ends, .. } = &self.lanes[lane];
            let mut turn = runs_done.checked_sub(1).map_or(0, |before| run_ends[before]);
            let rows = &rows[turn..run_ends[runs_done]];
            visit_rows(
                &mut run,
                || rows.iter().map(|&row| row.into()),
                |_, mut agent| {
                    carry_out(
                        &mut agent,
                        self.traffic.decision(batch, turn),
                        (nav, clock, is_first),
                        tally,
                    );
                    turn += 1;
                },
            );
        });
        tallies.finish(|one, other| Tally {
            cursor: None,
            steps: one.steps + other.steps,
            squeezes: one.squeezes + other.squeezes,
            advancing: one.advancing + other.advancing,
            longest_stall: one.longest_stall.max(other.longest_stall),
            has_step_to_end: one.has_step_to_end || other.has_step_to_end,
        })
    }
}

impl AsRef<Batch> for Lane {
    fn as_ref(&self) -> &Batch {
        &self.batch
    }
}

impl AsMut<Batch> for Lane {
    fn as_mut(&mut self) -> &mut Batch {
        &mut self.batch
    }
}

/// Visits some of a run's rows, which must ascend.
#[inline(always)]
fn visit_rows<I: Iterator<Item = usize>>(
    run: &mut <SolidData as QueryData>::Slices<'_>,
    rows: impl Fn() -> I,
    mut visit: impl FnMut(usize, SolidAgent<'_>),
) {
    let (entities, positions, footings, ((strides, paths, journeys), tags, keyrings), bearings) =
        run;
    // These loads overlap, where the loop below would wait for each in turn.
    for row in rows() {
        black_box((entities[row], positions[row], footings[row].mark, strides[row].steps));
        black_box((paths[row].goal, journeys[row].source, bearings[row]));
    }
    let mut next = 0;
    for row in rows() {
        let skipped = row - std::mem::replace(&mut next, row + 1);
        let tags = (Toggles::nth(&mut tags.0, skipped), tags.1.nth(skipped), tags.2.nth(skipped));
        let (Some(walking), Some(needs_path), Some(pursuing)) = tags else { break };
        let walker = (
            (&mut strides[row], &mut paths[row], &mut journeys[row]),
            (walking, needs_path, pursuing),
            keyrings.map(|keyrings| &keyrings[row]),
        );
        visit(
            row,
            SolidAgent::of((
                entities[row],
                &mut positions[row],
                &mut footings[row],
                walker,
                &mut bearings[row],
            )),
        );
    }
}

#[inline(always)]
fn carry_out(
    agent: &mut SolidAgent<'_>,
    Decision { mark, rejoin, gain, entry, doze }: Decision,
    (nav, clock, is_first): (NavContext<'_>, &Clock, bool),
    tally: &mut Tally,
) {
    let SolidAgent { position, footing, walker, bearing, .. } = agent;
    let (here, before, walks) = (position.0, footing.mark, walker.knows_way());
    let steps = mark.kind() == Use::Entering;
    let ticks =
        if steps { mark.ticks_left(clock.tick) } else { u32::from(doze) - u32::from(!is_first) };
    if let State::Walking(walk) = &mut footing.state
        && walks
    {
        walk.note(ticks, gain.into());
        tally.longest_stall = tally.longest_stall.max(walk.stalled);
    }
    footing.mark = mark;
    if !steps {
        walker.stride.wait(doze.into());
        if before.kind() == Use::Entering {
            walker.journey.stopped_at = nav.now;
        }
        if matches!(mark.kind(), Use::Idle | Use::Busy)
            && !matches!(footing.state, State::Away { .. })
        {
            walker.fall_asleep();
        }
        return;
    }

    if entry == Entry::Close {
        walker.stride.progress = 0;
    }
    let is_squeeze = entry == Entry::Squeeze;
    let manner = match walks && gain > 0 {
        _ if is_squeeze => Manner::Squeeze,
        true => Manner::Onward,
        false => Manner::Aside,
    };
    bearing.begin_step(
        mark.direction(),
        mark.onward().filter(|_| !is_squeeze && ticks > 2).unwrap_or(mark.direction()),
    );
    footing.cell = here.step(mark.direction());
    walker.begin_solid_step(
        here,
        mark.direction(),
        (ticks, manner),
        nav.map.view(walker.keys).grid(),
    );
    if walks {
        walker.pass_first_step(here, rejoin, nav.now);
    } else {
        debug_assert!(before.waits_for(Cause::Nudge));
        walker.repath(here, nav.now);
    }
    tally.steps += 1;
    tally.squeezes += u64::from(is_squeeze);
    tally.advancing += u64::from(manner == Manner::Onward && before.kind() != Use::Entering);
    tally.has_step_to_end |= ticks == 0;
}

//! The walk of ghosts. What is left of a tick's distance after a step goes into the next, and is dropped when
//! the agent stops, so nobody overshoots.

use std::hint::black_box;

use super::fields::FlowFields;
use super::journey::PathSource;
use super::rows::Rows;
use super::solid_steps::Solid;
use super::stride::Stride;
use super::walker::{NavContext, PendingNotice, Walker, WalkerData, Walking};
use crate::agents::Position;
use crate::map::{Keyring, Terrain};
use crate::prelude::*;

pub(crate) fn walk(
    mut agents: Query<(&mut Position, WalkerData), (With<Walking>, Without<Solid>)>,
    (terrain, clock): (Res<Terrain>, Res<Clock>),
    mut fields: ResMut<FlowFields>,
    mut notices: EventWriter<Notice>,
    mut counters: ResMut<Counters>,
) {
    counters.moving_agent_ticks += agents.count() as u64;
    let nav = NavContext::new(&terrain.0, &fields, clock.stamp());
    let mut followed = Reduction::new(0);
    agents.par_for_each_chunk_with(
        (&mut notices, &mut followed),
        |(notices, followed), (positions, ((strides, paths, journeys), mut tags, keyrings))| {
            let keyring = |row: usize| keyrings.map(|keyrings| &keyrings[row]);
            let usual_grid = nav.map.view(Keys::NONE).grid();
            let grid = |row| {
                keyring(row)
                    .map_or(usual_grid, |it| nav.map.view(Keyring::keys_of(Some(it))).grid())
            };
            let mut rows = Rows::new();
            for (row, stride) in strides.iter_mut().enumerate() {
                stride.progress += stride.pace;
                rows.push_if(stride.progress >= stride.length, row);
            }
            rows.retain(|row| !go_straight_on(&mut positions[row].0, &mut strides[row], grid(row)));
            // These loads overlap, where the loop below would wait for each in turn.
            rows.iter().for_each(|row| _ = black_box((paths[row].goal, journeys[row].source)));

            let mut next = 0;
            for row in rows.iter() {
                let skipped = row - std::mem::replace(&mut next, row + 1);
                let tags = (tags.0.nth(skipped), tags.1.nth(skipped), tags.2.nth(skipped));
                let (Some(walking), Some(needs_path), Some(pursuing)) = tags else { break };
                let values = (&mut strides[row], &mut paths[row], &mut journeys[row]);
                let mut walker =
                    Walker::of((values, (walking, needs_path, pursuing), keyring(row)));
                let nav = nav.of(walker.keys);
                while walker.stride.progress >= walker.stride.length {
                    let notice = complete_step(&mut positions[row].0, &mut walker, nav, followed);
                    if let Some((intent, notice)) = notice {
                        notices.send_to(intent, notice);
                    }
                }
                if !walker.stride.is_moving() {
                    walker.journey.stopped_at = nav.now;
                }
            }
        },
    );
    fields.note_followed(followed.finish(|left, right| left | right), clock.tick);
}

/// Completes the step if it is the usual kind, inside a leg. Returns whether nothing is left to do.
#[inline(always)]
fn go_straight_on(here: &mut Cell, stride: &mut Stride, grid: &Grid) -> bool {
    if stride.steps < 2 {
        return false;
    }
    stride.end_step(here);
    stride.measure_step(grid, *here);
    stride.progress < stride.length
}

#[inline]
fn complete_step(
    here: &mut Cell,
    walker: &mut Walker<'_>,
    nav: NavContext<'_>,
    followed: &mut u64,
) -> PendingNotice {
    let grid = nav.map.grid();
    walker.stride.end_step(here);
    if !walker.check_way(*here, nav) {
        return None;
    }
    if walker.stride.is_moving() {
        walker.stride.measure_step(grid, *here);
        return None;
    }
    if walker.journey.source == PathSource::Field {
        *followed |= nav.bit_of(walker.field_key());
    }
    walker.take_next_leg(*here, nav)
}

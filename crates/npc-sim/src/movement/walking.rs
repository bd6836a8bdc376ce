//! Walking. What is left of a tick's distance after a step goes into the next, and is dropped when
//! the agent stops, so nobody overshoots.

use std::hint::black_box;

use throng::prelude::*;
use throng_nav::{Cell, Grid};

use super::legs::{News, Ways};
use super::rows::Rows;
use super::{FlowFields, Legs, LegsData, PathSource, Position, Stride, Walking};
use crate::Counters;
use crate::clock::Clock;
use crate::intents::Notice;
use crate::terrain::Terrain;

pub(crate) fn walk(
    mut agents: Query<(&mut Position, LegsData), With<Walking>>,
    (terrain, clock): (Res<Terrain>, Res<Clock>),
    mut fields: ResMut<FlowFields>,
    mut notices: EventWriter<Notice>,
    mut counters: ResMut<Counters>,
) {
    counters.moving_agent_ticks += agents.count() as u64;
    let ways = Ways { map: &terrain.0, fields: &fields, now: clock.stamp() };
    let mut followed = Reduction::new(0);
    agents.par_for_each_chunk_with(
        (&mut notices, &mut followed),
        |(notices, followed), (positions, ((strides, paths, journeys), mut tags))| {
            let mut rows = Rows::new();
            for (row, stride) in strides.iter_mut().enumerate() {
                stride.progress += stride.pace;
                rows.push_if(stride.progress >= stride.length, row);
            }
            rows.retain(|row| {
                !go_straight_on(&mut positions[row].0, &mut strides[row], ways.map.grid())
            });
            // These loads overlap, where the loop below would wait for each in turn.
            rows.iter().for_each(|row| _ = black_box((paths[row].goal(), journeys[row].source)));

            let mut next = 0;
            for row in rows.iter() {
                let skipped = row - std::mem::replace(&mut next, row + 1);
                let tags = (tags.0.nth(skipped), tags.1.nth(skipped), tags.2.nth(skipped));
                let (Some(walking), Some(needs_path), Some(pursuing)) = tags else { break };
                let values = (&mut strides[row], &mut paths[row], &mut journeys[row]);
                let mut legs = Legs::of((values, (walking, needs_path, pursuing)));
                while legs.stride.progress >= legs.stride.length {
                    let news = complete_step(&mut positions[row].0, &mut legs, ways, followed);
                    if let Some((intent, notice)) = news {
                        notices.send_to(intent, notice);
                    }
                }
                if !legs.stride.is_moving() {
                    legs.journey.stopped_at = ways.now;
                }
            }
        },
    );
    fields.note_followed(followed.finish(|left, right| left | right), clock.tick);
}

/// Completes the step if it is the usual kind, inside a leg. Returns whether nothing is left to do.
#[inline(always)]
fn go_straight_on(here: &mut Cell, stride: &mut Stride, grid: &Grid) -> bool {
    if stride.steps < 2 || stride.flags.needs_check() {
        return false;
    }
    stride.end_step(here);
    stride.measure_step(grid, *here);
    stride.progress < stride.length
}

#[inline]
fn complete_step(here: &mut Cell, legs: &mut Legs<'_>, ways: Ways<'_>, followed: &mut u64) -> News {
    let grid = ways.map.grid();
    legs.stride.end_step(here);
    let needs_check = legs.stride.flags.needs_check();
    legs.stride.flags.set_needs_check(false);
    if needs_check
        && !legs.journey.is_way_clear(
            grid,
            *here,
            (legs.stride, legs.path),
            legs.needs_path.is_enabled(),
        )
    {
        legs.stand();
        legs.reroute(*here, ways.now);
        return None;
    }
    if legs.stride.is_moving() {
        legs.stride.measure_step(grid, *here);
        return None;
    }
    if legs.journey.source == PathSource::Field {
        *followed |= ways.fields.bit_of(legs.field_key());
    }
    legs.take_next_leg(*here, ways)
}

//! Walking. What is left of a tick's distance after a step goes into the next, and is dropped when
//! the agent stops, so nobody overshoots.

use throng::prelude::*;
use throng_nav::Cell;

use super::legs::{News, Ways};
use super::{Fields, Guide, Legs, LegsData, Position, Walking};
use crate::Counters;
use crate::clock::Clock;
use crate::intents::Notice;
use crate::terrain::Terrain;

pub(crate) fn walk(
    mut agents: Query<(&mut Position, LegsData), With<Walking>>,
    (terrain, clock): (Res<Terrain>, Res<Clock>),
    mut fields: ResMut<Fields>,
    mut notices: EventWriter<Notice>,
    mut counters: ResMut<Counters>,
) {
    counters.moving_agent_ticks += agents.count() as u64;
    let ways = Ways { map: &terrain.0, fields: &fields, now: clock.stamp() };
    let mut followed = Reduction::new(0);
    agents.par_for_each_with(
        (&mut notices, &mut followed),
        |(notices, followed), (position, legs)| {
            let mut legs = Legs::of(legs);
            legs.stride.progress += legs.stride.pace;
            while legs.stride.progress >= legs.stride.length {
                if let Some((intent, notice)) =
                    complete_step(&mut position.0, &mut legs, ways, followed)
                {
                    notices.send_to(intent, notice);
                }
            }
        },
    );
    fields.note_followed(followed.finish(|left, right| left | right), clock.tick);
}

#[inline]
fn complete_step(here: &mut Cell, legs: &mut Legs<'_>, ways: Ways<'_>, followed: &mut u64) -> News {
    let grid = ways.map.grid();
    *here = here.step(legs.stride.direction);
    legs.stride.progress -= legs.stride.length;
    legs.stride.steps -= 1;
    if std::mem::take(&mut legs.stride.is_doubtful)
        && !legs.journey.is_way_clear(
            grid,
            *here,
            (legs.stride, legs.route),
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
    if !matches!(legs.journey.guide, Guide::Route { .. }) {
        *followed |= ways.fields.bit_of(legs.field_key());
    }
    legs.take_next_leg(*here, ways)
}

//! Opening doors, and shutting them again.

use crate::agents::Position;
use crate::bodies::Standing;
use crate::map::{OpenDoors, Swing};
use crate::movement::{Stride, Walking};
use crate::prelude::*;

/// A door shuts so many seconds after the last agent has come into it.
const OPEN_SECONDS: u64 = 1;

pub(super) type DoorUsers<'a> =
    Query<'a, (Entity, &'static Position, &'static mut Stride), With<Walking>>;

/// Call it when the steps of this tick have begun.
pub(super) fn swing_doors(
    agents: &mut DoorUsers<'_>,
    doors: &mut OpenDoors,
    standing: &Standing<'_>,
    (map, clock): (&NavMap, &Clock),
) {
    let (now, stay) = (clock.tick, OPEN_SECONDS * u64::from(clock.ticks_per_second));
    let mut entering = Reduction::new(Vec::new());
    agents.par_for_each_with(&mut entering, |entering, (agent, &Position(here), stride)| {
        if !stride.has_just_begun() {
            return;
        }
        let cell = here.step(stride.direction);
        let Some(door) = map.door(cell) else { return };
        // The step of a solid agent has allowed for an open door already.
        if doors.is_open(cell, now) && !stride.flags.is_solid() {
            stride.measure_step(map.grid(), here);
            stride.length = stride.length.max(stride.progress + 1);
        }
        let opening =
            Stride::ticks_for(u32::from(door.opening_steps) * stride.direction.cost(), stride.pace);
        let opens_at = now + if door.opening_steps == 0 { 0 } else { u64::from(opening) };
        let shuts_at = now + u64::from(stride.ticks_left()) + stay;
        entering.push((
            cell,
            Swing { opener: Some(agent), steps: door.opening_steps, opens_at, shuts_at },
        ));
    });
    doors.0.retain(|&cell, swing| {
        let step_of = |(_, at, stride): (_, &Position, &mut Stride)| {
            stride.is_moving().then(|| at.0.step(stride.direction))
        };
        swing
            .opener
            .take_if(|&mut opener| agents.get_mut(opener).ok().and_then(step_of) != Some(cell));
        now < swing.shuts_at || standing.is_held(cell)
    });
    for (cell, new) in entering.finish(crate::intents::concatenated) {
        let swing = doors.0.entry(cell).or_insert(new);
        swing.shuts_at = swing.shuts_at.max(new.shuts_at);
    }
}

//! Where one who is sent to the same cell as others has come near enough.

use super::flood::Flood;
use super::gaps::way_out;
use super::occupancy::Occupancy;
use crate::movement::Path;
use crate::prelude::*;

/// How many steps ahead it looks for a crowd, and for a door.
const LOOKAHEAD: usize = 6;

/// How many steps beyond a door it looks for room, which is as far as it can push.
const ROOM_STEPS: u32 = 5;

/// Whether a walker may stop on `here`, now that one who has arrived is on its next cell.
pub(super) fn has_joined_crowd(
    here: Cell,
    path: &Path,
    grid: &Grid,
    occupancy: &Occupancy,
) -> bool {
    let steps = path
        .steps()
        .take(LOOKAHEAD)
        .scan(here, |cell, step| Some((std::mem::replace(cell, cell.step(step)), step)));
    let (mut taken, mut has_room_inside) = (0, false);
    for (from, step) in steps {
        taken += if occupancy.get(from.step(step)).is_held() { 1 } else { -1 };
        has_room_inside = has_room_inside
            || way_out(grid, from, step)
                .is_some_and(|inward| has_room_beyond(from, inward, grid, occupancy));
    }
    // One who was left behind by its crowd is no crowd, and one who stopped in a door would keep the
    // others out.
    taken > 0 && !has_room_inside
}

fn has_room_beyond(door: Cell, inward: Direction, grid: &Grid, occupancy: &Occupancy) -> bool {
    let (dx, dy) = inward.offset();
    let is_beyond = |Cell { x, y }| {
        (i32::from(x) - i32::from(door.x)) * i32::from(dx)
            + (i32::from(y) - i32::from(door.y)) * i32::from(dy)
            > 0
    };
    let is_room = |cell| is_beyond(cell) && !occupancy.get(cell).is_held();
    !Flood::within(grid, (door.step(inward), ROOM_STEPS), 1, is_room).found.is_empty()
}
